import type { AuditQuery } from "@crowdfarm/spec/api";
import { callService } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { localTime, table } from "../terminal/words.ts";

export async function audit({ json, ...query }: AuditQuery & { json?: boolean }): Promise<void> {
  const page = await callService((client) => client.audit(query));
  if (json) return printJson(page);
  if (page.items.length === 0) return note("Nothing has been recorded.");
  const rows = page.items.map(({ time, user, action, show, target, detail }) => {
    const details = Object.entries(detail).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    return [localTime(time), user, action, show ?? "", target, details.join(" ")];
  });
  print(...table([["time", "user", "action", "show", "on", ""], ...rows]));
  if (page.next) note("There are older entries. Raise --limit to see them.");
}
