import { isRecord } from "@crowdfarm/common";
import type { z } from "zod";

export type Schema = z.core.JSONSchema.JSONSchema;

/** Characters of JSON. A shorter part reads better in place. */
const WORTH_SHARING = 300;

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/** A copy with each schema directly inside it changed. */
function mapParts(schema: Schema, change: (part: Schema) => Schema): Schema {
  const { anyOf, oneOf, properties, additionalProperties, items } = schema;
  const own = (part: Schema | boolean) => (isRecord(part) ? change(part) : part);
  return {
    ...schema,
    ...(anyOf && { anyOf: anyOf.map(change) }),
    ...(oneOf && { oneOf: oneOf.map(change) }),
    ...(properties && { properties: mapValues(properties, own) }),
    ...(additionalProperties && { additionalProperties: own(additionalProperties) }),
    ...(items && { items: Array.isArray(items) ? items.map(own) : own(items) }),
  };
}

/**
 * Writes each part that stands twice only once, among the definitions. Every solver repeats the fields of a layer, and
 * spelled out they are more than a validator can compile.
 */
export function withSharedParts(schema: Schema): Schema {
  const counts = new Map<string, number>();
  function count(part: Schema): Schema {
    const text = JSON.stringify(part);
    counts.set(text, (counts.get(text) ?? 0) + 1);
    return counts.get(text) === 1 ? mapParts(part, count) : part;
  }
  count(schema);

  const names = new Map<string, string>();
  const definitions = { ...(schema.definitions as Record<string, Schema> | undefined) };
  function share(part: Schema): Schema {
    const text = JSON.stringify(part);
    if (text.length < WORTH_SHARING || counts.get(text) === 1) return mapParts(part, share);
    const name = names.get(text) ?? `part${names.size}`;
    names.set(text, name);
    definitions[name] ??= mapParts(part, share);
    return { $ref: `#/definitions/${name}` };
  }
  return { ...mapParts(schema, share), definitions };
}
