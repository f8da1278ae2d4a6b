import { InputError, LIMITS, quote, suggest, theLimit } from "@crowdfarm/common";
import { HUMAN, type ModelSummary, type MotionSummary } from "@crowdfarm/importers/summary";
import { humanoidOf, type JointMap, sharesJoints } from "@crowdfarm/motion/humanoid";
import type { WrittenCharacter } from "./character.ts";
import type { Checker } from "./checker.ts";
import { type ClipEntry, isMade, keptSeconds, sourceClip } from "./clips.ts";
import { fieldName } from "./faults.ts";

/** That each of a character's `clips` exists, is long enough for its trim, and can be put on the character. */
export function checkClips(
  checker: Checker,
  character: string,
  own: ModelSummary,
  { clips = {}, map }: Partial<Pick<WrittenCharacter, "clips" | "map">>,
): void {
  let mustBeHumanoid = map !== undefined;
  for (const [alias, entry] of Object.entries(clips)) {
    const list = ["characters", character, "clips"];
    const file = checkClipEntry(checker, list, alias, entry, own);
    const misfit = file && cacheFault(own, file, entry);
    if (misfit) checker.fault(fieldName(...list, alias, misfit.field), misfit.message);
    if (misfit || own.format === "obj") continue;
    if (!file || entry.asset === undefined || mayCopy(file, own, entry)) continue;
    checkHumanoid(checker, fieldName(...list, alias, "map"), file, entry.map);
    mustBeHumanoid = true;
  }
  if (mustBeHumanoid) checkHumanoid(checker, fieldName("characters", character, "map"), own, map);
}

/** Baked meshes have no joints to exchange or to retarget. */
export function cacheFault(own: ModelSummary, file: ModelSummary | MotionSummary, { mirror }: ClipEntry) {
  const isSequence = file.kind === "model" && file.format === "obj";
  if (isSequence !== (own.format === "obj")) {
    const message = `an OBJ character takes OBJ sequences as clips, and no other does: ${quote(file.file)} cannot play on ${quote(own.file)}`;
    return { field: "asset", message };
  }
  return mirror && own.joints.length === 0
    ? { field: "mirror", message: "baked meshes are mirrored as a whole. Add a second character with `mirror: true`" }
    : undefined;
}

/** One entry of the `clips` at the path `list`. Returns the file that it comes from: its asset, or else `own`. */
export function checkClipEntry(checker: Checker, list: string[], alias: string, entry: ClipEntry, own?: ModelSummary) {
  const field = (...path: string[]) => fieldName(...list, alias, ...path);
  if (entry.map && entry.asset === undefined) {
    checker.fault(
      field("map"),
      "this maps the joints of a clip's asset. For the character's own, put it beside `clips`",
    );
  }
  const file = entry.asset === undefined ? own : checker.asset(field("asset"), entry.asset, "motion", "model");
  const fault = file && sourceFault(file, alias, entry);
  if (fault) checker.fault(field(...fault.path), fault.message);
  return file;
}

/** Why a file cannot give an entry its clip, and which of the entry's fields is to blame. */
export function sourceFault(file: ModelSummary | MotionSummary, alias: string, entry: ClipEntry) {
  const name = sourceClip(file, alias, entry);
  const clip = file.clips.find((one) => one.name === name);
  if (!clip) {
    const wanted = entry.name ?? alias;
    const advice = suggest(
      wanted,
      file.clips.map((one) => one.name),
    );
    return { path: [], message: `${quote(file.file)} has no clip ${quote(wanted)}. ${advice}` };
  }
  if (isMade(entry) && keptSeconds(clip.duration, entry) > LIMITS.clipSeconds) {
    return { path: ["trim"], message: `the clip is over ${theLimit("clipSeconds", "seconds")}. Trim it` };
  }
  if (!entry.trim || entry.trim[0] <= clip.duration) return undefined;
  return {
    path: ["trim"],
    message: `starts after the clip ends at ${clip.duration.toFixed(2)} s. Give seconds, not frames`,
  };
}

/** Whether the clip may go onto the character joint for joint, for which neither need be a humanoid. */
function mayCopy(file: ModelSummary | MotionSummary, own: ModelSummary, { map }: ClipEntry): boolean {
  return file.kind === "model" && own.file !== HUMAN && !map && sharesJoints(file.joints, own.joints);
}

function checkHumanoid(checker: Checker, field: string, summary: ModelSummary | MotionSummary, map?: JointMap): void {
  const reason = whyNotHumanoid(summary, map);
  if (reason) checker.fault(field, reason);
}

/** A summary without `parents` does not tell. Preparing the character then makes the same check. */
export function whyNotHumanoid({ file, joints, parents }: ModelSummary | MotionSummary, map?: JointMap) {
  if (!parents || joints.length === 0) return undefined;
  try {
    return void humanoidOf({ joints, parents }, map);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `${quote(file)}: ${error.message}`;
  }
}
