import { CRAWLER_JOINTS, CRAWLER_PARENTS } from "@crowdfarm/character/crawler";
import type { ModelSummary } from "./summary.ts";

// Written out so that planning builds no model. A test holds it to the model.

/** Seconds, and metres a second. */
const CLIPS: Record<string, [duration: number, speed?: number]> = {
  idle: [2.88],
  walk: [0.72, 1],
  run: [0.36, 3],
  turnLeft: [0.72, 1],
  turnRight: [0.72, 1],
  cut: [0.72],
  stitch: [1.44],
  cling: [2.88],
  link: [1.44],
  rear: [0],
  crouch: [0],
  sting: [0],
};

const TRIANGLES = { shell: 6540, frame: 14596, steel: 902, glow: 424 };

export const crawlerSummary: ModelSummary = {
  kind: "model",
  file: "builtin:crawler",
  format: "builtin",
  skinned: true,
  joints: CRAWLER_JOINTS,
  parents: CRAWLER_PARENTS,
  clips: Object.entries(CLIPS).map(([name, [duration, speed = 0]]) => ({
    name,
    start: 0,
    duration,
    speed,
    movesMeshes: true,
  })),
  meshes: Object.entries(TRIANGLES).map(([name, triangles]) => ({ names: [name], triangles })),
  materials: Object.keys(TRIANGLES),
  cameras: [],
  size: [1.51, 0.9, 1.43],
  units: "metres",
  warnings: [],
};
