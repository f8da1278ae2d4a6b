// What a run's jobs have left about its agents, for the API to read while the run is still going.
export { idsFile, previewFile, previewFrames, previewJob } from "../preview/plan.ts";
export { describeShown, findAgents } from "./agents.ts";
export { describeEdits, placesOf } from "./edits.ts";
export { numbersIn } from "./regions.ts";
export { fileOf, type RunData, renderedImages } from "./run-data.ts";
