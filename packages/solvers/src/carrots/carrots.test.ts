import { makeRandom } from "@crowdfarm/common";
import { makeFrame } from "@crowdfarm/crowd";
import { Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import { drawAgents } from "../agents.ts";
import { builtin } from "../testing/bodies.ts";
import { member } from "../testing/simulate.ts";
import { carrotsSchema } from "./plan.ts";
import { withCarrots } from "./run.ts";

const FPS = 24;
const person = member("person", ["idle", "walk", "run"]);
const walk = person.clips.find(({ clip }) => clip.name === "walk");
const turn = (alias, index) => ({ ...walk, alias, index, gait: { ...walk.gait, period: 2, plant: 0.3 } });
const turner = {
  ...person,
  clips: [...person.clips, turn("turnLeft", 0), turn("turn_right", 1)].map((own, index) => ({ ...own, index })),
};

/** One agent after a carrot, by frame from 0. */
function chase(carrotAt, settings = {}, { last = 72, cast = person, born = 1, groundAt = undefined } = {}) {
  const input = { params: { scale: 1 }, cast: [cast], fps: FPS, first: 1, last, random: makeRandom(0, "layer") };
  const agents = { ...drawAgents(input, Float64Array.of(0), 1), born: Float64Array.of(born) };
  const frameAt = (frame) => ({
    ...makeFrame(agents),
    positions: Float32Array.from(carrotAt(frame / FPS)),
    times: Float32Array.of(frame),
    weights: Float32Array.of(1),
  });
  const followed = withCarrots({ agents, frameAt, groundAt }, carrotsSchema.parse(settings), input);
  return Array.from({ length: last + 2 }, (_, frame) => {
    const state = structuredClone(followed.frameAt(frame));
    const facing = new Vector3(0, 0, 1).applyQuaternion(new Quaternion().fromArray(state.orientations));
    return { ...state, place: new Vector3().fromArray(state.positions), facing };
  });
}

const rates = (vectors) => vectors.slice(1).map((vector, i) => vector.clone().sub(vectors[i]).multiplyScalar(FPS));
const most = (vectors) => Math.max(...vectors.map((vector) => vector.length()));
const circle = (side) => (t) => [side * (1 - Math.cos(1.2 * t)), 0, Math.sin(1.2 * t)];

test.each([
  [0.4, (w, t) => (Math.exp(-0.4 * w * t) * Math.sin(Math.sqrt(0.84) * w * t)) / (Math.sqrt(0.84) * w)],
  [1, (w, t) => t * Math.exp(-w * t)],
  [2, (w, t) => (Math.exp(-2 * w * t) * Math.sinh(Math.sqrt(3) * w * t)) / (Math.sqrt(3) * w)],
])("lags a carrot that sets off as a PD system with a damping ratio of %f does", (damping, lag) => {
  for (const frequency of [0.7, 8]) {
    const frames = chase((t) => [0, Math.max(0, t - 1), 2 * Math.max(0, t - 1)], { frequency, damping });
    for (let frame = FPS; frame < frames.length; frame++) {
      const t = frame / FPS - 1;
      const gone = t - lag(2 * Math.PI * frequency, t);
      expect(frames[frame].place.distanceTo(new Vector3(0, gone, 2 * gone))).toBeLessThan(1e-4);
    }
  }
});

test("keeps to its limits after a carrot that jumps behind it, and arrives", () => {
  const settings = { speed: 3, acceleration: 5, turnRate: 120 };
  const frames = chase((t) => (t < 1 ? [0, 0, 2 * t] : [3, 1, -4]), settings, { last: 240 });
  const velocities = rates(frames.map(({ place }) => place));
  const headings = frames.map(({ facing }) => facing.clone().setY(0));
  expect(most(velocities)).toBeCloseTo(3, 2);
  expect(most(rates(velocities))).toBeCloseTo(5, 1);
  expect(Math.max(...headings.slice(1).map((own, i) => own.angleTo(headings[i]) * FPS))).toBeCloseTo(
    (2 * Math.PI) / 3,
    2,
  );
  expect(frames[240].place.distanceTo(new Vector3(3, 1, -4))).toBeLessThan(0.01);
});

test("faces where it goes, up a spiral too, unless it may not tilt", () => {
  const spiral = (t) => [5 * Math.cos(t), 3 * t, 5 * Math.sin(t)];
  const frames = chase(spiral);
  expect(frames[60].facing.angleTo(frames[61].place.clone().sub(frames[59].place))).toBeLessThan(0.03);
  expect(chase(spiral, { tilt: false })[60].facing.y).toBeCloseTo(0, 5);
});

test("stays upright on the ground where it is, and not at its carrot's height", () => {
  const frames = chase((t) => [0, 2 * t, 4 * t], { speed: 1 }, { groundAt: (_x, _y, z) => z / 2 });
  expect(frames[48].place.toArray()).toEqual([0, expect.closeTo(1, 2), expect.closeTo(2, 2)]);
  expect(frames[48].facing.y).toBeCloseTo(0, 5);
});

test("is born on its carrot and in its stride", () => {
  const frames = chase((t) => [9, 0, walk.gait.speed * t], {}, { born: 30 });
  for (const frame of [29, 30, 31]) {
    expect(frames[frame].place.z).toBeCloseTo((walk.gait.speed * frame) / FPS, 4);
    expect(frames[frame].weights[frames[frame].clips.indexOf(walk.index)]).toBeCloseTo(1, 2);
  }
});

test("blends in the turn clip for its side, in step with its gait", () => {
  for (const [side, name] of [
    [1, "turnLeft"],
    [-1, "turn_right"],
  ]) {
    const { clips, times, weights } = chase(circle(side), {}, { cast: turner })[60];
    const strides = (at) => (times[at] - turner.clips[clips[at]].gait.plant) / turner.clips[clips[at]].gait.period;
    expect(turner.clips[clips[2]].alias).toBe(name);
    expect(weights[2]).toBeGreaterThan(0.4);
    expect(weights[0] + weights[1] + weights[2]).toBeCloseTo(1, 5);
    expect(strides(2)).toBeCloseTo(strides(1), 4);
  }
  expect(chase((t) => [0, 0, t], {}, { cast: turner })[60].weights[2]).toBe(0);
});

test("a bird plays what its solver gives it", () => {
  const { times, weights } = chase(circle(1), {}, { cast: builtin("bird") })[60];
  expect([times[0], ...weights]).toEqual([60, 1, 0, 0]);
});
