export * from "./model.ts";
export * from "./pose.ts";
export * from "./skin.ts";
