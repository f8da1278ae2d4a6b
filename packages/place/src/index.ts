export { Animator } from "./animate.ts";
export type * from "./blueprint.ts";
export * from "./node-placements.ts";
export * from "./place-layer.ts";
export * from "./placements.ts";
export { Recording } from "./recording.ts";
export * from "./standing.ts";
