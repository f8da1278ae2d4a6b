import fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../../../tests/support/mutations.ts";
import { readParam, splitValues } from "./param-text.ts";

it.each([
  ["integer", "0100", 100],
  ["integer", "100.0", 100],
  ["integer", "1.000", "1.000"],
  ["number", "-1.5e2", -150],
  ["number", "1,5", 1.5],
  ["number", "1,500", "1,500"],
  ["vector", "0,5 2 3", [0.5, 2, 3]],
  ["boolean", "FALSE", false],
  ["string", "0010", "0010"],
  ["string", "#ff8800", "#ff8800"],
  ["vector", "[1, 2, 3]", [1, 2, 3]],
  ["vector", "1 2 3", [1, 2, 3]],
  ["list", "Walk A, idle", ["Walk A", "idle"]],
  ["list", "[]", []],
])("reads the %s %j", (type, text, value) => {
  expect(readParam(text, { it: { type } }, "it")).toEqual(value);
});

it("splits a wedge's values outside brackets and quotes", () => {
  expect(splitValues('[1,2], [3,4],"a,b",c')).toEqual(["[1,2]", "[3,4]", "a,b", "c"]);
});

it("reads back any vector, however it is written", () => {
  const vector = fc.array(
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    { minLength: 1, maxLength: 4 },
  );
  const property = fc.property(vector, (values) => {
    for (const text of [JSON.stringify(values), values.join(", "), values.join(" ")])
      expect(readParam(text, { it: { type: "vector" } }, "it")).toEqual(values);
  });
  fc.assert(property, seeded(100));
});
