import { InputError, type Stream } from "@crowdfarm/common";
import { magnitude, type Vec3 } from "@crowdfarm/geometry";
import type { SolverInput } from "../solver.ts";
import { tangentTo, turned } from "../turning.ts";
import type { Creepers } from "./creepers.ts";
import type { Field } from "./field.ts";
import { type Patch, patchOf } from "./patch.ts";
import type { CreepParams } from "./plan.ts";
import { Room } from "./room.ts";
import type { Spot } from "./surface.ts";

/** Spots too near another agent before a shell counts as full: for good, and for one birth. */
const TRIES_TO_FILL = 1000;
const TRIES_A_BIRTH = 40;
/** An agent that is born nearer than this share of the spacing to another is shoved visibly. */
const CRAMPED = 0.5;

/** Each agent's frame, for those that are born by the last. With no `born`, all are there before any frame. */
export function birthFrames({ params: { count, born }, last }: SolverInput<CreepParams>): number[] {
  if (!born) return Array(count).fill(Number.NEGATIVE_INFINITY);
  const frameOf = (agent: number) => born[0] + Math.floor((agent * (born[1] - born[0] + 1)) / count);
  return Array.from({ length: count }, (_, agent) => frameOf(agent)).filter((frame) => frame <= last);
}

/** Puts agents on the surface, each in the lowest shell that has room. It is made while the surface is on its tie frame. */
export class Births {
  /** How many were born with hardly any room. */
  cramped = 0;
  readonly #creepers: Creepers;
  readonly #params: CreepParams;
  readonly #spacing: number;
  readonly #field: Field | undefined;
  readonly #start: Patch;
  readonly #spotOf: Stream;
  readonly #headingOf: Stream;

  constructor({ params, random }: SolverInput<CreepParams>, creepers: Creepers, spacing: number, field?: Field) {
    this.#creepers = creepers;
    this.#params = params;
    this.#spacing = spacing;
    this.#field = field;
    this.#start = patchOf(creepers.surface, params.start, "start");
    [this.#spotOf, this.#headingOf] = ["spot", "heading"].map(random);
    // A stream leaves its start, but all of it must fit on the guides.
    if (params.born) this.#fill(patchOf(creepers.surface, [{}], "guide"), "on the guides", "the guides");
    else for (const { spot, shell } of this.#fill(this.#start, "where they start", "the start")) this.#add(spot, shell);
  }

  /** Until there are so many. A birth cannot wait, so where no shell has room it takes the roomiest spot. */
  bear(count: number): void {
    const creepers = this.#creepers;
    if (creepers.spots.length >= count) return;
    const room = new Room(this.#spacing, creepers.shellGap);
    for (const agent of creepers.spots.keys()) room.add(creepers.bodyOf(agent));
    for (let agent = creepers.spots.length; agent < count; agent++) {
      const { spot, shell, gap } = this.#roomiest(this.#start, room, agent, 0, TRIES_A_BIRTH);
      if (gap < CRAMPED * this.#spacing) this.cramped++;
      this.#add(spot, shell);
      room.add(creepers.bodyOf(agent));
    }
  }

  /** An agent's spot depends only on those before it, so the count that an error names does fit. */
  #fill(patch: Patch, where: string, what: string): { spot: Spot; shell: number }[] {
    const { count } = this.#params;
    const room = new Room(this.#spacing, this.#creepers.shellGap);
    let lowest = 0;
    return Array.from({ length: count }, (_, agent) => {
      const found = this.#roomiest(patch, room, agent, lowest, TRIES_TO_FILL);
      if (found.gap < this.#spacing) {
        throw new InputError(
          `only ${agent} of ${count} agents fit ${where}, ${Number(this.#spacing.toPrecision(3))} m apart. Lower the count or the spacing, add shells, or enlarge ${what}`,
        );
      }
      lowest = found.shell;
      room.add(this.#creepers.bodyOn(found.spot, found.shell));
      return found;
    });
  }

  #roomiest(patch: Patch, room: Room, agent: number, lowest: number, tries: number) {
    let best = { spot: { face: 0, u: 0, v: 0 }, shell: lowest, gap: -1 };
    for (let shell = lowest; shell < this.#params.shells; shell++) {
      for (let attempt = 0; attempt < tries; attempt++) {
        const spot = patch(this.#spotOf, agent, attempt);
        const gap = room.around(this.#creepers.bodyOn(spot, shell));
        if (gap > best.gap) best = { spot, shell, gap };
        if (gap >= this.#spacing) return best;
      }
    }
    return best;
  }

  #add(spot: Spot, shell: number): void {
    const creepers = this.#creepers;
    const normal = creepers.surface.normalOf(spot);
    const along: Vec3 = this.#field?.at(spot, normal) ?? [0, 0, 0];
    const turn = (1 - magnitude(along)) * Math.PI * (2 * this.#headingOf(creepers.spots.length) - 1);
    creepers.add(spot, shell, turned(tangentTo(normal, along), normal, turn));
  }
}
