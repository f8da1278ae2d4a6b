// What the REST API takes and gives. Add to these freely, but keep what is there.
// The types are those of the documents as they travel, with times as text.
export * from "./access.ts";
export * from "./assets.ts";
export * from "./batches.ts";
export * from "./catalogs.ts";
export * from "./common.ts";
export * from "./edits.ts";
export * from "./exports.ts";
export * from "./gc.ts";
export * from "./jobs.ts";
export * from "./recipes.ts";
export * from "./report.ts";
export * from "./repository.ts";
export * from "./review.ts";
export * from "./runs.ts";
export * from "./shots.ts";
export * from "./workers.ts";
