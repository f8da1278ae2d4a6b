// Rigs and library assets: names with numbered versions that never change, one of which may be blessed.
import { z } from "zod";
import { entryNameSchema, nameSchema, noteSchema, rigSchema, versionSchema } from "../index.ts";
import { pageQuerySchema, time } from "./common.ts";

const owner = z.string().nullable().describe("Null for one of the studio, which every show may use.");

export const entrySchema = z
  .object({
    name: z.string(),
    show: owner,
    blessed: z.int().nullable().describe("The version that shots follow."),
    latest: z.int().describe("The highest version."),
    description: z.string().nullable().describe("That of the highest version."),
    updatedAt: time,
  })
  .meta({ id: "Entry", description: "A rig or a library asset" });

const published = {
  name: z.string(),
  show: owner,
  version: z.int(),
  blessed: z.boolean(),
  description: z.string().nullable(),
  user: z.string(),
  createdAt: time,
};

const fields = z.record(z.string(), z.unknown());

export const rigVersionSchema = z
  .object({ ...published, params: fields, needs: fields, template: fields })
  .meta({ id: "RigVersion" });

export const libraryVersionSchema = z
  .object({ ...published, asset: z.string().describe("`sha256:…`") })
  .meta({ id: "LibraryVersion" });

export const libraryRequestSchema = rigSchema.pick({ name: true, version: true, show: true }).extend({
  asset: z.string().describe("The `sha256:…` id of an upload."),
  description: noteSchema.optional(),
});

const scope = nameSchema
  .optional()
  .describe("Look among this show's own first. Needed where several shows have the name.");

export const entryQuerySchema = z.strictObject({ show: scope });
export const entriesQuerySchema = pageQuerySchema.extend({
  show: nameSchema.optional().describe("Only what this show may use."),
});
export const versionsQuerySchema = pageQuerySchema.extend({ show: scope });
export const publishQuerySchema = z.strictObject({
  bless: z.stringbool().optional().describe("Bless the new version at once."),
});
export const blessRequestSchema = z.strictObject({ version: versionSchema, show: scope });

export const versionText = z.coerce.number().pipe(versionSchema);
export const diffQuerySchema = entryQuerySchema.extend({ from: versionText, to: versionText });

export const differenceSchema = z
  .object({
    field: z.string().describe("Such as `layers.fans.count`."),
    from: z.unknown().optional(),
    to: z.unknown().optional(),
  })
  .meta({ id: "Difference", description: "What was added has no `from`, and what was removed no `to`" });

export const diffSchema = z.object({
  name: z.string(),
  show: owner,
  from: z.int(),
  to: z.int(),
  changes: z.array(differenceSchema),
});

export const deployRequestSchema = z.strictObject({
  version: versionSchema
    .nullish()
    .describe("Pins the shot. Null makes it follow the blessed version. Without this, a pin on this rig stays."),
  show: nameSchema.optional(),
  shot: nameSchema.optional(),
  spec: fields.optional().describe("The shot's own fields. By default, those of its latest revision."),
  params: fields.optional().describe("Laid over those that the shot sets already. Null takes one away."),
});

export const redistributeRequestSchema = z.strictObject({
  version: versionSchema.optional().describe("Blessed or not. By default, the blessed one."),
  show: nameSchema.optional(),
  sequence: nameSchema.optional(),
  pattern: nameSchema.optional().describe("Of shots' names, in which `*` stands for any run of characters."),
  shots: z.array(nameSchema).min(1).optional(),
  rig: entryNameSchema.optional().describe("Only the shots that use this rig too."),
  asset: entryNameSchema.optional().describe("Only the shots that use this library asset too."),
  includePinned: z.boolean().optional().describe("Move the pins of pinned shots, which are otherwise left alone."),
});

const source = { name: z.string(), show: owner, version: z.int(), pinned: z.boolean() };

export const sourcesSchema = z.object({
  rig: z.object({ ...source, params: fields.describe("Every parameter's value.") }).nullable(),
  assets: z
    .array(z.object({ ...source, asset: z.string() }))
    .describe("Each `lib:` name, and the upload that it stood for."),
});

export type Entry = z.input<typeof entrySchema>;
export type RigVersion = z.input<typeof rigVersionSchema>;
export type LibraryVersion = z.input<typeof libraryVersionSchema>;
export type LibraryRequest = z.output<typeof libraryRequestSchema>;
export type Diff = z.input<typeof diffSchema>;
export type DeployRequest = z.output<typeof deployRequestSchema>;
export type RedistributeRequest = z.output<typeof redistributeRequestSchema>;
export type Sources = z.output<typeof sourcesSchema>;
