// The stadium's scene, beside the same shot with an animation for each agent.
import path from "node:path";
import { root } from "../support/needs.ts";
import { figure } from "./figure.ts";
import { readShot, UNOPTIMISED, withEmptyHome } from "./run-shot.ts";

/** Of all that a renderer reads, by top folder. */
function megabytesOf({ files }) {
  const sizes = { total: 0 };
  for (const { path: file, bytes } of files) {
    if (file.startsWith("preview/")) continue;
    for (const key of ["total", file.split("/")[0]]) sizes[key] = (sizes[key] ?? 0) + bytes / 1e6;
  }
  return Object.fromEntries(Object.entries(sizes).map(([key, size]) => [key, Number(size.toFixed(2))]));
}

export function measure() {
  const stadium = { ...readShot(path.join(root, "examples/stadium/shot.yaml")), preview: { frames: false } };
  return withEmptyHome((run) => {
    const [ours, beside] = [stadium, { ...stadium, optimize: UNOPTIMISED }].map((spec) => {
      const { manifest } = run(spec);
      return { ...manifest.stats, megabytes: megabytesOf(manifest) };
    });
    return [
      figure({
        name: "scene-bytes",
        ours: ours.megabytes.total,
        beside: beside.megabytes.total,
        unit: "MB",
        peer: "an animation for each agent",
        target: 20,
        holds: beside.prototypes === beside.simulated && ours.maxPoseErrorPx <= 1,
        details: { ours, beside },
      }),
    ];
  });
}
