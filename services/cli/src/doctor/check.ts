export interface Check {
  name: string;
  /** Throws for a failure. `warning` is the way out of something that works, but badly. */
  run(): Promise<{ detail: string; warning?: string }>;
  /** The way out of a failure, which may depend on its message. */
  fix: string | ((failure: string) => string);
}

export interface Finding {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  fix: string | null;
}

/** The advice of the first pattern that a failure matches, or else `otherwise`. */
export function fixBy(cases: [RegExp, string][], otherwise: string): Check["fix"] {
  return (failure) => cases.find(([pattern]) => pattern.test(failure))?.[1] ?? otherwise;
}
