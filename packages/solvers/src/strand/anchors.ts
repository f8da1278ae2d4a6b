import { InputError, remembering } from "@crowdfarm/common";
import { dot, magnitude, subtract, type Vec3 } from "@crowdfarm/geometry";
import { type Patch, patchOf } from "../creep/patch.ts";
import { Room } from "../creep/room.ts";
import type { Spot, Surface } from "../creep/surface.ts";
import { drawFrom } from "../random.ts";
import type { SolverInput } from "../solver.ts";
import type { Obstacles } from "./obstacles.ts";
import type { StrandParams } from "./plan.ts";

const TRIES = 40;
/** Drawn anchors like to be this many spacings apart. */
const APART = 3;
/** Metres. */
const SHORTEST = 0.001;

export interface Span {
  ends: Spot[];
  /** Metres of wire. */
  length: number;
}

/** Each strand's anchors and length. Of the pairs that it draws, it takes one that has a clear line, and room. */
export function spansOf(input: SolverInput<StrandParams>, surface: Surface, obstacles: Obstacles, spacing: number) {
  const { params, random } = input;
  const finderOf = remembering((guide: string) => surface.finder(guide));
  const room = new Room(APART * spacing, Number.POSITIVE_INFINITY);
  const bodyOn = (spot: Spot) => ({
    place: surface.placeOf(spot),
    normal: surface.flatNormalOf(spot),
    shell: 0,
    guide: 0,
  });

  /** 1 for a pair that could be no better. */
  function merit(ends: Spot[]): number {
    const [from, to] = ends.map(bodyOn);
    const line = subtract(to.place, from.place);
    const isClear = dot(line, from.normal) > 0 && dot(line, to.normal) < 0 && obstacles.isClear(from.place, to.place);
    return Math.min(room.around(from), room.around(to), magnitude(line)) / (APART * spacing) - (isClear ? 0 : 1);
  }

  return params.strands.flatMap((strand, entry) => {
    const field = `strands[${entry}]`;
    const patches = (["from", "to"] as const).map((side): Patch => {
      const { guide, position } = strand[side];
      return position ? () => finderOf(guide)(position) : patchOf(surface, [strand[side]], `${field}.${side}`);
    });
    const [slackOf, ...streams] = ["slack", "from", "to"].map((purpose) => random(`${purpose} ${entry}`));
    return Array.from({ length: strand.count }, (_, id): Span => {
      let best = { ends: [] as Spot[], merit: Number.NEGATIVE_INFINITY };
      for (let attempt = 0; attempt < TRIES && best.merit < 1; attempt++) {
        const ends = patches.map((patch, side) => patch(streams[side], id, attempt));
        const drawn = { ends, merit: merit(ends) };
        if (drawn.merit > best.merit) best = drawn;
      }
      const { ends } = best;
      for (const end of ends) room.add(bodyOn(end));
      if (strand.length) return { ends, length: drawFrom(strand.length, slackOf(id)) };
      const [from, to]: Vec3[] = ends.map((end) => surface.placeOf(end));
      const length = magnitude(subtract(to, from)) * (1 + drawFrom(strand.slack ?? params.slack, slackOf(id)));
      if (length >= SHORTEST) return { ends, length };
      throw new InputError(`${field} has both ends in one place. Move one, or give it a length`);
    });
  });
}
