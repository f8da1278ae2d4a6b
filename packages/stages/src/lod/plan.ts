import type { FarBodies } from "@crowdfarm/crowd";
import type { ModifierStack } from "@crowdfarm/modifiers";
import { clipsOfModifiers } from "@crowdfarm/modifiers/plan";
import type { ScreenSizes } from "@crowdfarm/optimize";
import { formatFrames } from "@crowdfarm/spec";
import type { Prepared } from "../prepare/plan.ts";
import { crowdInputs, role } from "../roles.ts";
import { crowdMemoryMb, type PlannedLayer, type ShotPlan } from "../shot-plan.ts";
import { CACHE_CHUNK, namedClips } from "../simulate/plan.ts";

export const LOD_VERSION = "5";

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

export function lodParams(
  plan: ShotPlan,
  { spec, optimize: { lodPixels, farBodyPx, cull } }: PlannedLayer,
  cast: string[],
): LodParams {
  const { shot } = plan;
  const { modifiers, blend, name: layer, seed = shot.seed } = spec;
  const clipsOf = (character: string) =>
    namedClips(plan, character, clipsOfModifiers(modifiers)).map(([asked, clip]): [string, string] => [
      asked,
      clip.name,
    ]);
  const isPlain = modifiers.length === 0 && blend === "local";
  const bodies = plan.farBodies(spec, cast);
  const drawn = [...cast, ...bodies.names];
  return {
    farBodies: bodies.names.length > 0 ? { bodies, pixels: [farBodyPx, farBodyPx / 2] } : undefined,
    modifiers: isPlain
      ? undefined
      : { modifiers, blend, layer, seed, fps: shot.fps, clips: drawn.map((name) => [name, clipsOf(name)]) },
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
    params: lodParams(
      plan,
      layer,
      layer.spec.characters.map(({ name }) => name),
    ),
    inputs: { ...crowdInputs(layer), [role.camera]: camera },
    memoryMb: crowdMemoryMb([layer], CACHE_CHUNK),
  });
}
