import { canonicalJson, isRecord } from "@crowdfarm/common";
import { fieldName } from "./faults.ts";
import { nameOf } from "./rig/merge.ts";

/** One that was added has no `from`, and one that was removed no `to`. */
export interface Difference {
  field: string;
  from?: unknown;
  to?: unknown;
}

/** Between two specs or rigs. Named entries are matched by name, as in `layers.fans.count`. */
export function differences(from: unknown, to: unknown, path: PropertyKey[] = []): Difference[] {
  const [before, after] = [fieldsOf(from), fieldsOf(to)];
  if (!before || !after || Array.isArray(from) !== Array.isArray(to)) {
    return canonicalJson(from) === canonicalJson(to) ? [] : [{ field: fieldName(...path), from, to }];
  }
  const keys = new Set([...before.keys(), ...after.keys()]);
  const found = [...keys].flatMap((key) => differences(before.get(key), after.get(key), [...path, key]));
  const [was, is] = [
    [...before.keys()].filter((key) => after.has(key)),
    [...after.keys()].filter((key) => before.has(key)),
  ];
  const isReordered = Array.isArray(from) && canonicalJson(was) !== canonicalJson(is);
  return isReordered ? [...found, { field: fieldName(...path), from: was, to: is }] : found;
}

function fieldsOf(value: unknown): Map<string, unknown> | undefined {
  if (isRecord(value)) return new Map(Object.entries(value));
  if (!Array.isArray(value)) return undefined;
  const named = new Map(
    value.flatMap((entry) => (nameOf(entry) === undefined ? [] : [[String(nameOf(entry)), entry] as const])),
  );
  return named.size === value.length ? named : undefined;
}
