import { canonicalJson, sha256 } from "@crowdfarm/common";

/** From a key of `meta` to the value that it must have, as text. */
export type MetaFilter = Record<string, string>;

/**
 * One term for each key, by which a filter finds it. A query string has no types, so 4711 and "4711" give one term.
 * Terms are hashed because an index entry has a size limit.
 */
export function metaTerms(meta: Record<string, unknown>): string[] {
  return Object.entries(meta).map(([key, value]) =>
    sha256(JSON.stringify([key, typeof value === "string" ? value : canonicalJson(value)])),
  );
}

export function whereMeta(filter: MetaFilter) {
  const terms = metaTerms(filter);
  return terms.length > 0 ? { metaTerms: { hasEvery: terms } } : {};
}
