import { risingGlb } from "./rising-glb.ts";

const crawler = { asset: "builtin:crawler" };
const common = { show: "test", shot: "unroll", preview: { frames: false } };

/** A square of crawlers, seen from above its near edge. */
export function crawlerShot(unroll, { count = 100, frames = "1-48", poseErrorPx = 0, lod = true } = {}) {
  const side = 2 * Math.sqrt(count);
  const keys = [{ frame: 1, position: [0, 2 + side / 8, side / 2 + 4], lookAt: [0, 0, side / 6] }];
  const area = { center: [0, 0, 0], size: [side, side] };
  const clips = ["walk", "run", "cut", "stitch"];
  return {
    ...common,
    frames,
    camera: { resolution: [1280, 720], keys },
    characters: { crawler },
    layers: [{ name: "swarm", solver: "stand", characters: ["crawler"], clips, count, area, blend: "object", unroll }],
    optimize: { poseErrorPx, lod, cull: false },
  };
}

export function layerBytes({ files }) {
  return files.reduce((sum, { path, bytes }) => sum + (path.startsWith("layers/") ? bytes : 0), 0);
}

const crossing = (id, x, z, [first, last] = [-24, 48]) =>
  [first, last].map((frame) => [id, frame, x + frame / 24, 0, z, frame]);

export const mixedFiles = {
  "swarm.csv": [
    "id,frame,x,y,z,age",
    ...crossing(0, -1.6, 5),
    ...crossing(1, -0.5, -1),
    ...crossing(-2, -3, -3, [2, 3]),
    ...[3, 4, 5, 6].flatMap((id) => crossing(id, 2 * id - 14, -25)),
  ].join("\n"),
  "sail.glb": await risingGlb(0, { carries: false }),
};

/** Every level of detail, shared poses, two chunks, a short life, blend shapes, a texture and edits. */
export function mixedShot(unroll) {
  const stand = (name, character, center, more) => {
    return { name, solver: "stand", characters: [character], area: { center, size: [1.5, 1.5] }, unroll, ...more };
  };
  const tint = ["#d02010", "#10a030", "#2040e0"];
  return {
    ...common,
    frames: "1-3",
    chunkSize: 2,
    camera: { resolution: [640, 360], keys: [{ frame: 1, position: [0, 2, 10], lookAt: [0, 0.7, 4] }] },
    characters: { crawler, person: { asset: "builtin:human" }, sail: { asset: "sail.glb" } },
    layers: [
      { name: "swarm", solver: "particles", characters: ["crawler"], asset: "swarm.csv", tint, unroll },
      stand("fans", "person", [1.2, 0, 5], { count: 3, clips: ["cheer", "talk"] }),
      stand("sails", "sail", [4, 0, -3], { count: 2 }),
    ],
    edits: [
      { layer: "fans", ids: [0], op: "promote" },
      { layer: "sails", ids: [0], op: "tint", color: [1, 0.3, 0.3] },
    ],
    optimize: { cull: false, poseErrorPx: 4 },
  };
}
