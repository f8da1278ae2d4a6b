import { matchesPattern, quote, suggest } from "@crowdfarm/common";
import type { ModelSummary } from "@crowdfarm/importers/summary";
import { nameSchema } from "@crowdfarm/solvers/plan";
import { type Checker, entries } from "./checker.ts";
import { fieldName } from "./faults.ts";

/** The names in a list of `things`, none of which may come twice. */
export function namesOf(checker: Checker, path: PropertyKey[], list: unknown, things: string): string[] {
  const names = new Set<string>();
  entries(list).forEach((entry, i) => {
    const { data: name } = nameSchema.safeParse(entry.name);
    if (name === undefined) return;
    if (names.has(name)) checker.fault(fieldName(...path, i, "name"), `${quote(name)} names two ${things}`);
    names.add(name);
  });
  return [...names];
}

/** Returns whether the spec has a `thing` of that name. */
export function checkKnown(checker: Checker, field: string, thing: string, name: string, known: string[]): boolean {
  if (!known.includes(name)) checker.fault(field, `there is no ${thing} ${quote(name)}. ${suggest(name, known)}`);
  return known.includes(name);
}

export function checkName(
  checker: Checker,
  field: string,
  file: { file: string },
  kind: string,
  name: string,
  known: string[],
) {
  if (known.includes(name)) return;
  checker.fault(field, `${quote(file.file)} has no ${kind} ${quote(name)}. ${suggest(name, known)}`);
}

/** `fieldOf` names the field of the pattern at an index. */
export function checkPatterns(
  checker: Checker,
  fieldOf: (index: number) => string,
  file: ModelSummary,
  kind: string,
  patterns: string[] | undefined,
  known: string[],
): void {
  for (const [i, pattern] of patterns?.entries() ?? []) {
    if (known.some((name) => matchesPattern(name, pattern))) continue;
    checkName(checker, fieldOf(i), file, kind, pattern, [...new Set(known)]);
  }
}
