// What the kernel says of agents on the picture plane, against plain code that projects their boxes and vertices.
import { skinningMatrices, skinPositions } from "@crowdfarm/character";
import {
  boxFromBounds,
  boxInView,
  identityAffine,
  makeFootprint,
  pictureRect,
  productOf,
  projectBox,
  shutterOffsets,
  viewAt,
} from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { addSizes, JointBoxes, ScreenSizes, sharePoses } from "./index.ts";
import { cameraAt, human, wanderers } from "./testing/crowds.ts";

function toScreenOf(crowd, agent, frame, offset, camera) {
  const toWorld = identityAffine();
  crowd.matrix(agent, frame, offset, toWorld, 0);
  return productOf(viewAt(camera, frame + offset).toScreen, toWorld);
}

function poseOf(crowd, agent, frame, offset) {
  const pose = human.skeleton.restPose.slice();
  crowd.pose(agent, frame, offset, pose);
  return pose;
}

it.each([0, 30_000])("sizes agents around a camera %i m from the origin, in parts that add up", (far) => {
  const crowd = wanderers({ count: 300, side: 24, centre: [far, 0, far] });
  const camera = cameraAt([far + 0.123, 1.5, far + 4.567], [far, 1, far]);
  const [total, more] = [1, 2].map((frame) => {
    const screen = new ScreenSizes(crowd.agents, crowd.models, camera, 0.1);
    screen.measure(crowd, frame);
    return screen.sizes;
  });
  addSizes(total, more);

  const [boxes, box, footprint] = [new JointBoxes([human]), identityAffine(), makeFootprint()];
  for (let agent = 0; agent < crowd.count; agent++) {
    let largest = 0;
    const inCamera = new Set();
    for (const frame of [1, 2]) {
      boxes.pose(poseOf(crowd, agent, frame, 0));
      boxFromBounds(boxes.bounds, box, 0);
      for (const offset of shutterOffsets(camera.shutter)) {
        const view = viewAt(camera, frame + offset);
        const placed = productOf(toScreenOf(crowd, agent, frame, offset, camera), box);
        if (boxInView(placed, view, pictureRect(camera))) inCamera.add(frame);
        if (!boxInView(placed, view, pictureRect(camera, 0.1))) continue;
        projectBox(placed, view, footprint);
        largest = Math.max(largest, footprint.right - footprint.left, footprint.bottom - footprint.top);
      }
    }
    expect(1 / (1 + total.largest[agent])).toBeCloseTo(1 / (1 + largest), 6);
    expect(total.inCamera[agent]).toBe(inCamera.size);
  }
  for (const frames of [0, 2]) expect(total.inCamera).toContain(frames);
});

it("shares poses only where no vertex moves further than it says", () => {
  const crowd = wanderers({ count: 250, side: 20 });
  const camera = cameraAt([0, 6, 32], [0, 0, 0]);
  const { leaders, maxErrorPx } = sharePoses(crowd, new Uint8Array(crowd.count).fill(3), camera, [1, 2], 1);

  let worst = 0;
  for (const [frame, own] of leaders) {
    expect(new Set(own).size).toBeLessThan(crowd.count / 2);
    for (const offset of shutterOffsets(camera.shutter)) {
      own.forEach((leader, agent) => {
        const toScreen = toScreenOf(crowd, agent, frame, offset, camera);
        const [a, b] = [agent, leader].map((poser) => {
          const skinning = skinningMatrices(human.skeleton, poseOf(crowd, poser, frame, offset), toScreen);
          return human.lods[3].flatMap((mesh) => [...skinPositions(mesh, skinning)]);
        });
        for (let i = 0; i < a.length; i += 3) {
          worst = Math.max(
            worst,
            Math.hypot(a[i] / a[i + 2] - b[i] / b[i + 2], a[i + 1] / a[i + 2] - b[i + 1] / b[i + 2]),
          );
        }
      });
    }
  }
  expect(maxErrorPx).toBeLessThanOrEqual(1);
  expect(worst).toBeLessThanOrEqual(maxErrorPx);
  expect(worst).toBeGreaterThan(0.5);
});
