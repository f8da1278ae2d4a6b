import type { FarBodies } from "@crowdfarm/crowd";
import type { ModifierStack } from "@crowdfarm/modifiers";
import { clipsOfModifiers } from "@crowdfarm/modifiers/plan";
import type { ScreenSizes } from "@crowdfarm/optimize";
import { formatFrames, type LayerSpec } from "@crowdfarm/spec";
import type { Prepared } from "../prepare/plan.ts";
import { crowdInputs, role } from "../roles.ts";
import { crowdMemoryMb, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";
import { namedClips } from "../simulate/clips.ts";
import { CACHE_CHUNK } from "../simulate/plan.ts";

export const LOD_VERSION = "6";

/** Whatever the cull keeps, those this near the picture get the detail that they would have in it. */
const LEAST_MARGIN = 0.1;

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

/** The output `lod`. Each array has an entry for every agent. */
export type LodResult = Finish & { levels: Uint8Array } & Pick<ScreenSizes, "lives" | "inCamera" | "tallest">;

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
  return plan.add<LodParams>(layer.spec.name, {
    stage: "lod",
    version: LOD_VERSION,
    params: lodParams(plan, layer, layer.cast),
    inputs: { ...crowdInputs(layer), [role.camera]: camera },
    memoryMb: crowdMemoryMb([layer], CACHE_CHUNK),
  });
}
