import { isRecord } from "@crowdfarm/common";
import { fieldName } from "./faults.ts";

export interface AssetField {
  field: string;
  value: string;
  /** Changes the spec in place. */
  replace(value: string): void;
}

/** `*` stands for every entry of a list or a mapping. */
const ASSET_PATHS = [
  "camera.asset",
  "set.*.asset",
  "curves.*.asset",
  "characters.*.asset",
  "characters.*.lods.*",
  "characters.*.clips.*.asset",
  "layers.*.asset",
  "elements.*.set.*.asset",
  "elements.*.curves.*.asset",
  "elements.*.layers.*.asset",
  "clips.*.asset",
];

/** Every place where a spec, checked or not, names an asset. */
export function assetFields(spec: unknown): AssetField[] {
  return ASSET_PATHS.flatMap((pattern) => fieldsAt(spec, pattern.split("."), []));
}

function fieldsAt(holder: unknown, [step, ...rest]: string[], path: PropertyKey[]): AssetField[] {
  if (!isRecord(holder) && !Array.isArray(holder)) return [];
  return Object.entries(holder).flatMap(([key, value]) => {
    if (step !== "*" && step !== key) return [];
    const here = [...path, Array.isArray(holder) ? Number(key) : key];
    if (rest.length > 0) return fieldsAt(value, rest, here);
    if (typeof value !== "string" || value === "") return [];
    return [{ field: fieldName(...here), value, replace: (id: string) => void Reflect.set(holder, key, id) }];
  });
}

/** The same for a rig: its template's, and the defaults and options of its asset parameters. */
export function rigAssetFields(rig: unknown): AssetField[] {
  if (!isRecord(rig)) return [];
  const params = Object.entries(isRecord(rig.params) ? rig.params : {}).filter(
    ([, param]) => isRecord(param) && param.type === "asset",
  );
  return [
    ...ASSET_PATHS.flatMap((pattern) => fieldsAt(rig.template, pattern.split("."), ["template"])),
    ...params.flatMap(([name, param]) =>
      [["default"], ["options", "*"]].flatMap((steps) => fieldsAt(param, steps, ["params", name])),
    ),
  ];
}

/** Those of a shot's `rig.params` that its rig declares as assets. */
export function paramAssetFields(spec: unknown, declared: Record<string, { type: string }>): AssetField[] {
  return Object.entries(declared).flatMap(([name, { type }]) =>
    type === "asset" ? fieldsAt(spec, ["rig", "params", name], []) : [],
  );
}

/** Every place where a spec or a rig, checked or not, names a USD file to reference. */
export function referenceFields(document: unknown): AssetField[] {
  const holders = ["set.*", "characters.*", "elements.*.set.*"].flatMap((holder) => [holder, `template.${holder}`]);
  const patterns = holders.flatMap((holder) => [`${holder}.reference`, `${holder}.reference.path`]);
  return patterns.flatMap((pattern) => fieldsAt(document, pattern.split("."), []));
}

/** Whether an asset is a file that the sender must upload. The service judges the others. */
export function isPath(asset: string): boolean {
  return !/^(sha256:|builtin:|lib:|\w+:\/\/)/.test(asset);
}

/** Reads `lib:knight` and `lib:knight@12`. */
export function readLibraryName(asset: string): { name: string; version?: number } | undefined {
  const [, name, version] = /^lib:(.*?)(?:@(\d{1,10}))?$/s.exec(asset) ?? [];
  return name === undefined ? undefined : { name, version: version === undefined ? undefined : Number(version) };
}
