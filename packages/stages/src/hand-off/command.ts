import { InputError, quote } from "@crowdfarm/common";
import type { Manifest } from "@crowdfarm/spec";
import type { HandOff } from "@crowdfarm/spec/api";
import { BUILT_IN_RENDERERS, fillCommand, shotValues } from "../render/command.ts";
import { usdrecordPrefix } from "../unroll/hydra.ts";

/** What each renderer reads as a frame number or an expression in the path that it writes to. */
const SIGNS: Record<HandOff["renderer"], RegExp> = { usdrecord: /[#{}]/, husk: /[$`<%]/ };

const WINDOWS_PATH = /^([a-z]:|\\\\)/i;

/** With forward slashes, which Windows takes too, and none at the end. */
function tidy(path: string): string {
  return (WINDOWS_PATH.test(path) ? path.replaceAll("\\", "/") : path).replace(/\/+$/, "");
}

/** The folder as the other farm's machines see it. */
export function mappedFolder({ folder, map, renderer }: HandOff): string {
  const given = tidy(folder);
  const [rule] = map
    .map((text) => ({ from: tidy(text.slice(0, text.indexOf("="))), to: tidy(text.slice(text.indexOf("=") + 1)) }))
    .filter(({ from }) => `${given}/`.startsWith(`${from}/`))
    .sort((a, b) => b.from.length - a.from.length);
  const mapped = rule ? rule.to + given.slice(rule.from.length) : given;
  if (!/^([a-z]:)?\//i.test(`${mapped}/`)) {
    throw new InputError(
      `The folder ${quote(mapped)} is relative. Give its whole path, as the farm's machines see it.`,
    );
  }
  const sign = SIGNS[renderer].exec(mapped)?.[0];
  if (sign)
    throw new InputError(`${renderer} would misread the ${quote(sign)} in ${quote(mapped)}. Use another folder.`);
  return mapped;
}

/** Renders one frame. `folder` and `frame` are spelled as the other farm spells them. */
export function frameCommand(manifest: Manifest, renderer: HandOff["renderer"], folder: string, frame: string) {
  const paths = { scene: `${folder}/${manifest.scene}`, output: `${folder}/render` };
  const values = { ...shotValues(manifest), ...paths, frame, frames: frame };
  const prefix = renderer === "usdrecord" ? usdrecordPrefix(manifest.layers) : [];
  return [...prefix, ...fillCommand(BUILT_IN_RENDERERS[renderer].command, values)];
}
