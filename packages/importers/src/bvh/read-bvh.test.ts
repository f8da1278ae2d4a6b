import { multiplyQuats, quatFromEuler } from "@crowdfarm/geometry";
import { expect, it } from "vitest";
import { probeAsset } from "../probe.ts";
import { asset, fault } from "../testing/files.ts";
import { readBvh } from "./read-bvh.ts";

const LINES = [
  "HIERARCHY",
  "ROOT Bip01 Pelvis",
  "{",
  "  OFFSET 1 2 3",
  "  CHANNELS 4 Yposition Zrotation Xrotation Yrotation",
  "  JOINT tail #2 {",
  "    OFFSET 0 5 0",
  "    CHANNELS 3 Xrotation Xposition Yrotation",
  "    End Site",
  "    {",
  "      OFFSET 0 9 0",
  "    }",
  "  }",
  "}",
  "MOTION",
  "Frames: 2",
  "Frame Time: .5",
  "0 0 0 0 0 0 0",
  "7 10 20 30 40 8 50",
];
const file = (changes = {}, lines = LINES) =>
  asset({ "take.bvh": lines.map((line, i) => (changes[i + 1] ?? line) + ["\n", "\r\n", "\r"][i % 3]).join("") });

it("reads each joint's own channels, whole names and any line ends", () => {
  const { skeleton, clip, warnings } = readBvh(file());
  expect(skeleton.joints).toEqual(["Bip01 Pelvis", "tail #2"]);
  expect({ ...clip, warnings }).toMatchObject({ name: "take", duration: 0.5, warnings: [] });
  const tail = multiplyQuats(quatFromEuler([40, 0, 0]), quatFromEuler([0, 50, 0]));
  const expected = [1, 7, 3, ...quatFromEuler([20, 30, 10], "YXZ"), 1, 1, 1, 8, 5, 0, ...tail, 1, 1, 1];
  expect([...clip.poses.subarray(20)]).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

it("reads the same under a title, in lower case and with decimal commas", () => {
  const changes = {
    1: "Take 3\nhierarchy",
    4: "offset\t1,000 2,0 3",
    17: "frame time : 0,5",
    19: "7,0 10 20 30 40 8 50",
  };
  expect(readBvh(file(changes))).toEqual(readBvh(file()));
});

it.for([1, 3])("reads two frames that are declared as %i", (frames) => {
  const { clip, warnings } = readBvh(file({ 16: `Frames: ${frames}` }));
  expect(clip.times).toHaveLength(2);
  expect(warnings).toHaveLength(1);
});

it.for([
  [1, "solid", /ends before HIERARCHY, with which a BVH file starts/],
  [3, "#", /line 4: .*needs an opening brace/],
  [4, "OFFSET 1 2", /line 4: it needs 3 numbers/],
  [5, "CHANNELS 6 Xposition", /line 5: it declares 6 channels and names 1/],
  [8, "CHANNELS 1 Wrotation", /line 8: "Wrotation" is not a channel/],
  [13, "#", /line 15: "Bip01 Pelvis" has no closing brace/],
  [16, "Frames: 200", /line 19: the file ends after 2 of its 200 frames/],
  [17, "Frame Time: 0", /line 17: the frame time/],
  [18, "0 0 nan 0 0 0 0", /line 18: "nan" is not a number/],
  [19, "7 10 20", /line 19: the frame has 3 numbers, but the joints have 7/],
])("names the fault of line %i as %j", async ([line, text, message]) => {
  await expect(probeAsset(file({ [line]: text }))).rejects.toMatchObject(fault(message));
});

it("names a line wherever the file is cut short", async () => {
  for (let count = 1; count < LINES.length - 1; count++) {
    await expect(probeAsset(file({}, LINES.slice(0, count)))).rejects.toMatchObject(fault(/line \d+: the file ends/));
  }
});

it("summarises a skeleton that is no humanoid", async () => {
  expect(await probeAsset(file())).toMatchObject({
    kind: "motion",
    frames: 2,
    parents: [-1, 0],
    up: "unknown",
    warnings: [expect.stringContaining("map")],
  });
});
