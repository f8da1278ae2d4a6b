export type { PartialRecipe } from "@crowdfarm/character/recipe";
export {
  type AssetSummary,
  assetSummarySchema,
  builtinSummaries,
  HUMAN,
  type ModelSummary,
} from "@crowdfarm/importers/summary";
export { nameSchema } from "@crowdfarm/solvers/plan";
export * from "./asset-fields.ts";
export type { CameraSpec } from "./camera.ts";
export { randomRecipe } from "./cast/draw-recipe.ts";
export { expandCharacters } from "./cast/expand.ts";
export * from "./catalog/check-catalog.ts";
export * from "./catalog/inventory.ts";
export { type Allowance, catalogSchema, type SheetsSpec } from "./catalog/schema.ts";
export { type CharacterSpec, characterSchema } from "./character.ts";
export { appliedEdits, editFaults, swappedCharacters } from "./check-edits.ts";
export * from "./check-shot.ts";
export { agentCount } from "./check-size.ts";
export { type ClipChoice, findClip, type MadeClip, madeClips } from "./clips.ts";
export { type Difference, differences } from "./diff.ts";
export { type Edit, editKey, editSchema } from "./edits.ts";
export type { ElementSpec } from "./element.ts";
export { CATALOG_STAGES, prioritySchema, STAGES, type Stage } from "./farm.ts";
export * from "./faults.ts";
export * from "./frames.ts";
export { type LayerSpec, type PlacingLayer, type SimulatedLayer, simulatedRange } from "./layer.ts";
export * from "./layer-parts.ts";
export * from "./manifest.ts";
export type { MoshpitSpec } from "./moshpit.ts";
export { shotOf, showOf } from "./names-in.ts";
export { type Optimize, resolveOptimize } from "./optimize.ts";
export type { CharacterReference } from "./output.ts";
export { parseRecipe, recipeSchema } from "./recipe.ts";
export { rendererNameSchema } from "./render.ts";
export { applyRig } from "./rig/apply-rig.ts";
export { parseRig, trialShot } from "./rig/check-rig.ts";
export { layOver, NAMED_LISTS } from "./rig/merge.ts";
export type { Param } from "./rig/params.ts";
export {
  entryNameSchema,
  needsOf,
  noteSchema,
  type Rig,
  rigSchema,
  rigUseSchema,
  TEMPLATE_FIELDS,
  versionSchema,
} from "./rig/schema.ts";
export { hasShape, playingClips, type SetPieceSpec } from "./set-piece.ts";
export * from "./shot.ts";
export * from "./spec-text.ts";
export { frameRangeSchema } from "./time.ts";
export { toYaml } from "./yaml-text.ts";
