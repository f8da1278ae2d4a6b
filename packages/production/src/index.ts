export { getAsset, uploadAsset } from "./assets.ts";
export { ConflictError, NotFoundError, StaleRevisionError } from "./errors.ts";
export type { MetaFilter } from "./meta.ts";
export { findResult, getRun, listRuns } from "./runs.ts";
export { getRevision, getShot, listRevisions, listShots } from "./shots.ts";
export type { Studio } from "./studio.ts";
export { planSubmission, submitShot } from "./submit.ts";
