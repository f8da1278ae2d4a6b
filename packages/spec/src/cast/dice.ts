import { makeRandom, type Stream } from "@crowdfarm/common";
import type { Spread } from "@crowdfarm/solvers/plan";
import { drawFrom, drawWeighted } from "@crowdfarm/solvers/random";

export type Choices = readonly { name: string; weight: number }[];

/** One member's draws. Each is hashed from its purpose, so it depends on no other draw and on no other member. */
export interface Dice {
  /** From 0 up to 1. */
  unit(purpose: string): number;
  /** From -1 to 1, and most often near 0. */
  bell(purpose: string): number;
  within(purpose: string, spread: Spread): number;
  choose(purpose: string, choices: Choices): string;
  pick<T>(purpose: string, list: readonly T[]): T;
}

/** To three places, so that a drawn recipe can be read and typed. */
export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

/** The dice of each member of a cast, by its index. */
export function diceOf(seed: number, cast: string): (member: number) => Dice {
  const random = makeRandom(seed, cast);
  const streams = new Map<string, Stream>();
  return (member) => {
    const unit = (purpose: string, draw = 0) => {
      const stream = streams.get(purpose) ?? random(purpose);
      streams.set(purpose, stream);
      return stream(member, draw);
    };
    return {
      unit,
      bell: (purpose) => unit(purpose) - unit(purpose, 1),
      within: (purpose, spread) => rounded(drawFrom(spread, unit(purpose))),
      choose: (purpose, choices) => choices[drawWeighted(choices, unit(purpose))].name,
      pick: (purpose, list) => list[Math.floor(unit(purpose) * list.length)],
    };
  };
}
