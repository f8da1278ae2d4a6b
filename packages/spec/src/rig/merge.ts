// Lays a shot's own fields over its rig's. Both are unchecked, so whatever is malformed is passed on to be refused.

import { isRecord } from "@crowdfarm/common";

type Fields = Record<string, unknown>;

/** The lists whose entries are known by their names. */
export const NAMED_LISTS = ["layers", "set", "curves", "elements"];

export function nameOf(entry: unknown): string | undefined {
  const name = isRecord(entry) ? entry.name : undefined;
  return typeof name === "string" || typeof name === "number" ? String(name) : undefined;
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Named entries merge by name, mappings by key, and all else is replaced whole. */
export function layOver(under: Fields, over: Fields): Fields {
  const merged = mergeFields(under, over);
  for (const field of NAMED_LISTS) {
    const [base, own] = [under[field], over[field]];
    if (Array.isArray(base) && Array.isArray(own))
      merged[field] = mergeByName(base, own, field === "elements" ? layOver : mergeFields);
  }
  return merged;
}

/** `enabled` is applied and removed. */
export function mergeOverRig(template: Fields, shot: Fields): Fields {
  const merged = withEnabled(layOver(template, shot));
  if (Array.isArray(merged.elements))
    merged.elements = merged.elements.map((element) => (isRecord(element) ? withEnabled(element) : element));
  if (isRecord(merged.characters)) {
    const cast = Object.entries(merged.characters).filter(([, character]) => isEnabled(character));
    merged.characters = Object.fromEntries(cast.map(([name, character]) => [name, withoutSwitch(character)]));
  }
  return merged;
}

function withEnabled(scene: Fields): Fields {
  const kept = { ...scene };
  for (const field of NAMED_LISTS) {
    if (Array.isArray(kept[field])) kept[field] = kept[field].filter(isEnabled).map(withoutSwitch);
  }
  return kept;
}

/** Null takes one of the rig's fields away. */
function mergeFields(base: Fields, own: Fields): Fields {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(own)) {
    const under = merged.get(key);
    if (value === null && merged.has(key)) merged.delete(key);
    else merged.set(key, isRecord(under) && isRecord(value) ? mergeFields(under, value) : value);
  }
  return Object.fromEntries(merged);
}

function mergeByName(base: unknown[], own: unknown[], merge: typeof mergeFields): unknown[] {
  const merged = [...base];
  const places = new Map(base.map((entry, place) => [nameOf(entry), place]));
  for (const entry of own) {
    const place = places.get(nameOf(entry));
    // A name that comes again is added, and refused as naming two.
    places.delete(nameOf(entry));
    const under = place === undefined ? undefined : base[place];
    if (place === undefined || !isRecord(under) || !isRecord(entry)) merged.push(entry);
    // One solver's fields mean nothing to another.
    else merged[place] = (entry.solver ?? under.solver) === under.solver ? merge(under, entry) : entry;
  }
  return merged;
}

export function isEnabled(entry: unknown): boolean {
  return !isRecord(entry) || entry.enabled !== false;
}

function withoutSwitch(entry: unknown): unknown {
  if (!isRecord(entry) || entry.enabled !== true) return entry;
  const { enabled: _, ...fields } = entry;
  return fields;
}
