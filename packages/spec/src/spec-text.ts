import { messageOf } from "@crowdfarm/common";
import { isPair, isScalar, type Scalar, visit } from "yaml";
import { readDocument, unreadable } from "./yaml-document.ts";

/** Where a value, or a list's entry, is text even when it looks like a number. `*` is a name of the user's. */
const TEXT_FIELDS = [
  ["show", "sequence", "shot", "frames", "preview.frames", "render.frames", "camera.name", "set.name", "set.animation"],
  ["characters.*.hide", "characters.*.tintMaterials", "characters.*.clips.*", "characters.*.clips.*.name"],
  ["characters.*.sockets", "characters.*.cast.oneOf"],
  ["catalog", "clips.*", "clips.*.name"],
  ["layers.name", "layers.characters", "layers.clips", "layers.time.range", "layers.area.ground"],
  ["curves.name", "curves.lines", "layers.area.along", "layers.ground"],
  ["layers.elements", "layers.placements.element", "hull"],
  ["name", "element", "characters", "clips", "from", "with", "joint"].map((field) => `spawn.${field}`),
  ["name", "description", "rig.name", "needs.set", "needs.curves", "shots", "pattern", "rig", "asset"],
]
  .flat()
  .map((field) => field.split("."));

/** Reads a spec, a rig or a request from YAML or JSON, without checking it. Names keep their spelling, so `shot: 0010` is "0010". */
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

/** The fields under which a rig or a request holds a spec. */
const HOLDERS = ["template", "spec", "shots"];

function isText({ value, source }: Scalar, path: string[]): boolean {
  const inSpec = path.length > 1 && HOLDERS.includes(path[0]) ? path.slice(1) : path;
  // An element's fields are a shot's, and a layer's spawns are an element's.
  const inScene = inSpec[0] === "elements" ? inSpec.slice(1) : inSpec;
  const fields = inScene[0] === "layers" && inScene[1] === "spawn" ? inScene.slice(1) : inScene;
  // The studio's own values stay numbers unless that would lose a leading zero or a digit.
  if (fields[0] === "meta" || fields[0] === "params" || (fields[0] === "rig" && fields[1] === "params"))
    return /^\d+$/.test(source ?? "") && String(value) !== source;
  return TEXT_FIELDS.some(
    (steps) => steps.length === fields.length && steps.every((step, i) => step === "*" || step === fields[i]),
  );
}
