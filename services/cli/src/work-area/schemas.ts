// JSON Schemas for an editor. They catch what can be seen in one file; the service still judges the merged spec.
import { isRecord } from "@crowdfarm/common";
import { NAMED_LISTS, type Param, rigSchema, shotSchema, TEMPLATE_FIELDS } from "@crowdfarm/spec";
import { z } from "zod";
import { mapValues, type Schema, withSharedParts } from "./shared-parts.ts";

function toSchema(schema: z.ZodType): { properties: Record<string, Schema>; required?: string[] } {
  return z.toJSONSchema(schema, { target: "draft-7", io: "input", unrepresentable: "any" }) as ReturnType<
    typeof toSchema
  >;
}

/** A copy in which no field is required, and `other` may stand for the value of any. */
function loosened(schema: Schema, other: Schema, inLists: boolean): Schema {
  const { required: _, oneOf, anyOf = oneOf, properties, additionalProperties, items, ...rest } = schema;
  const value = (inner: Schema | boolean) =>
    isRecord(inner) ? { anyOf: [loosened(inner, other, inLists), other] } : inner;
  return {
    ...rest,
    ...(anyOf && { anyOf: anyOf.map((choice) => loosened(choice, other, inLists)) }),
    ...(properties && { properties: mapValues(properties, value) }),
    ...(additionalProperties !== undefined && { additionalProperties: value(additionalProperties) }),
    ...(items !== undefined && { items: !inLists ? items : Array.isArray(items) ? items.map(value) : value(items) }),
  };
}

function withSwitch(entry: Schema): Schema {
  const choices = entry.oneOf ?? entry.anyOf;
  if (choices) return { anyOf: choices.map(withSwitch) };
  return {
    ...entry,
    properties: { ...entry.properties, enabled: { type: "boolean", description: "False removes it." } },
  };
}

/** The fields that a rig and a shot share between them, of which each file may hold any part. */
function sharedFields(other: Schema, inLists: boolean): Record<string, Schema> {
  const fields = Object.entries(toSchema(shotSchema).properties).filter(([field]) => TEMPLATE_FIELDS.includes(field));
  return mapValues(Object.fromEntries(fields), (schema, field) => {
    if (NAMED_LISTS.includes(field)) {
      const entry = {
        ...loosened(withSwitch(schema.items as Schema), other, inLists),
        type: "object" as const,
        required: ["name"],
      };
      return { anyOf: [{ type: "array", items: entry }, other] };
    }
    const whole =
      field === "characters"
        ? { ...schema, additionalProperties: withSwitch(schema.additionalProperties as Schema) }
        : schema;
    return { anyOf: [loosened(whole, other, inLists), other] };
  });
}

function paramSchema({ type, min, max, options, description, default: usual }: Param): Schema {
  const entry: Schema = {
    type: type === "vector" ? "number" : type === "list" || type === "asset" ? "string" : type,
    minimum: min,
    maximum: max,
    // An asset's options are ids, where a work area has paths.
    enum: type === "asset" ? undefined : (options as Schema["enum"]),
  };
  const length = type === "vector" && Array.isArray(usual) ? usual.length : undefined;
  const list: Schema = { type: "array", items: entry, minItems: length, maxItems: length };
  return { ...(type === "vector" || type === "list" ? list : entry), description, default: usual };
}

export function shotFileSchema(rig: string, params: Record<string, Param>): Schema {
  const schema = toSchema(shotSchema);
  const required = Object.keys(params).filter((name) => params[name].default === undefined);
  const use: Schema = {
    ...schema.properties.rig,
    properties: {
      ...schema.properties.rig.properties,
      name: { const: rig },
      params: { type: "object", properties: mapValues(params, paramSchema), required, additionalProperties: false },
    },
    required: required.length > 0 ? ["name", "params"] : ["name"],
  };
  return withSharedParts({
    ...schema,
    properties: { ...schema.properties, ...sharedFields({ type: "null" }, false), rig: use },
    required: schema.required?.filter((field) => !TEMPLATE_FIELDS.includes(field)),
  });
}

export function rigFileSchema(): Schema {
  const schema = toSchema(rigSchema);
  const param: Schema = {
    type: "object",
    properties: { $param: { type: "string" } },
    required: ["$param"],
    additionalProperties: false,
  };
  const properties = sharedFields({ $ref: "#/definitions/param" }, true);
  return withSharedParts({
    ...schema,
    properties: { ...schema.properties, template: { ...schema.properties.template, properties } },
    definitions: { param },
  });
}
