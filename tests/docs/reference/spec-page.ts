import { catalogSchema, rigSchema, shotSchema } from "@crowdfarm/spec";
import { z } from "zod";
import { FieldTables } from "./field-tables.ts";
import { page } from "./markdown.ts";

/** The page that says what a section's fields mean. */
const GUIDES = {
  "shot.camera": "spec.md#camera",
  "shot.set[]": "spec.md#set",
  "shot.curves[]": "spec.md#curves",
  "shot.characters.NAME": "spec.md#characters",
  "shot.characters.NAME.recipe": "characters.md",
  "shot.elements[]": "elements.md",
  "shot.layers[]": "spec.md#layers",
  "shot.edits[]": "review.md#edits",
  "shot.optimize": "spec.md#optimize",
  "shot.output": "studio-output.md",
  "shot.render": "rendering.md",
  "shot.farm": "spec.md#farm",
  stand: "spec.md#stand",
  particles: "spec.md#particles",
  stadium: "spec.md#stadium",
  walk: "walk.md",
  traffic: "traffic.md",
  flyers: "traffic.md",
  flock: "flock.md",
  pack: "giants.md",
  flood: "flood.md",
  creep: "creep.md",
  strand: "creep.md",
  place: "elements.md",
  rig: "rigs.md",
  catalog: "libraries.md",
};

/** Zod leaves out the default of a field that it transforms. */
function keepDefault({ zodSchema, jsonSchema }) {
  if (zodSchema.def.type === "default") jsonSchema.default = zodSchema.def.defaultValue;
}

export function specPage() {
  const documents = z.object({ shot: shotSchema, rig: rigSchema, catalog: catalogSchema });
  const root = z.toJSONSchema(documents, { io: "input", unrepresentable: "any", override: keepDefault });
  const tables = new FieldTables(root);
  for (const [name, schema] of Object.entries(root.properties)) tables.typeOf(schema, name);
  const guideTo = (title) => {
    const guide = GUIDES[title];
    return guide && `See [${guide.replace(/\.md.*/, "")}](../${guide}).`;
  };
  return page(
    "# Spec reference",
    "Every field of a [shot](#shot), a [rig](#rig) and a [catalog](#catalog), from the schemas that check them. [The shot spec](../spec.md) says what they mean.",
    tables.sections("##", guideTo),
  );
}
