export { openCueSpec } from "./opencue.ts";
export { openJobTemplate } from "./openjd.ts";
export { particlesCsv } from "./particles.ts";
