import type { ModifierStack } from "@crowdfarm/modifiers";
import { DEFAULT_BUDGET, type SpawnSpec, type SwaySpec } from "@crowdfarm/place/plan";
import { type Look, solverPlans } from "@crowdfarm/solvers/plan";
import {
  type ClipChoice,
  castOf,
  type ElementSpec,
  elementsOf,
  formatFrames,
  type LayerSpec,
  type Optimize,
  resolveOptimize,
  type SimulatedLayer,
  simulatedRange,
} from "@crowdfarm/spec";
import { modifierStack } from "../lod/plan.ts";
import type { PieceUse, Prepared } from "../prepare/plan.ts";
import { type Inputs, numbered, role } from "../roles.ts";
import { BYTES_PER_TRACK_FRAME, crowdMemoryMb, type ShotPlan } from "../shot-plan.ts";
import { clipsOf, namedClips } from "../simulate/clips.ts";
import { CACHE_CHUNK, type Simulations } from "../simulate/plan.ts";
import { placedCount } from "./count.ts";

export const PLACE_VERSION = "5";

/** Characters are indices into the layer's cast, and elements into its elements. */
export interface PlannedSpawn extends Omit<SpawnSpec, "name" | "element" | "characters" | "clips" | "from" | "with"> {
  key: string;
  element?: number;
  cast?: { character: number; weight: number; clips: (ClipChoice & { weight: number })[] }[];
  /** With the files' own names for the clips that they must be playing. */
  carriers?: [character: number, clips: string[] | null][];
}

export interface PlannedPart extends Pick<Look, "tint"> {
  name: string;
  /** The role of its simulation, and the frames that it has. */
  input: string;
  frames: [first: number, last: number];
  cast: { character: number; weight: number }[];
  keepsLooks: boolean;
  spawns: PlannedSpawn[];
  sway?: SwaySpec;
}

interface PlannedElement extends Pick<ElementSpec, "name" | "frames"> {
  set: PieceUse[];
  parts: PlannedPart[];
  spawns: PlannedSpawn[];
}

/** It makes a cache as `simulate` does, for the shot's frames, and the output `sets`. */
export interface PlaceParams {
  layer: string;
  seed: number;
  fps: number;
  frames: string;
  timeOffset: number;
  range: [first: number, last: number];
  characters: string[];
  elements: PlannedElement[];
  /** Absent from a layer that has placements. */
  own?: PlannedPart;
  modifiers?: ModifierStack;
  budget: number;
  detailPx: number;
  cull: Optimize["cull"];
  /** What hides placements, of the shot's own set. */
  set: PieceUse[];
}

export const placeRole = {
  placements: "placements",
  piece: (element: number) => (piece: number) => `element${element}/set${piece}`,
};

/** A depth buffer with ids, and the coarse ones of every moment. */
const BYTES_PER_PIXEL = 8;
const SIGHT_MB = 128;

export function planPlace(plan: ShotPlan, spec: LayerSpec, simulations: Simulations, prepared: Prepared) {
  const { shot } = plan;
  const cast = castOf(shot, spec);
  const elements = elementsOf(shot, spec);
  const { cull, lodPixels } = resolveOptimize(shot.optimize, spec.optimize);
  const range = simulatedRange(spec.time, shot.frames);
  const inputs: Inputs = {};
  const simulated: string[] = [];
  let trackedFrames = 0;

  function spawnsOf(specs: SpawnSpec[], owner?: SimulatedLayer): PlannedSpawn[] {
    return specs.map(({ name, element, characters, clips, from, with: playing, ...spawn }, index) => ({
      ...spawn,
      key: JSON.stringify([owner?.name ?? null, name ?? index]),
      element: element === undefined ? undefined : elements.findIndex((known) => known.name === element),
      cast: characters?.map(({ name: character, weight }) => ({
        character: cast.indexOf(character),
        weight,
        clips: clipsOf(plan, { characters, clips }, character).map((played) => ({
          ...played.clip,
          weight: played.weight,
        })),
      })),
      carriers: (from ?? owner?.characters.map((choice) => choice.name))?.map((carrier) => [
        cast.indexOf(carrier),
        playing
          ? namedClips(
              plan,
              carrier,
              playing.map((name) => ({ name })),
            ).map(([, clip]) => clip.name)
          : null,
      ]),
    }));
  }

  function partOf(layer: SimulatedLayer, element?: ElementSpec): PlannedPart {
    const { job, agentCount } = simulations.of(layer, element);
    const input = `part${simulated.push(job) - 1}`;
    const frames = element?.frames ?? range;
    inputs[input] = job;
    trackedFrames += agentCount * (frames[1] - frames[0] + 3);
    return {
      name: layer.name,
      input,
      frames,
      cast: layer.characters.map(({ name, weight }) => ({ character: cast.indexOf(name), weight })),
      tint: layer.params.tint as Look["tint"],
      keepsLooks:
        solverPlans[layer.solver].choosesLooks?.(layer.params, (asset) => plan.summary(asset, "table")) ?? false,
      spawns: spawnsOf(layer.spawn, layer),
      sway: layer.sway,
    };
  }

  const occluders = cull && spec.solver === "place" ? prepared.set.filter(({ use }) => use.opacity === 1) : [];
  const params: PlaceParams = {
    layer: spec.name,
    seed: spec.seed ?? shot.seed,
    fps: shot.fps,
    frames: formatFrames(shot.frames),
    timeOffset: spec.time.offset,
    range,
    characters: cast,
    elements: elements.map((element, index) => {
      const set = prepared.elementSets.get(element.name) ?? [];
      Object.assign(
        inputs,
        numbered(
          set.map(({ job }) => job),
          placeRole.piece(index),
        ),
      );
      return {
        name: element.name,
        frames: element.frames,
        set: set.map(({ use }) => ({ placement: use.placement, opacity: use.opacity })),
        parts: element.layers.map((layer) => partOf(layer, element)),
        spawns: spawnsOf(element.spawn),
      };
    }),
    own: spec.solver === "place" ? undefined : partOf(spec),
    modifiers: modifierStack(plan, spec, cast),
    budget: spec.budget ?? DEFAULT_BUDGET,
    detailPx: lodPixels.at(-1) ?? 0,
    cull,
    set: occluders.map(({ use }) => ({ placement: use.placement })),
  };

  const agentCount = placedCount(plan, spec, simulations);
  const characters = cast.map((name) => prepared.characters.get(name) as string);
  const placements = prepared.placements.get(spec.name);
  const [width, height] = shot.camera.resolution;
  const sightBytes = width * height * (1 + 2 * (cull ? cull.margin : 0)) ** 2 * BYTES_PER_PIXEL;
  const job = plan.add(spec.name, {
    stage: "place",
    version: PLACE_VERSION,
    params,
    inputs: {
      ...inputs,
      ...numbered(characters, (character) => role.character(0, character)),
      ...numbered(
        occluders.map((piece) => piece.job),
        role.setPiece,
      ),
      ...(placements && { [placeRole.placements]: placements }),
      [role.camera]: prepared.camera,
    },
    memoryMb:
      crowdMemoryMb([{ agentCount, characters }], 2 * CACHE_CHUNK) +
      SIGHT_MB +
      (sightBytes + trackedFrames * BYTES_PER_TRACK_FRAME) / 2 ** 20,
  });
  return { job, agentCount, warners: [...(placements ? [placements] : []), ...simulated, job] };
}
