import type { Role, Token } from "@crowdfarm/spec/api";
import { callService, withConnection } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { localTime, table } from "../terminal/words.ts";

interface Options {
  json?: boolean;
}

export async function create(name: string, { role, show, json }: Options & { role: Role; show?: string[] }) {
  const made = await withConnection((connection) =>
    connection.callOnce((client) => client.createToken({ name, role, shows: show })),
  );
  if (json) return printJson(made);
  note(`Token ${made.id} for ${made.name}: ${made.role}, in ${scopeOf(made)}. Its secret is shown only this once.`);
  print(made.token);
}

export async function list({ json }: Options): Promise<void> {
  const items = await callService((client) => client.tokens());
  if (json) return printJson({ items, next: null });
  if (items.length === 0)
    return note('There are no tokens but CROWDFARM_ADMIN_TOKEN. "crowdfarm token create" makes one.');
  const rows = items.map((token) => {
    const { id, name, role, createdAt, revokedAt } = token;
    return [id, name, role, scopeOf(token), localTime(createdAt), revokedAt ? localTime(revokedAt) : ""];
  });
  print(...table([["token", "user", "role", "shows", "created", "revoked"], ...rows]));
}

export async function revoke(id: string, { json }: Options): Promise<void> {
  const token = await callService((client) => client.revokeToken(id));
  if (json) printJson(token);
  else print(`Token ${token.id} of ${token.name} is revoked.`);
}

function scopeOf({ shows }: Token): string {
  return shows?.join(", ") ?? "every show";
}
