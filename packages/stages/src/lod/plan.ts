import type { FarBodies } from "@crowdfarm/crowd";
import type { ModifierStack } from "@crowdfarm/modifiers";
import { clipsOfModifiers } from "@crowdfarm/modifiers/plan";
import type { Sizes } from "@crowdfarm/optimize";
import { chunkFrames, formatFrames, type LayerSpec } from "@crowdfarm/spec";
import type { Prepared } from "../prepare/plan.ts";
import { crowdInputs, numbered, role } from "../roles.ts";
import { chunkLabel, crowdMemoryMb, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";
import { namedClips } from "../simulate/clips.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";

export const LOD_VERSION = "8";

/** Whatever the cull keeps, those this near the picture get the detail that they would have in it. */
const LEAST_MARGIN = 0.1;

/** A few seconds' work, which is worth loading the characters for. */
const PART_AGENT_FRAMES = 1_000_000;

/**
 * What every later stage must add to the simulation. It travels with the levels of detail, which they all read, so
 * that a change to it simulates nothing.
 */
export interface Finish {
  modifiers?: ModifierStack;
  far?: { bodies: FarBodies; distances: Uint8Array };
}

export interface LodParams extends Pick<Finish, "modifiers"> {
  farBodies?: { bodies: FarBodies; pixels: number[] };
  frames: string;
  timeOffset: number;
  pixels: number[];
  margin: number;
}

/** Some of a long shot's frames, with the output `sizes`. */
export interface LodPartParams extends Pick<LodParams, "frames" | "timeOffset" | "margin" | "modifiers"> {
  part: "frames";
}

/** Its inputs are the parts, under `partRole`. */
export interface LodMergeParams extends LodParams {
  part: "merge";
  parts: number;
}

export type LodJobParams = (LodParams & { part?: undefined }) | LodPartParams | LodMergeParams;

export const partRole = (part: number) => `part${part}`;

/** The output `lod`. Each array has an entry for every agent. */
export type LodResult = Finish & { levels: Uint8Array } & Omit<Sizes, "largest">;

/** Undefined for a layer that only plays its clips. */
export function modifierStack(plan: ShotPlan, spec: LayerSpec, characters: string[]): ModifierStack | undefined {
  const { modifiers, blend, name: layer, seed = plan.shot.seed } = spec;
  if (modifiers.length === 0 && blend === "local") return undefined;
  const clipsOf = (character: string) =>
    namedClips(plan, character, clipsOfModifiers(modifiers)).map(([asked, clip]): [string, string] => [
      asked,
      clip.name,
    ]);
  return { modifiers, blend, layer, seed, fps: plan.shot.fps, clips: characters.map((name) => [name, clipsOf(name)]) };
}

export function lodParams(
  plan: ShotPlan,
  { spec, optimize: { lodPixels, farBodyPx, cull } }: PlannedLayer,
  cast: string[],
): LodParams {
  const { shot } = plan;
  const bodies = plan.farBodies(spec, cast);
  return {
    farBodies: bodies.names.length > 0 ? { bodies, pixels: [farBodyPx, farBodyPx / 2] } : undefined,
    modifiers: modifierStack(plan, spec, [...cast, ...bodies.names]),
    frames: formatFrames(shot.frames),
    timeOffset: spec.time.offset,
    pixels: lodPixels,
    margin: Math.max(LEAST_MARGIN, cull ? cull.margin : 0),
  };
}

export function planLod(plan: ShotPlan, layer: PlannedLayer, { camera }: Prepared): string {
  const { name } = layer.spec;
  const params = lodParams(plan, layer, layer.cast);
  const { timeOffset, margin, modifiers } = params;
  const inputs = { ...crowdInputs(layer), [role.camera]: camera };
  const job = { stage: "lod", version: LOD_VERSION, inputs, memoryMb: crowdMemoryMb([layer], CACHE_CHUNK) } as const;
  const { frames: all, chunkSize } = plan.shot;
  const wanted = Math.max(1, Math.ceil((layer.agentCount * all.length) / PART_AGENT_FRAMES));
  const spans = chunkFrames(all, Math.max(chunkSize, Math.ceil(all.length / wanted)));
  if (spans.length === 1) return plan.add<LodParams>(name, { ...job, params });

  const parts = spans.map((frames) =>
    plan.add<LodPartParams>(`${name}/${chunkLabel(frames)}`, {
      ...job,
      params: { part: "frames", frames: formatFrames(frames), timeOffset, margin, modifiers },
    }),
  );
  return plan.add<LodMergeParams>(name, {
    ...job,
    params: { ...params, part: "merge", parts: parts.length },
    inputs: { ...numbered(parts, partRole), [role.crowd(0)]: layer.crowd },
    memoryMb: crowdMemoryMb([{ agentCount: layer.agentCount }], 0),
  });
}
