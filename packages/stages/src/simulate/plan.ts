import { attributesOf } from "@crowdfarm/modifiers/plan";
import {
  clipsOfMotion,
  isSolverName,
  type Motion,
  type SolverName,
  solverPlans,
  TRAVEL,
} from "@crowdfarm/solvers/plan";
import { type ClipChoice, findClip, type LayerSpec, resolveOptimize, type Shot, simulatedRange } from "@crowdfarm/spec";
import { castJobs, type PieceUse, type Prepared } from "../prepare/plan.ts";
import { numbered, role } from "../roles.ts";
import { crowdMemoryMb, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";

const SIMULATE_VERSION = 2;

/** Frames to a stored chunk of the crowd cache. It is no shot's own, since shots share a simulation. */
export const CACHE_CHUNK = 16;

export type NamedClips = [asked: string, clip: ClipChoice][];

export interface SimulateParams {
  solver: SolverName;
  params: Record<string, unknown>;
  /** With the seed, it picks the random numbers. */
  layer: string;
  seed: number;
  fps: number;
  first: number;
  last: number;
  cast: { name: string; of?: string; weight: number; clips: (ClipChoice & { weight: number })[]; named?: NamedClips }[];
  motion?: Motion;
  /** Whether to measure how agents travel, for the modifiers. */
  travel?: true;
  set: { name: string; use: PieceUse }[];
  curves: Shot["curves"];
}

function versionFor(solver: SolverName): string {
  return `${SIMULATE_VERSION}+${solver}.${solverPlans[solver].version}`;
}

export const SIMULATE_VERSIONS = Object.keys(solverPlans).filter(isSolverName).map(versionFor);

export function planSimulate(plan: ShotPlan, spec: LayerSpec, prepared: Prepared): PlannedLayer {
  const { shot } = plan;
  const { motion } = spec;
  const solver = solverPlans[spec.solver];
  const { setPieces: needed = [], curves = [] } = solver.needs(spec.params);
  const set = prepared.set.filter((piece) => needed.some(({ name }) => name === piece.name));
  const [first, last] = simulatedRange(spec.time, shot.frames);
  const layer = {
    spec,
    optimize: resolveOptimize(shot.optimize, spec.optimize),
    agentCount: solver.agentCount(spec.params, (asset) => plan.summary(asset, "table"), (last - first + 1) / shot.fps),
    joints: Math.max(
      ...spec.characters.map(({ name }) => plan.summary(shot.characters[name].asset, "model").joints.length),
    ),
    ...castJobs(
      plan,
      spec,
      spec.characters.map(({ name }) => name),
      prepared,
    ),
  };
  const simulate = plan.add<SimulateParams>(spec.name, {
    stage: "simulate",
    version: versionFor(spec.solver),
    params: {
      solver: spec.solver,
      params: spec.params,
      layer: spec.name,
      seed: spec.seed ?? shot.seed,
      fps: shot.fps,
      first,
      last,
      cast: spec.characters.map(({ name, weight }) => ({
        name,
        of: shot.characters[name].of,
        weight,
        clips: clipsOf(plan, spec, name).map(({ clip, weight }) => ({ ...clip, weight })),
        named: motion && namedClips(plan, name, clipsOfMotion(motion)),
      })),
      motion,
      travel: attributesOf(spec.modifiers).some((name) => TRAVEL.includes(name)) || undefined,
      set: set.map(({ name, use }) => ({ name, use: { placement: use.placement } })),
      curves: shot.curves.filter((curve) => curves.some(({ name }) => name === curve.name)),
    },
    inputs: {
      ...numbered(layer.characters, (character) => role.character(0, character)),
      ...numbered(
        set.map(({ job }) => job),
        role.setPiece,
      ),
    },
    memoryMb: crowdMemoryMb([layer], CACHE_CHUNK),
  });
  return { ...layer, simulate };
}

/** What a character plays in a layer, with the name that each clip was `asked` for by. */
export function clipsOf(plan: ShotPlan, spec: LayerSpec, character: string) {
  const { asset, clips: aliases } = plan.shot.characters[character];
  const file = plan.summary(asset, "model");
  const own = file.clips.map(({ name }) => name);
  const choices = spec.clips ?? defaultClips(solverPlans[spec.solver].defaultClips, Object.keys(aliases).sort(), own);
  return choices.flatMap(({ name, weight }) => {
    const clip = findClip(aliases, file, name);
    return clip && weight > 0 ? [{ asked: name, clip, weight }] : [];
  });
}

/** Those of some clips that a character has, each once. */
export function namedClips(plan: ShotPlan, character: string, wanted: { name: string }[]): NamedClips {
  const { asset, clips: aliases } = plan.character(character);
  return [...new Set(wanted.map(({ name }) => name))].flatMap((asked): NamedClips => {
    const clip = findClip(aliases, plan.summary(asset, "model"), asked);
    return clip ? [[asked, clip]] : [];
  });
}

/** For each pattern an alias that matches, or else the clip with the plainest such name. Failing all, the first clip. */
function defaultClips(patterns: RegExp[], aliases: string[], own: string[]): { name: string; weight: number }[] {
  const candidates = [...aliases, ...own.toSorted((a, b) => a.length - b.length)];
  const matches = patterns.flatMap((pattern) => candidates.find((name) => pattern.test(name)) ?? []);
  return (matches.length > 0 ? matches : own.slice(0, 1)).map((name) => ({ name, weight: 1 }));
}
