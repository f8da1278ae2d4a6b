import { quote, type Warn } from "@crowdfarm/common";
import type { Agents } from "@crowdfarm/crowd";
import { gaitsOf, Locomotion, sideOfTurn } from "./locomotion.ts";
import { drawWeighted } from "./random.ts";
import type { CastMember, SolverInput } from "./solver.ts";

/** For each agent: its character's gaits, and one of its clips that stay on the spot. If it `turns`, its turn clips too. */
export function locomotionsOf(
  { cast, random }: SolverInput<unknown>,
  { ids, character }: Agents,
  turns = false,
): Locomotion[] {
  const [idleOf, phaseOf] = ["clip", "phase"].map(random);
  const repertoires = cast.map(({ clips }) => {
    const straight = clips.filter((clip) => !turns || sideOfTurn(clip) < 0);
    const sides = turns ? [0, 1].map((side) => clips.find((clip) => sideOfTurn(clip) === side)) : undefined;
    return { idles: straight.filter(({ gait }) => !gait), gaits: gaitsOf(straight), sides };
  });
  return Array.from(ids, (id, agent) => {
    const { idles, gaits, sides } = repertoires[character[agent]];
    return new Locomotion(idles.at(drawWeighted(idles, idleOf(id))), gaits, phaseOf(id), sides);
  });
}

export function warnOfSliding(cast: CastMember[], warn: Warn): void {
  for (const { name, clips } of cast) {
    if (clips.length === 0 || gaitsOf(clips).length > 0) continue;
    warn(`none of the clips of ${quote(name)} travels, so it slides. Add a walk, or state a clip's speed`);
  }
}
