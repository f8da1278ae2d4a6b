import type { Model } from "@crowdfarm/character";
import { InputError } from "@crowdfarm/common";
import { OffsetList } from "@crowdfarm/crowd";
import { rigOf } from "@crowdfarm/motion/legs";
import type { CastMember, Simulation, SolverInput } from "../solver.ts";
import { Legs } from "./legs.ts";
import { findPlants, type Plants } from "./plants.ts";
import { Terrain } from "./terrain.ts";
import { type Biped, Walker } from "./walker.ts";

/** The X and Z of an orientation that leans by about two degrees. */
const MOST_LEAN = 0.02;

/** Holds each upright humanoid's planted feet still on the ground, for a simulation that says where the ground is. */
export function withPlantedFeet(
  simulation: Simulation,
  { cast, fps }: Pick<SolverInput<unknown>, "cast" | "fps">,
): Simulation {
  const { agents, frameAt, groundAt } = simulation;
  if (!groundAt) return simulation;
  const terrain = new Terrain(groundAt);
  const used = new Set(agents.character);
  const bipeds = cast.map((member, character) => (used.has(character) ? bipedOf(member) : undefined));
  const walkers = new Array<Walker | undefined>(agents.ids.length).fill(undefined);
  const offsets = new OffsetList();
  return {
    ...simulation,
    frameAt(frame) {
      const solved = frameAt(frame);
      const state = { ...solved, times: solved.times.slice() };
      for (let row = 0; row < walkers.length; row++) {
        const biped = bipeds[agents.character[row]];
        const hasState = frame >= agents.born[row] - 1 && frame <= agents.dies[row] + 1;
        const lean = Math.abs(state.orientations[4 * row]) + Math.abs(state.orientations[4 * row + 2]);
        const stands = biped && hasState && lean < MOST_LEAN && agents.scale[row] > 0;
        walkers[row] = stands ? (walkers[row] ?? new Walker(biped, row, agents.scale[row])) : undefined;
        if (stands) walkers[row]?.step(state, 1 / fps, terrain, offsets);
        else offsets.copy(state.offsets, row, row);
      }
      return { ...state, offsets: offsets.finish() };
    },
  };
}

/** A process keeps its characters from job to job, and a city has many jobs for one cast. Plants are by clip and speed. */
const measured = new WeakMap<Model, { legs: Legs | undefined; plants: Map<string, Plants[]> }>();

function legsOf(model: Model): Legs | undefined {
  try {
    return new Legs(model, rigOf(model));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Undefined for a character that does not stand on two legs. */
function bipedOf({ model, clips, named }: CastMember): Biped | undefined {
  const { legs, plants } = measured.get(model) ?? { legs: legsOf(model), plants: new Map<string, Plants[]>() };
  measured.set(model, { legs, plants });
  if (!legs) return undefined;
  const known: ReturnType<Biped["clip"]>[] = [];
  const measure = (index: number) => {
    const clip = model.clips[index];
    const { gait } = [...clips, ...named.values()].find((own) => own.index === index) ?? clip;
    const speed = gait?.speed ?? 0;
    const own = plants.get(`${index} ${speed}`) ?? findPlants(legs, index, clip, speed);
    plants.set(`${index} ${speed}`, own);
    return { clip, gait, plants: own };
  };
  return {
    legs,
    clip(index) {
      known[index] ??= measure(index);
      return known[index];
    },
  };
}
