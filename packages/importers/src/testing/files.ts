import { readFile } from "node:fs/promises";
import path from "node:path";
import sharp from "sharp";
import { expect } from "vitest";
import { shared } from "../../../../tests/support/needs.ts";
import { collectAsset } from "../collect.ts";

/** An asset whose first file is the main one. */
export function asset(contents) {
  const files = new Map(Object.entries(contents).map(([name, content]) => [name, Buffer.from(content)]));
  return { main: Object.keys(contents)[0], files };
}

export function sharedAsset(file) {
  const folder = path.dirname(shared(`assets/${file}`));
  return collectAsset(path.basename(file), (name) => readFile(path.join(folder, name)).catch(() => undefined));
}

export function image(format, alpha = 1) {
  const background = { r: 200, g: 40, b: 40, alpha };
  return sharp({ create: { width: 64, height: 64, channels: 4, background } })
    .toFormat(format)
    .toBuffer();
}

export function noWarning(line) {
  throw new Error(`Unexpected warning: ${line}`);
}

/** What `rejects.toMatchObject` needs to tell an InputError by its message. */
export function fault(pattern) {
  return { name: "InputError", message: expect.stringMatching(pattern) };
}
