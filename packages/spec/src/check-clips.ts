import { InputError, quote } from "@crowdfarm/common";
import type { ModelSummary, MotionSummary } from "@crowdfarm/importers/summary";
import { humanoidOf, type JointMap, sharesJoints } from "@crowdfarm/motion/humanoid";
import type { WrittenCharacter } from "./character.ts";
import { checkName } from "./check-names.ts";
import type { Checker } from "./checker.ts";
import { sourceClip } from "./clips.ts";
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
    const field = (...path: string[]) => fieldName("characters", character, "clips", alias, ...path);
    if (entry.map && entry.asset === undefined) {
      checker.fault(
        field("map"),
        "this maps the joints of a clip's asset. For the character's own, put it beside `clips`",
      );
    }
    const file = entry.asset === undefined ? own : checker.asset(field("asset"), entry.asset, "motion", "model");
    if (!file) continue;
    const name = sourceClip(file, alias, entry);
    const clip = file.clips.find((one) => one.name === name);
    if (!clip) {
      checkName(
        checker,
        field(),
        file,
        "clip",
        entry.name ?? alias,
        file.clips.map((one) => one.name),
      );
    } else if (entry.trim && entry.trim[0] > clip.duration) {
      checker.fault(
        field("trim"),
        `starts after the clip ends at ${clip.duration.toFixed(2)} s. Give seconds, not frames`,
      );
    }
    if (entry.asset === undefined || sharesJoints(file.joints, own.joints)) continue;
    checkHumanoid(checker, field("map"), file, entry.map);
    mustBeHumanoid = true;
  }
  if (mustBeHumanoid) checkHumanoid(checker, fieldName("characters", character, "map"), own, map);
}

/** A summary without `parents` does not tell. Preparing the character then makes the same check. */
function checkHumanoid(checker: Checker, field: string, summary: ModelSummary | MotionSummary, map?: JointMap): void {
  const { file, joints, parents } = summary;
  if (!parents || joints.length === 0) return;
  try {
    humanoidOf({ joints, parents }, map);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    checker.fault(field, `${quote(file)}: ${error.message}`);
  }
}
