import { decodeText } from "@crowdfarm/common";
import { type Vec3, vec3At } from "@crowdfarm/geometry";
import type { AssetFiles } from "./asset-files.ts";
import { fileFault, lineFault } from "./faults.ts";
import { mainBytes } from "./formats.ts";
import { numbersIn, statementsOf } from "./statements.ts";

/** A line of a Nuke .chan file. Angles are in degrees. */
export interface ChanKey {
  frame: number;
  position: Vec3;
  rotation: Vec3;
  verticalFov?: number;
}

const LAYOUT = "frame tx ty tz rx ry rz, and perhaps the vertical field of view";

/** At least one key, in ascending frames. Either all have a field of view, or none has. */
export function readChan(files: AssetFiles): ChanKey[] {
  const file = files.main;
  const keys: ChanKey[] = [];
  for (const { line, words } of statementsOf(decodeText(mainBytes(files)))) {
    if (words[0].startsWith("//")) continue;
    const fault = (cause: string) => lineFault(file, line, cause);
    if (words.length < 7 || words.length > 8) throw fault(`it has ${words.length} columns. Write ${LAYOUT}.`);
    const values = numbersIn(file, line, words, 7);
    const [frame] = values;
    const verticalFov = values.at(7);
    const last = keys.at(-1);
    if (last && frame <= last.frame) throw fault(`frame ${frame} follows frame ${last.frame}. Frames must ascend.`);
    if (last && (last.verticalFov === undefined) !== (verticalFov === undefined)) {
      throw fault(`it has ${words.length} columns, unlike the lines before it. Give all a field of view, or none.`);
    }
    if (verticalFov !== undefined && (verticalFov <= 0 || verticalFov >= 180)) {
      throw fault(
        `the eighth column is the vertical field of view, and ${verticalFov} is not between 0 and 180 degrees.`,
      );
    }
    keys.push({ frame, position: vec3At(values, 1), rotation: vec3At(values, 4), verticalFov });
  }
  if (keys.length === 0) throw fileFault(file, `it has no keys. Write a line for each: ${LAYOUT}.`);
  return keys;
}
