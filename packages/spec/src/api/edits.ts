import { z } from "zod";
import { editSchema, nameSchema } from "../index.ts";

const places = z.array(z.int().min(0));

export const editRequestSchema = z.strictObject({
  add: z.array(editSchema).optional().describe("These go after the shot's others."),
  remove: places.optional().describe("Places in the shot's `edits`, from 0."),
  keep: places.optional().describe("These accept where their agents stand now, and forget those that are gone."),
});

export const undoRequestSchema = z.strictObject({
  revision: z.int32().min(1).optional().describe("Go back to this one's edits. By default, one step."),
});

export const copyEditsRequestSchema = z.strictObject({
  shots: z.array(nameSchema).min(1).optional().describe("By default, all that share a simulation with it."),
  edits: places.min(1).optional().describe("Places in its `edits`, from 0. By default, all."),
});

const editStatusSchema = z
  .object({
    edit: z.record(z.string(), z.unknown()).describe("As it stands in the spec."),
    state: z
      .enum(["pending", "applied", "stale"])
      .describe("A stale edit stays in the spec, and applies to those of its agents that are there."),
    problem: z.string().nullable().describe("Why it is stale."),
    gone: z.array(z.number()).describe("The ids that the simulation lacks."),
    moved: z.array(z.object({ id: z.number(), metres: z.number() })),
  })
  .meta({ id: "EditStatus" });

export const runEditsSchema = z
  .object({
    run: z.string(),
    revision: z.int(),
    edits: z.array(editStatusSchema).describe("In the order of the spec."),
    layers: z.array(z.string()),
    characters: z
      .array(z.object({ name: z.string(), clips: z.array(z.string()) }))
      .describe("What an agent can be swapped for."),
  })
  .meta({ id: "RunEdits" });

export type { Edit } from "../index.ts";
export type EditRequest = z.output<typeof editRequestSchema>;
export type CopyEditsRequest = z.output<typeof copyEditsRequestSchema>;
export type EditStatus = z.input<typeof editStatusSchema>;
export type RunEdits = z.input<typeof runEditsSchema>;
