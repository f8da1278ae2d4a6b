import { frameRuns } from "@crowdfarm/spec";
import { cameraPath, RENDER_SETTINGS_PATH } from "@crowdfarm/usd/paths";
import type { RenderParams } from "./plan.ts";

export interface Renderer {
  /** A program and its arguments, with placeholders. */
  command: string[];
  /** Whether it needs an X display. */
  display?: boolean;
  env?: Record<string, string>;
}

export const BUILT_IN_RENDERERS = {
  usdrecord: {
    command: "usdrecord --camera {camera} --frames={frames} --imageWidth {squareWidth} {scene} {output}.####.png".split(
      " ",
    ),
    display: true,
  },
  husk: {
    command:
      "husk --settings {settings} --camera {camera} --frame {frame} --frame-count 1 -o {output}.$F4.exr {scene}".split(
        " ",
      ),
  },
} satisfies Record<string, Renderer>;

export const PLACEHOLDERS = [
  "scene",
  "output",
  "frame",
  "frames",
  "camera",
  "settings",
  "width",
  "height",
  "squareWidth",
] as const;

export type Values = Record<(typeof PLACEHOLDERS)[number], string>;

/** A name in braces, or a doubled brace, which stands for one. */
const PLACEHOLDER = /\{\{|\}\}|\{(\w+)\}/g;

export function placeholdersIn(command: readonly string[]): string[] {
  return command.flatMap((argument) => [...argument.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []));
}

/** In one pass, so that what a value holds is never read as a placeholder. */
export function fillCommand(command: readonly string[], values: Values): string[] {
  return command.map((argument) =>
    argument.replace(PLACEHOLDER, (match, name?: keyof Values) => (name ? values[name] : match[0])),
  );
}

export function shotValues({
  resolution: [width, height],
  pixelAspect,
  camera = cameraPath(),
}: Pick<RenderParams, "resolution" | "pixelAspect" | "camera">) {
  return {
    camera,
    settings: RENDER_SETTINGS_PATH,
    width: `${width}`,
    height: `${height}`,
    // For a renderer that draws only square pixels: the width of the unsqueezed picture.
    squareWidth: `${Math.round(width * Math.max(1, pixelAspect))}`,
  };
}

/** `frames` is written as OpenUSD's tools read it: `1:9x2,12`. */
export function frameValues(frames: readonly number[]) {
  const ranges = frameRuns(frames).map(({ first, last, step }) =>
    first === last ? `${first}` : `${first}:${last}${step === 1 ? "" : `x${step}`}`,
  );
  return { frame: `${frames[0]}`, frames: ranges.join(",") };
}
