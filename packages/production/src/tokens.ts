import { randomBytes, randomUUID } from "node:crypto";
import { sha256 } from "@crowdfarm/common";
import { Prisma } from "@crowdfarm/database";
import { cutPage } from "@crowdfarm/farm";
import type { Role } from "@crowdfarm/spec/api";
import { record } from "./audit.ts";
import type { Caller } from "./caller.ts";
import { NotFoundError } from "./errors.ts";
import { type PageRequest, readCursor } from "./page.ts";
import type { Studio } from "./studio.ts";

/** The prefix lets logs and secret scanners know one. With 256 random bits, a slow or salted hash would add nothing. */
const newSecret = () => `cft_${randomBytes(32).toString("hex")}`;
const SECRET = /^cft_[0-9a-f]{64}$/;

function describeToken({ id, name, role, shows, createdAt, revokedAt }: Prisma.TokenModel) {
  return { id, name, role, shows: shows.length > 0 ? shows : null, createdAt, revokedAt };
}

export function createToken(
  { db }: Studio,
  caller: Caller,
  asked: { name: string; role: Role; shows?: string[] | null },
) {
  const token = newSecret();
  const data = { ...asked, id: randomUUID(), hash: sha256(token), shows: [...new Set(asked.shows)] };
  return db.$transaction(async (tx) => {
    const made = describeToken(await tx.token.create({ data }));
    const detail = { name: made.name, role: made.role, shows: made.shows };
    await record(tx, caller, { action: "create-token", show: null, target: made.id, detail });
    return { ...made, token };
  });
}

/** Newest first, revoked ones included. */
export async function listTokens({ db }: Studio, { cursor, limit }: PageRequest) {
  const where = { serial: { lt: readCursor(cursor) } };
  const rows = await db.token.findMany({ where, orderBy: { serial: "desc" }, take: limit + 1 });
  const { items, next } = cutPage(rows, limit, (row) => row.serial);
  return { items: items.map(describeToken), next };
}

export function revokeToken({ db }: Studio, caller: Caller, id: string) {
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`UPDATE tokens SET revoked_at = now() WHERE id = ${id} AND revoked_at IS NULL`;
    const row = await tx.token.findUnique({ where: { id } });
    // It does not repeat the id, in whose place the secret may have been given.
    if (!row) throw new NotFoundError("There is no token with that id. GET /v1/tokens lists the ids.");
    await record(tx, caller, { action: "revoke-token", show: null, target: id, detail: { name: row.name } });
    return describeToken(row);
  });
}

/** Asks the database every time, so that revoking holds at once in every process. */
export async function findCaller({ db }: Studio, secret: string): Promise<Caller | undefined> {
  if (!SECRET.test(secret)) return undefined;
  const [[caller]] = await db.$prepared<[Caller]>(Prisma.sql`
    SELECT name AS "user", role, nullif(shows, '{}') AS shows, id AS "tokenId"
    FROM tokens WHERE hash = ${sha256(secret)} AND revoked_at IS NULL`);
  return caller;
}

/** Those of the callers whose tokens no longer hold. */
export async function revokedAmong({ db }: Studio, callers: Caller[]): Promise<Set<Caller>> {
  const ids = [...new Set(callers.flatMap(({ tokenId }) => tokenId ?? []))];
  if (ids.length === 0) return new Set();
  const valid = await db.token.findMany({ where: { id: { in: ids }, revokedAt: null }, select: { id: true } });
  return new Set(callers.filter(({ tokenId }) => tokenId !== undefined && !valid.some(({ id }) => id === tokenId)));
}
