import fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../../../tests/support/mutations.ts";
import { canonicalJson } from "./json.ts";
import { decodeText, matchesPattern, suggest } from "./text.ts";

it("decodes UTF-8 and both UTF-16s, without the mark", () => {
  const utf16 = () => Buffer.from("\ufeffé1", "utf16le");
  expect([Buffer.from("\ufeffé1"), utf16(), utf16().swap16()].map(decodeText)).toEqual(["é1", "é1", "é1"]);
});

it("suggests the nearest name, or else lists the choices", () => {
  expect(suggest("Cheers", ["Idle", "Cheer"])).toBe('Did you mean "Cheer"?');
  expect(suggest("walk", ["Idle", "Walking_A"])).toBe('Did you mean "Walking_A"?');
  expect(suggest("swim", ["Idle", "Cheer"])).toBe('Choose from "Idle", "Cheer".');
});

it("matches only * as a wildcard", () => {
  const matching = (pattern) => ["Round_Shield", "a.b", "aba", "a"].filter((name) => matchesPattern(name, pattern));
  expect(["*_Shield", "a.b", "a*a", "*", "?"].map(matching).map(({ length }) => length)).toEqual([1, 1, 1, 4, 0]);
});

it("matches as a regular expression would", () => {
  const of = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  const property = fc.property(of("a", "b"), of("a", "b", "*"), (name, pattern) => {
    expect(matchesPattern(name, pattern)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name));
  });
  fc.assert(property, seeded(300));
});

it("writes equal values as equal JSON", () => {
  expect(canonicalJson({ b: [{ d: 1, c: undefined }], a: -0 })).toBe('{"a":0,"b":[{"d":1}]}');
});
