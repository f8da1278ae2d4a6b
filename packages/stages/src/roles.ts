import { isPlaced, type LayerSpec } from "@crowdfarm/spec";
import type { PreparedPiece } from "./prepare/plan.ts";
import type { PlannedLayer, SharedLayerPlan } from "./shot-plan.ts";

// The roles by which jobs know their inputs. They count from 0 within the job, so no name of the user's is in a key
// that does not need it.

export const role = {
  camera: "camera",
  setPiece: (piece: number) => `set${piece}`,
  character: (layer: number, character: number) => `layer${layer}/character${character}`,
  farBody: (layer: number, body: number) => `layer${layer}/far${body}`,
  crowd: (layer: number) => `layer${layer}/crowd`,
  lod: (layer: number) => `layer${layer}/lod`,
  edits: (layer: number) => `layer${layer}/edits`,
  poses: (layer: number, chunk = 0) => `layer${layer}/poses${chunk}`,
};

export type Inputs = Record<string, string>;

export function numbered(jobs: string[], roleOf: (index: number) => string): Inputs {
  return Object.fromEntries(jobs.map((job, index) => [roleOf(index), job]));
}

/** What `openLayer` reads. */
export function crowdInputs({ characters, farBodies, crowd }: PlannedLayer, layer = 0): Inputs {
  return {
    ...numbered(characters, (character) => role.character(layer, character)),
    ...numbered(farBodies, (body) => role.farBody(layer, body)),
    [role.crowd(layer)]: crowd,
  };
}

/** What `openEditedLayer` reads, but for the poses. */
export function editedInputs(plan: SharedLayerPlan, layer = 0): Inputs {
  const { edits, lod } = plan;
  return {
    ...crowdInputs({ ...plan, ...edits?.cast }, layer),
    [role.lod(layer)]: lod,
    ...(edits && { [role.edits(layer)]: edits.apply }),
  };
}

/** What `loadSharedLayer` reads, for each layer. */
export function sharedLayerInputs(layers: SharedLayerPlan[], chunk: number): Inputs {
  const inputs = layers.map((plan, layer) => ({
    ...editedInputs(plan, layer),
    [role.poses(layer)]: plan.poses[chunk],
  }));
  return Object.assign({}, ...inputs);
}

/** The shot's own pieces, then those of its layers' elements. `loadSet` finds where the layers' crowds put those. */
export function wholeSet(set: PreparedPiece[], layers: PlannedLayer[]): PreparedPiece[] {
  const placed = layers.flatMap(({ elementSets }, layer) =>
    elementSets.flatMap(({ pieces }, element) =>
      pieces.map((piece) => ({ ...piece, use: { ...piece.use, placed: { layer, element } } })),
    ),
  );
  return [...set, ...placed];
}

/** The job whose outputs are a layer's cache. */
export function crowdJob(layer: LayerSpec): string {
  if (layer.moshpit) return `collide/merge/${layer.name}`;
  return `${isPlaced(layer) ? "place" : "simulate"}/${layer.name}`;
}

/** The job that two shots have in common when their layer is the same crowd, whatever their cameras. */
export function sharedJob({ solver, name }: LayerSpec): string {
  return solver === "place" ? `prepare/placements/${name}` : `simulate/${name}`;
}
