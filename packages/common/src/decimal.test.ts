import fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../../../tests/support/mutations.ts";
import { decimalMarkOf, readDecimal, separatorAdvice } from "./decimal.ts";

it("reads a column as any locale writes it, or says why not, and never reads another number", () => {
  const column = fc.array(
    fc.integer({ min: -2e9, max: 2e9 }).chain((whole) => fc.constantFrom(whole / 1000, whole % 9999)),
    { minLength: 1 },
  );
  const locale = fc.constantFrom("en", "de", "fr", "sv", "de-CH");
  const property = fc.property(column, locale, fc.boolean(), (values, name, useGrouping) => {
    const cells = values.map((value) => (value + 0).toLocaleString(name, { useGrouping }));
    const mark = decimalMarkOf([cells], undefined);
    cells.forEach((cell, i) => {
      if (separatorAdvice(cell, mark) === undefined) expect(readDecimal(cell, mark)).toBe(values[i] + 0);
      else expect(readDecimal(cell, mark)).toBeNaN();
    });
  });
  fc.assert(property, seeded(100));
});
