import type { Solver } from "../solver.ts";

export const flood: Solver<never> = () => Promise.reject(new Error("flood is not implemented"));
