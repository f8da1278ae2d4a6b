import type { TableSummary } from "@crowdfarm/importers/summary";
import type { z } from "zod";

/** What is known of a solver without loading it. */
export interface SolverPlan<
  Fields extends Record<string, z.ZodType> = Record<string, z.ZodType>,
  Params = z.infer<z.ZodObject<Fields>>,
> {
  /** Raise it whenever the solver's output changes. */
  version: number;
  /** The solver's own fields of a layer. */
  fields: Fields;
  /** For a layer that names no clips: each pattern picks one from every character that has a match. */
  defaultClips: RegExp[];
  /** Whether its agents are vehicles, which lean and bounce unless their layer says not to. */
  sways?: boolean;
  /** Whether it says itself who stands where and in which colours, so that a placement may not draw them again. */
  choosesLooks?(params: Params, table: (asset: string) => TableSummary): boolean;
  /** What is wrong with its fields taken together, if anything. */
  fault?(params: Partial<Params>): string | undefined;
  /** What the solver reads beside its cast. Fields are relative to the layer, and those at fault are left out of `params`. */
  needs(params: Partial<Params>): SolverNeeds;
  /** At most this many agents, for the memory that jobs ask for. `seconds` is the length of the simulation. */
  agentCount(params: Params, table: (asset: string) => TableSummary, seconds: number): number;
}

type Named = { field: string; name: string }[];

export interface SolverNeeds {
  /** Still set pieces. */
  setPieces?: Named;
  /** Set pieces that may move. */
  guides?: Named;
  /** All the still, visible pieces beside the layer: the shot's, or its element's. */
  wholeSet?: boolean;
  /** Others beside it, which are simulated first. */
  layers?: Named;
  /** Still set pieces, or layers that place elements. */
  buildings?: Named;
  /** Of the layer's own. */
  characters?: Named;
  curves?: Named;
  /** Beside the layer's own. Each character must have each, and finds it among its `named`. */
  clips?: Named;
  /** `fault` says what is wrong with a table, if anything. */
  tables?: { field: string; asset: string; fault(summary: TableSummary): string | undefined }[];
}
