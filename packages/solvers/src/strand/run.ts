import type { Solver } from "../solver.ts";

export const strand: Solver<never> = () => Promise.reject(new Error("strand is not implemented"));
