import { LIMITS, limitFigure } from "@crowdfarm/common";
import { onTestFinished } from "vitest";

export const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** What a refusal must say. */
export const naming = (limit) => `the limit of ${limitFigure(limit)}`;

/** For the limits that take seconds to reach. */
export function lower(limit, value) {
  const before = LIMITS[limit];
  LIMITS[limit] = value;
  onTestFinished(() => {
    LIMITS[limit] = before;
  });
}
