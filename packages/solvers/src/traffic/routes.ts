import { groupBy, InputError, type Warn } from "@crowdfarm/common";
import { conflictsOf, type Side } from "./conflicts.ts";
import type { Fleet } from "./fleet.ts";
import type { Lane } from "./lanes.ts";

/** Conflicts with no room to wait between them. Distances are metres along the lane, and may lie past a closed one's end. */
interface Junction {
  from: number;
  to: number;
  /** `shift` is a lap, for a side that lies past the lane's end. */
  sides: { side: Side; shift: number }[];
}

/** Where vehicles may wait. */
interface Block {
  from: number;
  length: number;
  /** How much of it may be taken at the start. */
  usable: number;
}

/** A lane, cut up by its junctions. Each block leads to the junction of its number. */
export interface Route {
  lane: Lane;
  junctions: Junction[];
  blocks: Block[];
  /** The metres that a waiting vehicle takes, beside its length. */
  standingGap: number;
}

/** Lanes that stay in conflict for this many of the longest vehicle's lengths are likely a mistake. */
const LONG_CONFLICT = 25;

export function routesOf(lanes: Lane[], fleet: Fleet, gap: number, warn: Warn): Route[] {
  const sides = conflictsOf(lanes, fleet.height);
  const lengthOf = ({ lane, from, to }: Side) => (to - from) * lanes[lane].step;
  const long = sides.find((side) => lengthOf(side) > LONG_CONFLICT * fleet.longest);
  if (long) {
    warn(
      `the lanes ${lanes[long.lane].label} and ${lanes[long.other.lane].label} are too close to pass each other for ${Math.round(lengthOf(long))} m, so their vehicles take turns. If they should not, move them apart`,
    );
  }

  const byLane = groupBy(sides, ({ lane }) => lane);
  return lanes.map((lane, number) => {
    const standingGap = lane.clearances.reduce((most, clearance) => Math.max(most, clearance), gap);
    const place = fleet.longestWithTow + standingGap;
    const own = byLane.get(number) ?? [];
    if (own.length === 0) {
      return { lane, junctions: [], blocks: [{ from: 0, length: lane.length, usable: lane.length }], standingGap };
    }
    const junctions = junctionsOf(lane, own, place + 2 * gap);
    if (junctions.length === 0) {
      const other = own.map(({ other }) => lanes[other.lane]).find((it) => it !== lane);
      const cause = other
        ? `has nowhere to wait that is clear of other lanes, such as ${other.label}. Move them apart`
        : "runs too close to itself all the way round. Widen it";
      throw new InputError(`the closed lane ${lane.label} ${cause}, or use smaller vehicles`);
    }
    // Vehicles that would enter in or just before a junction run up to it unseen.
    const start = lane.closed
      ? junctions[junctions.length - 1].to - lane.length
      : Math.min(0, junctions[0].from - 2 * place - gap);
    const ends = [...junctions.map(({ from }) => from - gap), ...(lane.closed ? [] : [lane.length])];
    const blocks = ends.map((to, i) => {
      const from = i === 0 ? start : junctions[i - 1].to;
      // With a place to spare in each block, a closed lane's blocks can never all be waiting for the next.
      return { from, length: to - from, usable: Math.max(0, to - from - place) };
    });
    return { lane, junctions, blocks, standingGap };
  });
}

/** None, for a closed lane that is one junction all the way round. */
function junctionsOf({ step, closed, length }: Lane, sides: Side[], leastRoom: number): Junction[] {
  const junctions: Junction[] = [];
  for (const side of sides.toSorted((a, b) => a.from - b.from)) {
    const [from, to] = [(side.from - 1) * step, (side.to + 1) * step];
    if (from - (junctions.at(-1)?.to ?? Number.NEGATIVE_INFINITY) >= leastRoom) junctions.push({ from, to, sides: [] });
    const latest = junctions[junctions.length - 1];
    latest.to = Math.max(latest.to, to);
    latest.sides.push({ side, shift: 0 });
  }
  const [first, last] = [junctions[0], junctions[junctions.length - 1]];
  if (!closed || first.from + length - last.to >= leastRoom) return junctions;
  last.to = first.to + length;
  last.sides = [...last.sides, ...first.sides.map(({ side }) => ({ side, shift: length }))];
  return junctions.slice(1);
}
