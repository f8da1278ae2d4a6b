import { InputError, isRecord, quote, readDecimal, separatorAdvice, suggest } from "@crowdfarm/common";
import { z } from "zod";

export interface Fault {
  /** Such as `layers[0].clips[1]`. Empty for the spec as a whole. */
  field: string;
  message: string;
}

export function faultText({ field, message }: Fault): string {
  return field ? `${field}: ${message}` : message;
}

export const NOT_A_SPEC: Fault = { field: "", message: "a spec is a mapping of fields, such as show, shot and frames" };

export class SpecError extends InputError {
  readonly faults: Fault[];

  constructor(faults: Fault[]) {
    super(faults.map(faultText).join("\n"));
    this.faults = faults;
  }
}

export function fieldName(...path: PropertyKey[]): string {
  const steps = path.map((key) => {
    if (typeof key === "number") return `[${key}]`;
    return /^[\p{L}_][\p{L}\d_-]*$/u.test(String(key)) ? `.${String(key)}` : `[${quote(String(key))}]`;
  });
  return steps.join("").replace(/^\./, "");
}

/** Parses a value, and words what is wrong with it for the person who wrote it. */
export function parseWithFaults<T>(schema: z.ZodType<T>, value: unknown): { data?: T; faults: Fault[] } {
  const result = schema.safeParse(value, { error: wordIssue, reportInput: true });
  return { data: result.data, faults: result.error?.issues.flatMap((issue) => faultsOf(issue, [])) ?? [] };
}

function faultsOf(issue: z.core.$ZodIssue, parent: PropertyKey[]): Fault[] {
  const path = [...parent, ...issue.path];
  // A schema's own message says what a value must be, which is no help where there is none.
  if (issue.input === undefined && FORM_CODES.includes(issue.code))
    return [{ field: fieldName(...path), message: "is required" }];
  if (issue.code === "unrecognized_keys") {
    return issue.message.split("\n").map((message, i) => ({ field: fieldName(...path, issue.keys[i]), message }));
  }
  if (issue.code === "invalid_key") return issue.issues.flatMap((inner) => faultsOf(inner, path));
  if (issue.code === "invalid_union") {
    // Where the value has the form of just one choice, that choice's faults say more than "none fits".
    const meant = issue.errors.filter((issues) => !issues.some(isWrongForm));
    if (meant.length === 1) return meant[0].flatMap((inner) => faultsOf(inner, path));
  }
  return [{ field: fieldName(...path), message: issue.message }];
}

const FORM_CODES = ["invalid_type", "invalid_value", "invalid_union"];

function isWrongForm(issue: z.core.$ZodIssue): boolean {
  if (issue.path.length > 0 || !FORM_CODES.includes(issue.code)) return false;
  return issue.code !== "invalid_union" || issue.errors.every((issues) => issues.some(isWrongForm));
}

const TYPE_WORDS: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "a mapping of fields",
  record: "a mapping",
  string: "text",
  tuple: "a list",
};

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys": {
      // One line a key, for `faultsOf` to deal out.
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return issue.keys.map((key) => `there is no field ${quote(key)}. ${suggest(key, known)}`).join("\n");
    }
    case "invalid_type":
      return `must be ${TYPE_WORDS[issue.expected] ?? issue.expected}, not ${describe(issue.input)}${adviceOn(issue)}`;
    case "invalid_value":
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(" or ")}, not ${describe(issue.input)}`;
    case "too_small":
      return wordLimit(issue.inclusive === false ? "more than" : "at least", issue.minimum, issue);
    case "too_big":
      return wordLimit(issue.inclusive === false ? "less than" : "at most", issue.maximum, issue);
    default:
      return undefined;
  }
}

/** For text that was meant as a number. */
function adviceOn({ expected, input }: { expected: string; input?: unknown }): string {
  if (expected !== "number" || typeof input !== "string") return "";
  if (!Number.isNaN(readDecimal(input, "."))) return ". Leave out the quotes";
  const advice = separatorAdvice(input, ".");
  return advice ? `. ${advice}` : "";
}

function wordLimit(relation: string, limit: number | bigint, { origin, input }: { origin: string; input: unknown }) {
  if (origin === "array") return `must have ${relation} ${limit} ${limit === 1 ? "entry" : "entries"}`;
  if (origin === "string") return `must have ${relation} ${limit} ${limit === 1 ? "character" : "characters"}`;
  return `must be ${relation} ${limit}, not ${describe(input)}`;
}

function describe(value: unknown): string {
  if (value === null) return "empty";
  if (Array.isArray(value)) return "a list";
  if (isRecord(value)) return "a mapping";
  return typeof value === "string" ? quote(value.slice(0, 60)) : String(value);
}
