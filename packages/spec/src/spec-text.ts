import { messageOf } from "@crowdfarm/common";
import { z } from "zod";
import { catalogSchema } from "./catalog/schema.ts";
import { recipeSchema } from "./recipe.ts";
import { rigSchema } from "./rig/schema.ts";
import { shotSchema } from "./shot.ts";
import { respell } from "./spelling.ts";
import { readTyped } from "./typed-yaml.ts";
import { readDocument, unreadable } from "./yaml-document.ts";

/** The fields under which a rig or a request holds specs, which its own schema leaves for later. */
const holders = z.object({ template: shotSchema, spec: shotSchema, shots: z.array(shotSchema) });

const DOCUMENTS = [shotSchema, catalogSchema, rigSchema, recipeSchema, holders];

/**
 * Reads a spec, a rig, a recipe or a document of the `other` schema from YAML or JSON, without checking it. Names keep
 * their spelling, so `shot: 0010` is "0010".
 */
export function parseSpecText(text: string, other?: z.ZodType): unknown {
  return readTyped(text, (yaml) => readValue(yaml, other ? [other, ...DOCUMENTS] : DOCUMENTS));
}

function readValue(yaml: string, schemas: z.ZodType[]): unknown {
  const document = readDocument(yaml);
  respell(document.contents, schemas);
  try {
    // The library's own bound on aliases would refuse an anchor's hundredth use.
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw unreadable(messageOf(error).split("\n")[0]);
  }
}
