import { isRecord, LIMITS, quote, suggest, theLimit } from "@crowdfarm/common";
import { z } from "zod";
import { type Fault, fieldName, parseWithFaults, SpecError } from "../faults.ts";

const MOST_ENTRIES = 1000;

const text = z.union([z.string().max(1000), z.number().transform(String)], { error: "must be text" });

export const paramNameSchema = z
  .string()
  .regex(/^[\p{L}][\p{L}\d_-]{0,63}$/u, "must be a letter, then up to 63 letters, digits, - or _");

const declaration = z.strictObject({
  type: z.enum(["integer", "number", "boolean", "string", "vector", "list", "asset"]),
  default: z.unknown().optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  options: z.array(z.unknown()).min(1).max(MOST_ENTRIES).optional(),
  description: z.string().max(2000).optional(),
});

export type Param = z.infer<typeof declaration>;

/** `min` and `max` bound a number or each of a vector's, and `options` a value or each of a list's. */
export const paramSchema = declaration.superRefine((param, context) => {
  const fault = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
  const { type, min, max, options } = param;
  for (const bound of ["min", "max"] as const) {
    if (param[bound] !== undefined && !["integer", "number", "vector"].includes(type))
      fault([bound], `does not go with a ${type}`);
  }
  if (min !== undefined && max !== undefined && min > max) fault(["max"], `must be at least min, which is ${min}`);
  if (options && (type === "vector" || type === "boolean")) return fault(["options"], `does not go with a ${type}`);
  for (const [i, option] of options?.entries() ?? []) {
    for (const { message } of parseWithFaults(entrySchema({ type, min, max }), option).faults)
      fault(["options", i], message);
  }
  if (param.default === undefined) return;
  for (const { message } of parseWithFaults(valueSchema(param), param.default).faults) fault(["default"], message);
});

/** Of a plain value, or of one entry of a vector or a list. */
function entrySchema({ type, min, max, options }: Param): z.ZodType {
  if (type === "boolean") return z.boolean();
  let schema: z.ZodType = text;
  if (type === "integer" || type === "number" || type === "vector") {
    const number = type === "integer" ? z.int() : z.number();
    const bounded = min === undefined ? number : number.min(min);
    schema = max === undefined ? bounded : bounded.max(max);
  }
  const allowed = options?.map((option) => schema.safeParse(option).data);
  return allowed ? schema.pipe(z.literal(allowed as (string | number)[])) : schema;
}

/** A vector is as long as its default. */
function valueSchema(param: Param): z.ZodType {
  const entry = entrySchema(param);
  if (param.type !== "vector" && param.type !== "list") return entry;
  const list = z.array(entry).max(MOST_ENTRIES);
  const length = param.type === "vector" && Array.isArray(param.default) ? param.default.length : undefined;
  return length === undefined ? list : list.refine((given) => given.length === length, `must have ${length} numbers`);
}

/** Every parameter's value. One with a fault has its default, if it has one. */
export function resolveParams(params: Record<string, Param>, given: Record<string, unknown>, rig: string) {
  const field = (name: string) => fieldName("rig", "params", name);
  const faults: Fault[] = Object.keys(given)
    .filter((name) => !Object.hasOwn(params, name))
    .map((name) => ({
      field: field(name),
      message: `${rig} has no parameter ${quote(name)}. ${suggest(name, Object.keys(params))}`,
    }));
  const values: Record<string, unknown> = {};
  for (const [name, param] of Object.entries(params)) {
    const schema = valueSchema(param);
    const value = Object.hasOwn(given, name) ? given[name] : param.default;
    const parsed = parseWithFaults(schema, value);
    const about = value === undefined && param.description ? `: ${param.description}` : "";
    faults.push(
      ...parsed.faults.map(({ field: entry, message }) => ({ field: field(name) + entry, message: message + about })),
    );
    values[name] = parsed.data ?? schema.safeParse(param.default).data;
  }
  return { values, faults };
}

/** A copy of a template, with what `fill` gives in place of each `{ $param: name }`. Nothing is evaluated. */
export function fillParams(
  template: unknown,
  fill: (use: Record<string, unknown>, path: PropertyKey[]) => unknown,
): unknown {
  let addedBytes = 0;
  function copy(value: unknown, path: PropertyKey[]): unknown {
    if (Array.isArray(value)) return value.map((entry, i) => copy(entry, [...path, i]));
    if (!isRecord(value)) return value;
    if (!Object.hasOwn(value, "$param")) {
      return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, copy(entry, [...path, key])]));
    }
    const filled = structuredClone(fill(value, path));
    addedBytes += JSON.stringify(filled ?? null).length;
    if (addedBytes <= LIMITS.specBytes) return filled;
    throw new SpecError([{ field: "rig.params", message: `filled in, they are over ${theLimit("specBytes")}` }]);
  }
  return copy(template, []);
}
