import { randomUUID } from "node:crypto";
import type { Transaction } from "@crowdfarm/database";
import { badCursor, cutPage } from "@crowdfarm/farm";
import { type Caller, visibleShows } from "./caller.ts";
import type { PageRequest } from "./page.ts";
import type { Studio } from "./studio.ts";

export interface Deed {
  action: string;
  show: string | null;
  target: string;
  detail?: Record<string, unknown>;
}

/** Call it in the control's own transaction, so that neither is committed without the other. */
export async function record(tx: Transaction, { user }: Caller, ...deeds: Deed[]): Promise<void> {
  const data = deeds.map(({ detail = {}, ...deed }) => ({
    id: randomUUID(),
    user,
    ...deed,
    detail: JSON.stringify(detail),
  }));
  await tx.auditEntry.createMany({ data });
}

/** Newest first. What concerns the whole farm is for its admins alone. */
export async function listAudit(
  { db }: Studio,
  caller: Caller,
  { show, user, run, cursor, limit }: PageRequest & { show?: string; user?: string; run?: string },
) {
  const visible = { show: visibleShows(caller, show) ?? (caller.role === "admin" ? undefined : { not: null }) };
  const after = cursor === undefined ? undefined : await db.auditEntry.findFirst({ where: { ...visible, id: cursor } });
  if (cursor !== undefined && !after) throw badCursor(cursor);
  const rows = await db.auditEntry.findMany({
    where: { ...visible, user, target: run, serial: { lt: after?.serial } },
    omit: { serial: true },
    orderBy: { serial: "desc" },
    take: limit + 1,
  });
  const entries = rows.map((row) => ({ ...row, detail: JSON.parse(row.detail) as Record<string, unknown> }));
  return cutPage(entries, limit, (entry) => entry.id);
}
