import { Prisma, type Transaction } from "@crowdfarm/database";
import { type Edit, editSchema } from "@crowdfarm/spec";
import type { Salts } from "@crowdfarm/stages";

/** Where a shot stands: what its next revision builds on. */
export interface Head {
  /** Its latest revision that is no wedge, or 0 for a shot that is new. The next three are that revision's. */
  revision: number;
  runId?: string;
  salts: Salts;
  edits: Edit[];
  /** The highest number so far, wedges included. */
  highest: number;
}

export const NEW_SHOT: Head = { revision: 0, salts: {}, edits: [], highest: 0 };

/** Those of a stored spec. Queries give null for a spec that cannot have any, which saves parsing it. */
export function editsIn(spec: string | null): Edit[] {
  return editSchema.array().parse(JSON.parse(spec ?? "{}").edits ?? []);
}

export const SPEC_IF_EDITED = Prisma.sql`CASE WHEN strpos(spec, '"edits"') > 0 THEN spec END`;

export async function readHeads(db: Transaction, show: string, shots: string[]): Promise<(shot: string) => Head> {
  const rows = await db.$queryRaw<
    (Omit<Head, "salts" | "edits"> & { name: string; salts: string; spec: string | null })[]
  >`
    SELECT name, revision, run_id AS "runId", salts, ${SPEC_IF_EDITED} AS spec,
      (SELECT max(number) FROM revisions WHERE shot_id = shots.id) AS highest
    FROM shots JOIN revisions ON shot_id = shots.id AND number = revision
    WHERE shots.show = ${show} AND name = ANY(${shots}::text[])`;
  const heads = new Map(
    rows.map(({ name, salts, spec, ...head }) => [name, { ...head, salts: JSON.parse(salts), edits: editsIn(spec) }]),
  );
  return (shot) => heads.get(shot) ?? NEW_SHOT;
}
