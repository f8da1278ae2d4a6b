import { Line3, Object3D, Vector3 } from "three";
import { expect, it } from "vitest";
import { buildCrawler, loopTime, PoseBlend, samplePose, triangleCount } from "../index.ts";

const model = buildCrawler();
const { skeleton } = model;
const clipOf = (name) => model.clips.find((clip) => clip.name === name);
const TIPS = Array.from({ length: 10 }, (_, k) => skeleton.joints.indexOf(`Tentacle${k}Tip`));
const UP = new Vector3(0, 1, 0);

const nodes = skeleton.joints.map(() => new Object3D());
for (const [joint, parent] of skeleton.parents.entries()) nodes[parent]?.add(nodes[joint]);

/** By three.js. */
function placesOf(pose, joints = TIPS) {
  for (const [joint, node] of nodes.entries()) {
    node.position.fromArray(pose, 10 * joint);
    node.quaternion.fromArray(pose, 10 * joint + 3);
  }
  nodes[0].updateMatrixWorld();
  return joints.map((joint) => new Vector3().setFromMatrixPosition(nodes[joint].matrixWorld));
}

function poseAt(name, phase) {
  const pose = skeleton.restPose.slice();
  samplePose(clipOf(name), loopTime(clipOf(name), phase * clipOf(name).duration), pose);
  return pose;
}

function blended(space, poses, own = skeleton) {
  const blend = new PoseBlend(own, space);
  for (const pose of poses) blend.add(pose, 1);
  const out = skeleton.restPose.slice();
  blend.finish(out);
  return out;
}

/** The furthest that a tip strays over the ground through the half cycle for which it is lowest. */
function slideOf(poseOn, stride, degrees) {
  const steps = 48;
  const cycle = Array.from({ length: steps }, (_, step) => placesOf(poseOn(step / steps)));
  const slides = TIPS.map((_, tip) => {
    const halves = cycle.map((_, from) =>
      Array.from({ length: steps / 2 + 1 }, (_, i) => cycle[(from + i) % steps][tip]),
    );
    const height = (half) => half.reduce((sum, { y }) => sum + y, 0);
    const [lowest] = halves.sort((a, b) => height(a) - height(b));
    const onGround = lowest.map((place, step) => {
      const turn = (((degrees * Math.PI) / 180) * step) / steps;
      if (turn === 0) return place.clone().add(new Vector3(0, 0, (stride * step) / steps));
      const centre = new Vector3(stride / ((degrees * Math.PI) / 180), 0, 0);
      return place.clone().sub(centre).applyAxisAngle(UP, turn).add(centre);
    });
    return Math.max(...onGround.map((place) => place.distanceTo(onGround[0].clone().setY(0))));
  });
  return Math.max(...slides);
}

it.for([
  ["walk", 0],
  ["run", 0],
  ["turnLeft", 60],
  ["turnRight", -60],
])("keeps planted tips still in %s, on its keys and between them", ([name, turn]) => {
  const { speed, period } = clipOf(name).gait;
  const slide = slideOf((phase) => poseAt(name, phase), speed * period, turn * period);
  expect(slide).toBeLessThan(0.003);
});

it.for([
  ["run", (0.72 + 1.08) / 2],
  ["idle", 0.72 / 2],
])("keeps them still in a blend of walk and %s", ([name, stride]) => {
  const poseOn = (phase) => blended("object", [poseAt("walk", phase), poseAt(name, phase)]);
  expect(slideOf(poseOn, stride, 0)).toBeLessThan(0.003);
});

it("blends tips nearer to the mean of their places in object space than in local space", () => {
  const names = model.clips.map(({ name }) => name);
  const misses = { local: [], object: [], unstretched: [] };
  for (const [i, first] of names.entries()) {
    for (const second of names.slice(i + 1)) {
      const poses = [poseAt(first, 0.3), poseAt(second, 0.3)];
      const [a, b] = poses.map((pose) => placesOf(pose));
      const missesOf = (pose) => placesOf(pose).map((tip, k) => tip.distanceTo(a[k].clone().lerp(b[k], 0.5)));
      misses.local.push(...missesOf(blended("local", poses)));
      misses.object.push(...missesOf(blended("object", poses)));
      misses.unstretched.push(...missesOf(blended("object", poses, { ...skeleton, stretchy: undefined })));
    }
  }
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  expect(Math.max(...misses.object)).toBeLessThan(1e-5);
  expect(mean(misses.local)).toBeGreaterThan(0.02);
  expect(mean(misses.unstretched)).toBeLessThan(mean(misses.local));
});

it("stretches a tentacle evenly, by sliding its joints", () => {
  const chain = Array.from({ length: 59 }, (_, link) => TIPS[0] - link);
  const spacings = [0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875].map((phase) => {
    const places = placesOf(poseAt("run", phase), chain);
    const steps = places.slice(1).map((place, i) => place.distanceTo(places[i]));
    expect(Math.max(...steps) / Math.min(...steps)).toBeLessThan(1.1);
    return steps[0];
  });
  expect(Math.max(...spacings) / Math.min(...spacings)).toBeGreaterThan(1.4);
});

it("is light from afar", () => {
  expect(model.lods).toHaveLength(3);
  expect(triangleCount(model.lods[2])).toBeLessThan(300);
  expect(new Set(model.lods[2].flatMap(({ joints }) => [...joints])).size).toBeLessThan(skeleton.joints.length / 10);
});

it("has capsules that stay above the ground, and close to every joint", () => {
  for (const { from, to, radius } of model.capsules) expect(Math.min(from[1], to[1])).toBeGreaterThan(radius);
  for (const place of placesOf(skeleton.restPose, [...skeleton.joints.keys()])) {
    const gaps = model.capsules.map(({ from, to, radius }) => {
      const line = new Line3(new Vector3(...from), new Vector3(...to));
      return line.closestPointToPoint(place, true, new Vector3()).distanceTo(place) - radius;
    });
    expect(Math.min(...gaps)).toBeLessThan(0.02);
  }
});
