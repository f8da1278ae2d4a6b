export * from "./deadline.ts";
export * from "./group-by.ts";
export * from "./input-error.ts";
export * from "./json.ts";
export * from "./limits.ts";
export * from "./random.ts";
export * from "./sha256.ts";
export * from "./text.ts";
