import { type Budget, COST } from "./budget.ts";
import { readCrateTables, type ValueRep } from "./crate-tables.ts";
import { CrateValues } from "./crate-values.ts";
import { type Arc, emptySpec, type PrimSpec, type PropertySpec } from "./layer.ts";

const SPEC = { attribute: 1, prim: 6, root: 7, relationship: 8 };

type Fields = [name: string, rep: ValueRep][];

export function parseCrate(file: string, bytes: Uint8Array, budget: Budget): PrimSpec {
  const tables = readCrateTables(file, bytes, budget);
  const { cursor, paths, specs } = tables;
  const values = new CrateValues(file, tables, budget);
  const pathOf = (index: number) => {
    const path = paths.get(index);
    if (!path) throw cursor.damaged("a spec has no path");
    return path;
  };

  const prims = new Map<number, PrimSpec>();
  for (const { path, kind, fields } of specs) {
    if (kind !== SPEC.prim && kind !== SPEC.root) continue;
    budget.checkDepth(pathOf(path).depth);
    budget.spend(COST.prim);
    prims.set(path, primOf(pathOf(path).text, fields(), values));
  }
  // What a variant holds has no prim above it, and stays out of the tree.
  for (const [index, prim] of prims) prims.get(pathOf(index).parent)?.children.set(pathOf(index).name, prim);
  for (const prim of prims.values()) putInOrder(prim);
  for (const { path, kind, fields } of specs) {
    if (kind !== SPEC.attribute && kind !== SPEC.relationship) continue;
    budget.spend(COST.property);
    prims.get(pathOf(path).parent)?.properties.set(pathOf(path).name, propertyOf(fields(), values));
  }
  const root = [...prims.values()].find(({ path }) => path === "");
  if (!root) throw cursor.damaged("it has no root");
  return root;
}

function primOf(path: string, fields: Fields, values: CrateValues): PrimSpec {
  const prim = emptySpec(path);
  for (const [name, rep] of fields) {
    const arcs = arcsOf(name, rep, values);
    if (arcs) for (const arc of arcs) prim.arcs.push(arc);
    else if (name === "specifier") prim.specifier = values.texts(rep)[0] as PrimSpec["specifier"];
    else if (name === "typeName") prim.type = values.texts(rep)[0] ?? "";
    else if (name !== "properties") prim.metadata.set(name, values.value(rep));
  }
  return prim;
}

/** Undefined for a field that is no arc. */
function arcsOf(field: string, rep: ValueRep, values: CrateValues): Arc[] | undefined {
  switch (field) {
    case "subLayers":
      return values.texts(rep).map((source) => ({ kind: "sublayer", source }));
    case "references":
      return values.arcs(rep, "reference");
    case "payload":
      return values.arcs(rep, "payload");
    case "inheritPaths":
      return values.texts(rep).map((path) => ({ kind: "inherit", path }));
    case "specializes":
      return values.texts(rep).map((path) => ({ kind: "specialize", path }));
    case "variantSetChildren":
      return values.texts(rep).map((source) => ({ kind: "variant set", source }));
    case "clips":
      // Only an empty dictionary is inline.
      return rep.isInline ? [] : [{ kind: "value clip" }];
    case "relocates":
    case "layerRelocates":
      return [{ kind: "relocate" }];
    default:
      return undefined;
  }
}

/** The file lists specs in an order of its own. */
function putInOrder(prim: PrimSpec): void {
  const { children, metadata } = prim;
  const names = metadata.get("primChildren");
  metadata.delete("primChildren");
  prim.children = new Map();
  for (const name of [...(Array.isArray(names) ? names : []), ...children.keys()]) {
    const child = children.get(name);
    if (child) prim.children.set(name, child);
  }
}

function propertyOf(fields: Fields, values: CrateValues): PropertySpec {
  const property: PropertySpec = { type: "", metadata: new Map() };
  for (const [name, rep] of fields) {
    if (name === "typeName") property.type = values.texts(rep)[0] ?? "";
    else if (name === "default") property.value = () => values.value(rep);
    else if (name === "timeSamples") property.samples = values.samples(rep);
    else if (name === "spline") property.hasSpline = true;
    else if (name === "targetPaths" || name === "connectionPaths") property.targets = values.texts(rep);
    else property.metadata.set(name, values.value(rep));
  }
  return property;
}
