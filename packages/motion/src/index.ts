export * from "./humanoid/humanoid.ts";
