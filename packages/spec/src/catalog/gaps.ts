import { quote } from "@crowdfarm/common";
import type { ModelSummary, MotionSummary } from "@crowdfarm/importers/summary";
import { type JointMap, sharesJoints } from "@crowdfarm/motion/humanoid";
import { cacheFault, sourceFault, whyNotHumanoid } from "../check-clips.ts";
import type { ClipEntry } from "../clips.ts";

export interface ClipSource {
  alias: string;
  entry: ClipEntry;
  /** Absent for a clip that each character is to have in its own file. */
  file?: ModelSummary | MotionSummary;
}

/** Says why clips cannot be put on characters, where a shot would refuse them. It maps each skeleton once. */
export class GapFinder {
  readonly #known = new Map<object, Map<JointMap | undefined, string | undefined>>();

  find({ alias, entry, file }: ClipSource, own: ModelSummary, map: JointMap | undefined): string | undefined {
    const misfit = cacheFault(own, file ?? own, entry);
    if (misfit) return misfit.message;
    if (!file) {
      const fault = sourceFault(own, alias, entry);
      return fault && (fault.path.length > 0 ? `in ${quote(own.file)}, the trim ${fault.message}` : fault.message);
    }
    if (own.format === "obj" || sharesJoints(file.joints, own.joints)) return undefined;
    if (own.joints.length === 0) return `${quote(own.file)} has no skeleton`;
    return this.#whyNotHumanoid(file, entry.map) ?? this.#whyNotHumanoid(own, map);
  }

  #whyNotHumanoid(file: ModelSummary | MotionSummary, map: JointMap | undefined): string | undefined {
    const byMap = this.#known.get(file) ?? new Map();
    this.#known.set(file, byMap);
    if (!byMap.has(map)) byMap.set(map, whyNotHumanoid(file, map));
    return byMap.get(map);
  }
}
