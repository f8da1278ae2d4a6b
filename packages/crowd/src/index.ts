export * from "./cache.ts";
export * from "./chunk.ts";
export * from "./crowd.ts";
export * from "./far-bodies.ts";
export type * from "./modifiers.ts";
export * from "./offsets.ts";
export * from "./rows.ts";
export * from "./set-piece.ts";
export * from "./stack.ts";
