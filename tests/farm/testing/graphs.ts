import { randomUUID } from "node:crypto";

/** Shows share nothing, so a new one is a clean slate. */
export function newShow() {
  return `show ${randomUUID()}`;
}

/** A job whose inputs have their names for roles. */
export function job(name, inputs = [], rest = {}) {
  const roles = Object.fromEntries(inputs.map((input) => [input, input]));
  return { name, stage: "join", version: "1", params: { text: name }, inputs: roles, memoryMb: 10, ...rest };
}

export const DIAMOND = [job("a"), job("b", ["a"]), job("c", ["a"]), job("d", ["b", "c"])];
