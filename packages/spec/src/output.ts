import { z } from "zod";

const upAxis = z.enum(["Y", "Z"]);
const metersPerUnit = z.number().min(1e-6).max(1000);

const NAMES = String.raw`[A-Za-z_]\w*(/[A-Za-z_]\w*){0,31}`;

function primPath(pattern: string, example: string) {
  const message = `must be a prim's path, such as ${example}, whose names have only letters, digits and _`;
  return z.string().max(1000).regex(new RegExp(pattern), message);
}

export const outputSchema = z.strictObject({
  rootPrim: primPath(`^/${NAMES}$`, "/World or /shot/crowd")
    .refine((path) => !/^\/Render(\/|$)/.test(path), "cannot be under /Render, which holds the render settings")
    .default("/World")
    .describe("The prim that holds the camera, the lights, the set and the crowd."),
  upAxis: upAxis.default("Y").describe("Of the USD files. The spec itself always has Y up."),
  metersPerUnit: metersPerUnit
    .default(1)
    .describe("Of the USD files: 0.01 for centimetres. The spec itself is always in metres."),
});

const file = z
  .string()
  .min(1)
  .max(4096)
  // USD ends a path at an @, and evaluates one that starts with a backtick.
  .regex(/^(?!`)[^@\p{Cc}]*$/u, "cannot hold an @ or a control character, or start with a backtick")
  .refine(
    (path) => !/^\.[/\\]|(^|[/\\])\.\.([/\\]|$)/.test(path),
    "cannot start with ./ or go through .., since the output may be put anywhere. Give its whole path, or submit with the crowdfarm command, which does",
  );

const fileFields = {
  path: file.describe("As the machines that open the output will find it: a whole path, a search path or a URI."),
  prim: primPath(`^/${NAMES}$`, "/Knight").optional().describe("By default, the file's defaultPrim."),
};

/** A path alone stands for `{ path }`. */
function pathOr<Shape extends typeof fileFields>(shape: Shape) {
  const fields = z.strictObject(shape);
  return z.union([file.transform((path) => fields.parse({ path })), fields], {
    error: "must be a USD file's path, or a mapping with `path`",
  });
}

export const pieceReferenceSchema = pathOr({
  ...fileFields,
  upAxis: upAxis.optional().describe("Of the file. By default a USD stand-in's, or else the output's."),
  metersPerUnit: metersPerUnit.optional().describe("Of the file. By default a USD stand-in's, or else the output's."),
}).describe("A USD file that the output references in the piece's place, and that crowdfarm never opens.");

export const characterReferenceSchema = pathOr({
  ...fileFields,
  looks: primPath(`^${NAMES}$`, "Looks or geo/mtl")
    .default("Looks")
    .describe("Where below `prim` the materials are, for an asset that is not USD."),
}).describe("A USD file with the character's looks, which the output references and crowdfarm never opens.");

export type CharacterReference = z.infer<typeof characterReferenceSchema>;
