// Agents on set courses with contacts, and a judge of their final poses that uses three.js's geometry.
import { boxModel } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { Crowd, makeFrame, SetPiece } from "@crowdfarm/crowd";
import { Matrix4, Quaternion, Triangle, Vector3 } from "three";
import { drawAgents } from "../../agents.ts";
import { withStrides } from "../../carrots/strides.ts";
import { crawlerOf, terrain } from "../../flood/testing/scenes.ts";
import { Guide } from "../../guide/guide.ts";
import { block } from "../../testing/bodies.ts";
import { member } from "../../testing/simulate.ts";
import { contactsSchema } from "../plan.ts";
import { withContacts } from "../run.ts";

const FPS = 24;
const hills = (x, z) => 0.09 * Math.sin(2.3 * x + 1) * Math.cos(1.9 * z) + 0.05 * Math.sin(3.1 * z);
const turned = (x, y, z) => new Quaternion().setFromAxisAngle(new Vector3(x, y, z).normalize(), Math.hypot(x, y, z));
const over = (x, z, heading = 0) => [new Vector3(x, hills(x, z), z), turned(0, heading, 0)];
const uneven = [terrain(4, 0.25, hills)];
const slab = new SetPiece(boxModel([9, 0.4, 9]), {
  keys: [
    { frame: -10, position: [0, 5, 0], rotation: [0, 0, 0], scale: [1, 1, 1] },
    { frame: 110, position: [6, 7, 0], rotation: [0, 0, 60], scale: [1, 1, 1] },
  ],
});

/** `at` gives a position and an orientation for a time in seconds. `ride` is from the set's own space to the world. */
export const COURSES = {
  "Walking on hills": { set: uneven, at: (t) => over(0.3, t - 1.5) },
  "Running on hills": { set: uneven, frames: 40, at: (t) => over(0.3, 3 * t - 2.6) },
  "Turning, between walk and run": {
    set: uneven,
    blend: "object",
    at: (t) => over(-1.5 * Math.cos(1.2 * t), 1.5 * Math.sin(1.2 * t), 1.2 * t),
  },
  "Stopping and starting": { set: uneven, blend: "object", at: (t) => over(0, 0.6 * t + 0.2 * Math.sin(3 * t) - 1) },
  "Onto a kerb": {
    set: [block([8, 0.2, 8], [0, -0.2, 0]), block([8, 0.15, 4], [0, 0, 2])],
    at: (t) => [new Vector3(0, 0.15 * Math.min(1, Math.max(0, t - 1)), t - 1.5), turned(0, 0, 0)],
  },
  "Beside a wall": {
    set: [block([8, 0.2, 8], [0, -0.2, 0]), block([0.002, 2, 8], [0.55, 0, 0])],
    at: (t) => [new Vector3(0, 0, t - 1.5), turned(0, 0, 0)],
  },
  "Under a moving slab": {
    set: [slab],
    ride: (t) =>
      new Matrix4()
        .makeRotationZ(((24 * t + 10) * Math.PI) / 360)
        .setPosition(1.2 * t + 0.5, 5 + (24 * t + 10) / 60, 0),
    at: (t) => [new Vector3(0, -0.28, t - 1.5), turned(0, 0, Math.PI)],
  },
  "A human's hands, on hills": {
    set: uneven,
    cast: member("person", ["crawl"]),
    contacts: { tips: "*Hand" },
    at: (t) => over(0.3, 0.32 * t).map((part, i) => (i === 0 ? part.setY(0.07) : part)),
  },
};

/** Returns the crowd as it is animated, and with contacts. */
export function follow({ set, at, ride, cast = crawlerOf(), blend = "local", frames = 72, count = 1, ...course }) {
  const input = {
    params: { scale: 1 },
    cast: [cast],
    fps: FPS,
    first: 1,
    last: frames,
    random: makeRandom(0, "layer"),
    setPiece: (name) => set[name],
    guide: (name) => new Guide(set[name]),
  };
  const agents = drawAgents(
    input,
    new Float64Array(count).map((_, id) => id),
    1,
  );
  function placed(frame, carry) {
    const state = makeFrame(agents);
    const [position, orientation] = at(frame / FPS);
    if (carry) position.applyMatrix4(carry);
    if (carry) orientation.premultiply(new Quaternion().setFromRotationMatrix(carry));
    for (const agent of agents.ids) {
      position.toArray(state.positions, 3 * agent);
      orientation.toArray(state.orientations, 4 * agent);
    }
    return state;
  }
  const strides = withStrides({ agents, frameAt: (frame) => placed(frame) }, input, false);
  const plain = new Map();
  function frameAt(frame) {
    const { positions, orientations } = placed(frame, ride?.(frame / FPS));
    plain.set(frame, { ...structuredClone(strides.frameAt(frame)), positions, orientations });
    return plain.get(frame);
  }
  const contacts = contactsSchema.parse(course.contacts ?? { tips: "Tentacle*Tip" });
  const planted = withContacts({ agents: strides.agents, frameAt }, { ...contacts, on: [...set.keys()], blend }, input);
  const fixed = new Map(Array.from({ length: frames + 2 }, (_, frame) => [frame, planted.frameAt(frame)]));
  const modifiers = [{ blend, timeShift: () => 0, apply() {} }];
  const [before, after] = [plain, fixed].map((own) => new Crowd(strides.agents, [cast.model], own, 0, modifiers));
  return { before, after, frames };
}

/** The first agent's joints whose names match, in the world and in the model. */
export function tipsOf(crowd, frame, names = /Tip$|Hand$/) {
  const { joints, parents, restPose } = crowd.modelOf(0).skeleton;
  const pose = restPose.slice();
  crowd.pose(0, frame, 0, pose);
  const matrixAt = (values, at) =>
    new Matrix4().compose(
      new Vector3().fromArray(values, at),
      new Quaternion().fromArray(values, at + 3),
      new Vector3().fromArray(values, at + 7),
    );
  const matrices = [];
  for (const [joint, parent] of parents.entries())
    matrices.push(matrixAt(pose, 10 * joint).premultiply(matrices[parent] ?? new Matrix4()));
  const toWorld = matrixAt(crowd.transform(0, frame, 0), 0);
  return matrices
    .filter((_, joint) => names.test(joints[joint]))
    .map((matrix) => new Vector3().setFromMatrixPosition(matrix))
    .map((model) => ({ model, world: model.clone().applyMatrix4(toWorld) }));
}

/** Below 0 inside a piece, or behind a sheet. */
function heightOver(pieces, point) {
  const [triangle, nearest, normal] = [new Triangle(), new Vector3(), new Vector3()];
  const heights = pieces.map(({ mesh: { indices }, positions }) => {
    let height = Number.POSITIVE_INFINITY;
    for (let i = 0; i < indices.length; i += 3) {
      if (indices.length > 36 && Math.abs(positions[3 * indices[i]] - point.x) > 0.6) continue;
      for (const [k, corner] of [triangle.a, triangle.b, triangle.c].entries())
        corner.fromArray(positions, 3 * indices[i + k]);
      const distance = triangle.closestPointToPoint(point, nearest).distanceTo(point);
      const isBehind = triangle.getNormal(normal).dot(nearest.sub(point)) > 0.9 * distance;
      if (distance < Math.abs(height)) height = isBehind ? -distance : distance;
    }
    return height;
  });
  return Math.min(...heights);
}

/**
 * The worst of each, in metres: a planted tip's `gap` from the set, and its `slide` through a plant; any tip's `depth` in
 * the set; and the `jump` in a frame that a tip makes beyond its animated move. A tip is taken to be planted while
 * the animation has it within 3 mm of its usual height on the ground, as on the frames before and after.
 */
export function judge({ set, ride }, { before, frames }, crowd) {
  const all = Array.from({ length: frames }, (_, i) => i + 1);
  const animated = all.map((frame) => tipsOf(before, frame));
  const final = crowd === before ? animated : all.map((frame) => tipsOf(crowd, frame));
  const meshes = all.map((frame) => set.flatMap((piece) => piece.meshes(frame, 0)));
  const worst = { gap: 0, slide: 0, depth: 0, jump: 0, planted: 0 };
  for (const tip of animated[0].keys()) {
    const sole = Math.max(0, animated.map((tips) => tips[tip].model.y).sort((a, b) => a - b)[frames >> 2]);
    const onSet = (tips, i) => tips[i][tip].world.clone().applyMatrix4(ride?.(all[i] / FPS).invert() ?? new Matrix4());
    const isLow = (i) => animated[i]?.[tip].model.y < sole + 0.003;
    let landing;
    for (const i of all.keys()) {
      const height = heightOver(meshes[i], final[i][tip].world);
      const isPlanted = isLow(i - 1) && isLow(i) && isLow(i + 1);
      // One that is lifted takes a step of its own, and does not slide.
      landing = isPlanted && height < sole + 0.01 ? (landing ?? onSet(final, i)) : undefined;
      worst.depth = Math.max(worst.depth, -height);
      if (isPlanted) {
        worst.planted++;
        worst.gap = Math.max(worst.gap, Math.abs(height - sole));
        worst.slide = Math.max(worst.slide, landing?.distanceTo(onSet(final, i)) ?? 0);
      }
      const [moved, meant] = [final, animated].map((tips) =>
        onSet(tips, i).distanceTo(onSet(tips, Math.max(0, i - 1))),
      );
      worst.jump = Math.max(worst.jump, moved - meant);
    }
  }
  return worst;
}
