export * from "./affine.ts";
export * from "./color.ts";
export * from "./quaternion.ts";
export * from "./transform.ts";
export * from "./vector.ts";
