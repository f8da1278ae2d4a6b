import { COLUMN_NAMES, PLACE_COLUMNS, tableKind } from "@crowdfarm/importers/columns";
import type { z } from "zod";
import { assetSchema, lookFields, nameSchema } from "../fields.ts";
import type { SolverPlan } from "../solver-plan.ts";

export const { findColumns, headerFault } = tableKind(
  {
    ...PLACE_COLUMNS,
    frame: COLUMN_NAMES.frame,
    character: ["character"],
    scale: ["scale"],
    heading: ["heading"],
  },
  ["id", "frame", "x", "y", "z"],
);

const fields = { asset: assetSchema, ground: nameSchema.optional(), ...lookFields };

export type ParticlesParams = z.infer<z.ZodObject<typeof fields>>;

export const particlesPlan: SolverPlan<typeof fields> = {
  version: 1,
  fields,
  defaultClips: [/idle/i, /walk/i, /run|jog/i],
  needs: ({ asset, ground }) => ({
    tables: asset === undefined ? [] : [{ field: "asset", asset, fault: headerFault }],
    setPieces: ground === undefined ? [] : [{ field: "ground", name: ground }],
  }),
  choosesLooks: ({ asset }, table) => findColumns(table(asset).columns).character >= 0,
  agentCount: ({ asset }, table) => table(asset).ids,
};
