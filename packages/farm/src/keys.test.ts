import { createHash } from "node:crypto";
import { InputError } from "@crowdfarm/common";
import { expect, it } from "vitest";
import { keyGraph } from "./keys.ts";

const job = (name, rest) => ({ name, stage: "s", version: "1", params: name, inputs: {}, memoryMb: 1, ...rest });
const last = { params: { a: 1, b: [2] }, inputs: { left: "x", right: "y" } };
const keyOf = (changes, show = "demo", x = job("x")) =>
  keyGraph(show, [x, job("y"), job("z", { ...last, ...changes })])[2].id;

it("hashes a fixed text, so that keys outlive a release", () => {
  const [{ id }] = keyGraph("demo", [job("x", { params: { b: 1, a: 2 } })]);
  expect(id).toBe(createHash("sha256").update('["demo","s","1",{"a":2,"b":1},{}]').digest("hex"));
});

it("ignores names, needs and the order of keys", () => {
  const same = { name: "other", memoryMb: 9, tag: "gpu", params: { b: [2], a: 1 }, inputs: { right: "y", left: "x" } };
  expect(keyOf(same)).toBe(keyOf({}));
});

it("changes with the show, stage, version, salt, parameters, roles and anything upstream", () => {
  const keys = [
    keyOf({}),
    keyOf({}, "other show"),
    keyOf({ stage: "t" }),
    keyOf({ version: "2" }),
    keyOf({ salt: "again" }),
    keyOf({ params: { a: "1", b: [2] } }),
    keyOf({ inputs: { left: "y", right: "x" } }),
    keyOf({}, "demo", job("x", { version: "2" })),
  ];
  expect(new Set(keys).size).toBe(keys.length);
});

it("refuses a graph that is not one", () => {
  expect(() => keyGraph("demo", [job("x"), job("x")])).toThrow('two jobs named "x"');
  expect(() => keyGraph("demo", [job("x", { inputs: { own: "x" } })])).toThrow("does not come before it");
  expect(() => keyGraph("demo", [job("x\0")])).toThrow(InputError);
  expect(() => keyGraph("demo", [job("x\ud800")])).toThrow(InputError);
});
