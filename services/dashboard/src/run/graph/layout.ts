// Lays a run's jobs out from top to bottom, each below all that it needs.
import { groupBy } from "@crowdfarm/common";
import type { GraphNode } from "@crowdfarm/spec/api";

export const NODE = { width: 176, height: 42 };
const GAP = { x: 14, line: 12, rank: 30 };
const PER_LINE = 7;
/** A stage with more jobs than this, side by side, is drawn as one node until it is unfolded. */
const MOST_UNFOLDED = 4;

interface Placed {
  id: string;
  /** The names of its jobs: one, or all of a fold. */
  jobs: string[];
  stage: string;
  /** The fan-out that it is, or is part of. */
  fold?: string;
  position: { x: number; y: number };
}

type Job = GraphNode & { stage: string };

/** Each job must come after its inputs. */
export function layOut(jobs: Job[], isUnfolded: (fold: string) => boolean) {
  const ranks = new Map<string, number>();
  for (const { id, inputs } of jobs)
    ranks.set(
      id,
      inputs.reduce((most, input) => Math.max(most, (ranks.get(input) ?? 0) + 1), 0),
    );

  const nodes: Placed[] = [];
  const byRank = groupBy(jobs, ({ id }) => String(ranks.get(id)));
  let y = 0;
  for (let rank = 0; rank < byRank.size; rank++) {
    const row = [...groupBy(byRank.get(String(rank)) ?? [], ({ stage }) => stage)].flatMap(([stage, members]) => {
      const fold = members.length > MOST_UNFOLDED ? `${stage}:${rank}` : undefined;
      const names = members.map(({ name }) => name);
      if (fold && !isUnfolded(fold)) return [{ id: fold, jobs: names, stage, fold }];
      return names.map((name) => ({ id: name, jobs: [name], stage, fold }));
    });
    for (let first = 0; first < row.length; first += PER_LINE) {
      const line = row.slice(first, first + PER_LINE);
      for (const [column, node] of line.entries()) {
        nodes.push({ ...node, position: { x: (column - line.length / 2) * (NODE.width + GAP.x), y } });
      }
      y += NODE.height + GAP.line;
    }
    y += GAP.rank - GAP.line;
  }
  return { nodes, edges: directEdges(jobs, nodes) };
}

/** Leaves out each edge that a longer path implies. Most jobs need the camera, and those lines would hide the rest. */
function directEdges(jobs: Job[], nodes: Placed[]): { source: string; target: string }[] {
  const byName = new Map(jobs.map((job) => [job.name, job]));
  const places = new Map(nodes.flatMap((node, place) => node.jobs.map((name) => [byName.get(name)?.id, place])));
  // For each node, a bit for every node above that it needs.
  const ancestors: bigint[] = [];
  return nodes.flatMap((node, place) => {
    const inputs = new Set(
      node.jobs.flatMap((name) => byName.get(name)?.inputs ?? []).flatMap((id) => places.get(id) ?? []),
    );
    const implied = [...inputs].reduce((bits, input) => bits | ancestors[input], 0n);
    const direct = [...inputs].filter((input) => !((implied >> BigInt(input)) & 1n));
    ancestors[place] = direct.reduce((bits, input) => bits | (1n << BigInt(input)), implied);
    return direct.map((input) => ({ source: nodes[input].id, target: node.id }));
  });
}
