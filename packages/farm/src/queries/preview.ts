import type { Transaction } from "@crowdfarm/database";
import type { KeyedJob } from "../keys.ts";

export interface PreviewedJob {
  id: string;
  name: string;
  stage: string;
  cached: boolean;
}

/** Submitting asks the same question, which is what makes a dry run exact. */
export async function succeededAmong(db: Transaction, graph: readonly KeyedJob[]): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM jobs WHERE id = ANY(${graph.map(({ id }) => id)}::text[]) AND state = 'succeeded'`;
  return new Set(rows.map(({ id }) => id));
}

export async function previewGraph(db: Transaction, graph: readonly KeyedJob[]): Promise<PreviewedJob[]> {
  const cached = await succeededAmong(db, graph);
  return graph.map(({ id, name, stage }) => ({ id, name, stage, cached: cached.has(id) }));
}
