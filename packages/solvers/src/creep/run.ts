import type { Solver } from "../solver.ts";

export const creep: Solver<never> = () => Promise.reject(new Error("creep is not implemented"));
