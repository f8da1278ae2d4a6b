import { quote } from "@crowdfarm/common";
import type { TableSummary } from "@crowdfarm/importers/summary";
import type { z } from "zod";
import { assetSchema, lookFields } from "../fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

/** The names that each column goes by, in lower case. Any other column is an attribute of the user's. */
const COLUMN_NAMES = {
  id: ["id"],
  frame: ["frame"],
  x: ["x", "p.x", "px", "tx"],
  y: ["y", "p.y", "py", "ty"],
  z: ["z", "p.z", "pz", "tz"],
  character: ["character"],
  scale: ["scale"],
  heading: ["heading"],
};

const REQUIRED_COLUMNS = ["id", "frame", "x", "y", "z"] as const;

export type Columns = Record<keyof typeof COLUMN_NAMES, number>;

/** Where each known column stands, or -1. */
export function findColumns(header: readonly string[]): Columns {
  const folded = header.map((name) => name.toLowerCase());
  const find = (names: string[]) => names.map((name) => folded.indexOf(name)).find((at) => at >= 0) ?? -1;
  return Object.fromEntries(Object.entries(COLUMN_NAMES).map(([key, names]) => [key, find(names)])) as Columns;
}

function missingColumns({ file, columns }: TableSummary): string | undefined {
  const found = findColumns(columns);
  const missing = REQUIRED_COLUMNS.filter((name) => found[name] < 0);
  if (missing.length === 0) return undefined;
  return `${quote(file)} has no column ${missing.join(", ")}. Its header must name ${REQUIRED_COLUMNS.join(", ")}, and reads ${columns.map(quote).join(", ")}.`;
}

const fields = { asset: assetSchema, ...lookFields };

export type ParticlesParams = z.infer<z.ZodObject<typeof fields>>;

export const particlesPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/idle/i, /walk/i, /run|jog/i],
  needs: ({ asset }) => (asset === undefined ? {} : { tables: [{ field: "asset", asset, fault: missingColumns }] }),
  agentCount: ({ asset }, table) => table(asset).ids,
};
