import sharp from "sharp";
import { expect } from "vitest";

/** An asset whose first file is the main one. */
export function asset(contents) {
  const files = new Map(Object.entries(contents).map(([name, content]) => [name, Buffer.from(content)]));
  return { main: Object.keys(contents)[0], files };
}

export { sharedAsset } from "../../../../tests/support/shared-asset.ts";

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
