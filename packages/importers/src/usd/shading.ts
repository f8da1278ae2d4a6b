// Finding a prim's material, and following the connections of its network.
import { quote } from "@crowdfarm/common";
import { firstWord } from "./file/layer.ts";
import type { Prim } from "./prim.ts";

/** Where an input gets its value: an attribute of a prim, which is an output when the prim is a shader that computes it. */
export interface Source {
  prim: Prim;
  attribute: string;
}

/** For each purpose, the nearest to it first. */
const BINDINGS = {
  preview: ["material:binding:preview", "material:binding", "material:binding:full"],
  full: ["material:binding:full", "material:binding", "material:binding:preview"],
};
const MOST_HOPS = 64;

export function boundMaterial(prim: Prim, purpose: keyof typeof BINDINGS): Prim | undefined {
  const { lineage } = prim;
  if (lineage.some((own) => own.propertyNames.some((name) => name.startsWith("material:binding:collection"))))
    prim.warn("Materials that are bound through collections are not read.");
  for (const binding of BINDINGS[purpose]) {
    const binders = lineage.filter((own) => own.targets(binding).length > 0);
    const overrules = (own: Prim) =>
      firstWord(own.propertyMetadata(binding, "bindMaterialAs")) === "strongerThanDescendants";
    const [path] = (binders.findLast(overrules) ?? binders.at(0))?.targets(binding) ?? [];
    if (path === undefined) continue;
    const material = prim.stage.primAt(path);
    if (!material) prim.warn(`Its material ${quote(path)} is missing or inactive.`);
    return material;
  }
  return undefined;
}

/** Follows connections through node graphs and a material's own inputs. */
export function sourceOf(prim: Prim, attribute: string): Source {
  let source = { prim, attribute };
  let valued = source;
  for (let hops = 0; hops < MOST_HOPS; hops++) {
    if (source.prim.attribute(source.attribute)) valued = source;
    const [path] = source.prim.targets(source.attribute);
    const dot = path?.indexOf(".") ?? -1;
    const next = dot < 0 ? undefined : prim.stage.primAt(path.slice(0, dot));
    if (!next) return source.prim.type === "Shader" && isOutput(source) ? source : valued;
    source = { prim: next, attribute: path.slice(dot + 1) };
  }
  throw prim.fault(`has connections from ${quote(attribute)} that go round in a circle.`);
}

export function isOutput({ attribute }: Source): boolean {
  return attribute.startsWith("outputs:");
}

/** The kind of shader that computes a source, without the marks that MaterialX puts around its name. */
export function shaderOf(source: Source): string | undefined {
  return isOutput(source) ? (source.prim.word("info:id") ?? "").replace(/^ND_|_surfaceshader$/g, "") : undefined;
}

export function inputTuple(shader: Prim, input: string, width: number): number[] | undefined {
  const { prim, attribute } = sourceOf(shader, `inputs:${input}`);
  return prim.tuple(attribute, width);
}

export function inputWord(shader: Prim, input: string): string | undefined {
  const { prim, attribute } = sourceOf(shader, `inputs:${input}`);
  return prim.word(attribute);
}
