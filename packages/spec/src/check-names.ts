import { matchesPattern, quote, suggest } from "@crowdfarm/common";
import type { ModelSummary } from "@crowdfarm/importers/summary";
import type { Checker } from "./checker.ts";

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
