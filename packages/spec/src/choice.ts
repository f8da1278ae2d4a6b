import { compareText } from "@crowdfarm/common";
import { z } from "zod";

/** A list of names that are equally likely, or names with weights. A mapping has no order, so it is sorted. */
export function choiceOf(name: z.ZodType<string>) {
  const list = z
    .array(name)
    .min(1)
    .refine(
      (names) => new Set(names).size === names.length,
      "names one twice. To favour it, use weights: { a: 2, b: 1 }",
    )
    .transform((names) => names.map((name) => ({ name, weight: 1 })));
  const weights = z
    .record(name, z.number().min(0).max(1e9))
    .refine((weights) => Object.values(weights).some((weight) => weight > 0), "needs a weight above 0")
    .transform((weights) =>
      Object.entries(weights)
        .map(([name, weight]) => ({ name, weight }))
        .sort((a, b) => compareText(a.name, b.name)),
    );
  return z.union([list, weights], {
    error: (issue) => (issue.input === undefined ? undefined : "must be a list of names, or names with weights"),
  });
}
