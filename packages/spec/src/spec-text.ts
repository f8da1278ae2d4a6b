import { messageOf } from "@crowdfarm/common";
import { z } from "zod";
import { catalogSchema } from "./catalog/schema.ts";
import { recipeSchema } from "./recipe.ts";
import { rigSchema } from "./rig/schema.ts";
import { shotSchema } from "./shot.ts";
import { respell } from "./spelling.ts";
import { readTypedDocument } from "./typed-yaml.ts";
import { unreadable } from "./yaml-document.ts";

/** The fields under which a rig or a request holds specs, which its own schema leaves for later. */
const holders = z.object({ template: shotSchema, spec: shotSchema, shots: z.array(shotSchema) });

const DOCUMENTS = [shotSchema, catalogSchema, rigSchema, recipeSchema, holders];

/**
 * Reads a spec, a rig, a recipe or a document of the `other` schema from YAML or JSON, without checking it. Names keep
 * their spelling, so `shot: 0010` is "0010".
 */
export function parseSpecText(text: string, other?: z.ZodType): unknown {
  const document = readTypedDocument(text);
  respell(document.contents, other ? [other, ...DOCUMENTS] : DOCUMENTS);
  try {
    // The library's own bound on aliases would refuse an anchor's hundredth use.
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw unreadable(messageOf(error).split("\n")[0]);
  }
}
