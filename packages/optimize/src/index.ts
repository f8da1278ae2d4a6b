export * from "./cull.ts";
export { JointBoxes } from "./joint-boxes.ts";
export { NO_LEADER } from "./leader-pool.ts";
export * from "./lod.ts";
export * from "./pose-reuse.ts";
export * from "./posed-layer.ts";
export * from "./sight.ts";
export * from "./slots.ts";
