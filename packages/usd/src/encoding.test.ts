import { expect, it } from "vitest";
import { compressedIntegers, halfBits } from "./crate-bytes.ts";
import { CrateStore } from "./crate-store.ts";
import { pickedSamples, withoutRepeats } from "./layer.ts";
import { folderName, identifier, uniqueIdentifiers } from "./names.ts";

// OpenUSD judges whole files in tests/crowd.

it.each([
  [0, 0x0000],
  [1, 0x3c00],
  [-2, 0xc000],
  [1 / 3, 0x3555],
  [0.99999, 0x3c00],
  [2 ** -24, 0x0001],
  [2 ** -14, 0x0400],
  [1e9, 0x7bff],
])("writes %d in half precision", (value, bits) => {
  expect(halfBits(value)).toBe(bits);
});

it("drops only the samples that interpolation gives back", () => {
  const times = (values) => withoutRepeats(values.map((value, time) => [time, [value]])).map(([time]) => time);
  expect(times([5, 5, 5])).toEqual([0, 2]);
  expect(times([5, 5, 5, 6, 7, 7, 7])).toEqual([0, 2, 3, 4, 6]);
});

it("picks floats out of samples, and drops the repeats among those", () => {
  const samples = [5, 5, 5, 6].map((value, time) => [time, Float32Array.of(time, value)]);
  expect(pickedSamples(samples, [1]).map(([time, [value]]) => [time, value])).toEqual([
    [0, 5],
    [2, 5],
    [3, 6],
  ]);
});

it("codes each difference in the fewest bytes that hold it", () => {
  const differences = [127, 1, 1, 1, 1, -129, 1, 40_000];
  const values = differences.map((_, i) => differences.slice(0, i + 1).reduce((a, b) => a + b));
  const [common, widths, rest] = [
    [1, 0, 0, 0],
    [0b00000001, 0b11001000],
    [127, 0x7f, 0xff, 0x40, 0x9c, 0, 0],
  ];
  expect([...compressedIntegers(values).subarray(10)]).toEqual([...common, ...widths, ...rest]);
});

it("stores equal values once, and tells them apart by their heads too", () => {
  const store = new CrateStore(8);
  const places = [[3], [3], [1]].map((head) => store.add(head, Int32Array.of(7, 8, 9)));
  expect(places).toEqual([8, 8, 32]);
  const file = new Int32Array(store.end / 4);
  store.copyInto(file.buffer);
  expect([...file]).toEqual([0, 0, 3, 0, 7, 8, 9, 0, 1, 0, 7, 8, 9, 0]);
});

it("keeps plain names, and keeps all others apart", () => {
  const names = ["fans", "Fans", "a b", "a/b", "a_b", "é", "e", "0010", "_0010", "群衆", "観客", "con"];
  expect(new Set(names.map((name) => identifier(name))).size).toBe(names.length);
  expect(new Set(names.map(folderName)).size).toBe(names.length);
  expect([identifier("Fans"), folderName("fans")]).toEqual(["Fans", "fans"]);
  for (const name of names)
    expect(`${identifier(name)} ${folderName(name)}`).toMatch(/^[A-Za-z_]\w* (?!con$)[a-z_][a-z\d_-]*$/);
});

it("numbers joints whose names would meet", () => {
  expect(uniqueIdentifiers(["hand.l", "hand:l", "1st", "", "hand_l_2"])).toEqual([
    "hand_l",
    "hand_l_2",
    "_1st",
    "_",
    "hand_l_2_2",
  ]);
});
