import { findHumanoid, orientationOf } from "@crowdfarm/motion";
import type { AssetFiles } from "../asset-files.ts";
import type { MotionSummary } from "../summary.ts";
import { readBvh } from "./read-bvh.ts";

/** Metres. Those of the CMU database are inches divided by 0.45. */
const UNITS = [
  ["metres", 1],
  ["centimetres", 0.01],
  ["millimetres", 0.001],
  ["inches", 0.0254],
  ["cmu", 0.0254 / 0.45],
] as const;
/** Metres from hip to ankle. */
const LEGS = [0.6, 1.1];

export function summarizeBvh(files: AssetFiles): MotionSummary {
  const { skeleton, clip, warnings } = readBvh(files);
  const humanoid = findHumanoid(skeleton);
  const { leg = 0, up = [] } = humanoid ? orientationOf(skeleton, humanoid, clip) : {};
  const [units = "unknown"] = UNITS.find(([, metres]) => leg * metres >= LEGS[0] && leg * metres <= LEGS[1]) ?? [];
  const axis = up.findIndex((part) => part !== 0);
  return {
    kind: "motion",
    file: files.main,
    joints: skeleton.joints,
    parents: [...skeleton.parents],
    clips: [{ name: clip.name, duration: clip.duration }],
    frames: clip.times.length,
    units,
    up: axis < 0 ? "unknown" : `${up[axis] > 0 ? "+" : "-"}${"XYZ"[axis]}`,
    warnings: humanoid
      ? warnings
      : [...warnings, `Its joints are not recognised as a humanoid's, so it needs a "map".`],
  };
}
