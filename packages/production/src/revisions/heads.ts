import type { Transaction } from "@crowdfarm/database";
import type { Salts } from "@crowdfarm/stages";

/** Where a shot stands: what its next revision builds on. */
export interface Head {
  /** Its latest revision that is no wedge, or 0 for a shot that is new. The run and the salts are that revision's. */
  revision: number;
  runId?: string;
  salts: Salts;
  /** The highest number so far, wedges included. */
  highest: number;
}

const NEW_SHOT: Head = { revision: 0, salts: {}, highest: 0 };

export async function readHeads(db: Transaction, show: string, shots: string[]): Promise<(shot: string) => Head> {
  const rows = await db.$queryRaw<(Omit<Head, "salts"> & { name: string; salts: string })[]>`
    SELECT name, revision, run_id AS "runId", salts, (SELECT max(number) FROM revisions WHERE shot_id = shots.id) AS highest
    FROM shots JOIN revisions ON shot_id = shots.id AND number = revision
    WHERE shots.show = ${show} AND name = ANY(${shots}::text[])`;
  const heads = new Map(rows.map(({ name, salts, ...head }) => [name, { ...head, salts: JSON.parse(salts) }]));
  return (shot) => heads.get(shot) ?? NEW_SHOT;
}
