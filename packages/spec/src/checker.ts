import { isRecord, quote, suggest } from "@crowdfarm/common";
import { type AssetSummary, builtinSummaries, summaryAs } from "@crowdfarm/importers/summary";
import type { z } from "zod";
import type { Fault } from "./faults.ts";

const KIND_WORDS: Record<AssetSummary["kind"], string> = {
  model: "a USD, glTF or OBJ file",
  motion: "a BVH clip",
  chan: "a .chan camera",
  recipe: "a recipe",
  table: "a CSV table",
};

/** Gathers what is wrong with the names in a spec. */
export class Checker {
  readonly faults: Fault[] = [];
  readonly warnings: Fault[] = [];
  readonly #summaries: ReadonlyMap<string, AssetSummary>;

  constructor(summaries: ReadonlyMap<string, AssetSummary>) {
    this.#summaries = summaries;
  }

  fault(field: string, message: string): void {
    this.faults.push({ field, message });
  }

  warn(field: string, message: string): void {
    this.warnings.push({ field, message });
  }

  /** The summary of the asset that a field names, if there is one of a kind that will do. */
  asset<Kind extends AssetSummary["kind"]>(field: string, id: unknown, ...kinds: Kind[]) {
    if (typeof id !== "string" || id === "") return undefined;
    const summary = this.#summaries.get(id);
    if (!summary) return void this.fault(field, whyUnknown(id));
    const found = summaryAs(summary, kinds);
    if (found) return found;
    if (summary.kind === "model" && summary.usd && kinds.some((kind) => kind === "table"))
      return void this.fault(field, `${quote(summary.file)} shows no Points or PointInstancer that can be read`);
    const wanted = kinds.map((kind) => KIND_WORDS[kind]).join(" or ");
    return void this.fault(field, `${quote(summary.file)} is ${KIND_WORDS[summary.kind]}, but this takes ${wanted}`);
  }
}

function whyUnknown(id: string): string {
  if (id.startsWith("builtin:")) return `there is no ${quote(id)}. ${suggest(id, [...builtinSummaries.keys()])}`;
  if (id.startsWith("sha256:")) return `${quote(id)} has not been uploaded for this show or for the studio`;
  return `${quote(id)} is not an asset id. Upload the file to /v1/assets and give the sha256:… id that comes back, or submit with the crowdfarm command, which uploads paths`;
}

/** Those fields of an object that are valid by themselves. The schema's own check reports the rest. */
export function validFields<Shape extends Record<string, z.ZodType>>(shape: Shape, value: unknown) {
  const fields = isRecord(value) ? value : {};
  const valid = Object.entries(shape).flatMap(([key, schema]) => {
    const { success, data } = schema.safeParse(fields[key]);
    return success ? [[key, data]] : [];
  });
  return Object.fromEntries(valid) as { [Key in keyof Shape]?: z.output<Shape[Key]> };
}

/** Those of a list that may be anything. */
export function entries(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.map((entry) => (isRecord(entry) ? entry : {})) : [];
}
