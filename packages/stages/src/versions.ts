import type { StageVersion } from "@crowdfarm/farm/graph";
import { INVENTORY_VERSION, SHEET_VERSION, SURVEY_VERSION } from "./catalog/plan.ts";
import { COLLIDE_VERSION } from "./collide/plan.ts";
import { CULL_VERSION } from "./cull/plan.ts";
import { EDIT_VERSION } from "./edit/plan.ts";
import { LOD_VERSION } from "./lod/plan.ts";
import { movieVersion } from "./movie/plan.ts";
import { PLACE_VERSION } from "./place/plan.ts";
import { POSE_REUSE_VERSION } from "./pose-reuse/plan.ts";
import { PREPARE_VERSION } from "./prepare/plan.ts";
import { PREVIEW_VERSION } from "./preview/plan.ts";
import { renderVersion } from "./render/plan.ts";
import { MANIFEST_VERSION } from "./render-manifest/plan.ts";
import { SIMULATE_VERSIONS } from "./simulate/plan.ts";
import { UNROLL_VERSION } from "./unroll/plan.ts";

/** A stage's version goes up whenever its output changes, or old results would be served under new keys. */
export const STAGE_VERSIONS: StageVersion[] = [
  { stage: "prepare", version: PREPARE_VERSION },
  ...SIMULATE_VERSIONS.map((version) => ({ stage: "simulate", version })),
  { stage: "place", version: PLACE_VERSION },
  { stage: "collide", version: COLLIDE_VERSION },
  { stage: "lod", version: LOD_VERSION },
  { stage: "pose-reuse", version: POSE_REUSE_VERSION },
  { stage: "edit", version: EDIT_VERSION },
  { stage: "cull", version: CULL_VERSION },
  { stage: "unroll", version: UNROLL_VERSION },
  { stage: "preview", version: PREVIEW_VERSION },
  { stage: "render-manifest", version: MANIFEST_VERSION },
  { stage: "survey", version: SURVEY_VERSION },
  { stage: "sheet", version: SHEET_VERSION },
  { stage: "inventory", version: INVENTORY_VERSION },
];

/** What a worker adds to those for each renderer that it has. */
export function rendererVersions(renderer: string): StageVersion[] {
  return [
    { stage: "render", version: renderVersion(renderer) },
    { stage: "movie", version: movieVersion(renderer) },
  ];
}
