import type { VersionOf } from "@crowdfarm/farm/graph";
import { CULL_VERSION } from "./cull/plan.ts";
import { LOD_VERSION } from "./lod/plan.ts";
import { POSE_REUSE_VERSION } from "./pose-reuse/plan.ts";
import { PREPARE_VERSION } from "./prepare/plan.ts";
import { PREVIEW_VERSION } from "./preview/plan.ts";
import { MANIFEST_VERSION } from "./render-manifest/plan.ts";
import { simulateVersion } from "./simulate/plan.ts";
import { UNROLL_VERSION } from "./unroll/plan.ts";

const versions = new Map([
  ["prepare", PREPARE_VERSION],
  ["lod", LOD_VERSION],
  ["pose-reuse", POSE_REUSE_VERSION],
  ["cull", CULL_VERSION],
  ["unroll", UNROLL_VERSION],
  ["preview", PREVIEW_VERSION],
  ["render-manifest", MANIFEST_VERSION],
]);

/** A stage's version goes up whenever its output changes, or old results would be served under new keys. */
export const versionOf: VersionOf = (stage, params) =>
  stage === "simulate" ? simulateVersion(params) : versions.get(stage);
