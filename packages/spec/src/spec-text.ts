import { messageOf } from "@crowdfarm/common";
import { isPair, isScalar, type Scalar, visit } from "yaml";
import { readDocument, unreadable } from "./yaml-document.ts";

/** Where a value, or a list's entry, is text even when it looks like a number. `*` is a name of the user's. */
const TEXT_FIELDS = [
  ["show", "sequence", "shot", "frames", "preview.frames", "camera.name", "set.name", "set.animation"],
  ["characters.*.hide", "characters.*.tintMaterials", "characters.*.clips.*", "characters.*.clips.*.name"],
  ["layers.name", "layers.characters", "layers.clips", "layers.time.range", "layers.area.ground"],
]
  .flat()
  .map((field) => field.split("."));

/** Reads a spec from YAML or JSON, without checking it. Names keep their spelling, so `shot: 0010` is "0010". */
export function parseSpecText(text: string): unknown {
  const document = readDocument(text);
  visit(document, {
    Scalar(_key, node, ancestors) {
      const fields = ancestors.filter(isPair).map(({ key }) => (isScalar(key) ? String(key.value) : ""));
      if (typeof node.value === "number" && isText(node, fields)) node.value = node.source;
    },
  });
  try {
    // The library's own bound on aliases would refuse an anchor's hundredth use.
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw unreadable(messageOf(error).split("\n")[0]);
  }
}

function isText({ value, source }: Scalar, fields: string[]): boolean {
  // The studio's own values stay numbers unless that would lose a leading zero or a digit.
  if (fields[0] === "meta") return /^\d+$/.test(source ?? "") && String(value) !== source;
  return TEXT_FIELDS.some(
    (steps) => steps.length === fields.length && steps.every((step, i) => step === "*" || step === fields[i]),
  );
}
