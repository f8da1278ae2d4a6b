// Floods, carrots and contacts as a spec asks for them. Their maths is tested beside the solvers.
import { jointMatrices } from "@crowdfarm/character";
import { transformPoint } from "@crowdfarm/geometry";
import { openLayer } from "@crowdfarm/stages/load";
import { expect, test } from "vitest";
import { planSpec, readBlob, runStages } from "../support/run-stages.ts";
import { csv, GROUND, runners, shot } from "./shots.ts";

const FRAMES = [1, 2, 3, 4];
const files = {
  "runners.csv": csv("id,frame,x,y,z", [
    [0, -9, 0, 0, 0],
    [0, 15, 0, 0, 2],
  ]),
};
const flood = { name: "wave", solver: "flood", characters: ["person"], count: 4, area: { size: [4, 4] }, preRoll: 0 };

async function crowdOf(spec, layer) {
  const { jobs, outputs } = await runStages(spec, { files });
  const lod = jobs.find(({ name }) => name === `lod/${layer}`);
  const inputs = Object.fromEntries(Object.entries(lod.inputs).map(([role, job]) => [role, outputs.get(job)]));
  return (await openLayer({ read: readBlob, inputs }, lod.params)).load(FRAMES, 0);
}

async function simulation(more) {
  return (await planSpec(shot(more), { files })).find(({ stage }) => stage === "simulate").params;
}

test("an agent that follows a carrot plants its hands on a piece, in the pose that its layer blends", async () => {
  const layer = runners({
    clips: ["crawl"],
    scale: 1,
    blend: "object",
    carrots: { speed: 0.3 },
    contacts: { tips: "*Hand" },
    motion: { states: { still: { clips: ["crawl"] } }, start: "still" },
  });
  const heightsOver = async (top) => {
    const crowd = await crowdOf(
      shot({ layers: [layer], set: [{ ...GROUND, position: [0, top - 0.1, 0] }] }),
      "runners",
    );
    expect(crowd.frame(4).positions[2] - crowd.frame(3).positions[2]).toBeCloseTo(0.3 / 24, 4);
    const { skeleton } = crowd.modelOf(0);
    const [pose, matrices, toWorld] = [skeleton.restPose.slice(), [], []];
    crowd.pose(0, 3, 0, pose);
    crowd.matrix(0, 3, 0, toWorld, 0);
    jointMatrices(skeleton, pose, matrices);
    const places = ["LeftHand", "RightHand"].map((name) =>
      transformPoint(matrices, 12 * skeleton.joints.indexOf(name), [0, 0, 0]),
    );
    return places.map((place) => transformPoint(toWorld, 0, place)[1] - top);
  };
  const [level, raised] = [await heightsOver(0), await heightsOver(0.12)];
  expect(raised).toEqual(level.map((height) => expect.closeTo(height, 2.5)));
});

test("a follower's feet are locked, and its modifiers read its own travel", async () => {
  const modifiers = [{ type: "swing" }];
  const layer = runners({ ground: "ground", carrots: { speed: 0.8 }, modifiers });
  const set = [{ ...GROUND, rotation: [-8, 0, 0] }];
  const crowd = await crowdOf(shot({ layers: [layer], set }), "runners");
  const { attributes, offsets, positions } = crowd.frame(3);
  expect(attributes[crowd.agents.frameAttributes.indexOf("speed")]).toBeCloseTo(0.8, 2);
  expect(positions[1]).toBeCloseTo(positions[2] * Math.tan((8 * Math.PI) / 180), 2);
  expect(offsets.rows.length).toBeGreaterThan(0);
});

test("a flood takes the settings of carrots itself, and other layers gain turn clips", async () => {
  const own = await simulation({ layers: [{ ...flood, carrots: { frequency: 3 } }] });
  expect([own.carrots, own.params.carrots.frequency]).toEqual([undefined, 3]);
  const characters = { person: { asset: "builtin:crawler" } };
  const clips = async (more) =>
    (await simulation({ characters, layers: [runners(more)] })).cast[0].clips.map(({ name }) => name);
  expect(await clips({ carrots: true })).toEqual(["idle", "walk", "run", "turnLeft", "turnRight"]);
  expect(await clips({ carrots: false })).toEqual(["idle", "walk", "run"]);
});

test("contacts are on the still set unless they name pieces, and know their layer's blend", async () => {
  const set = [
    GROUND,
    { name: "lift", box: [1, 1, 1], keys: [1, 4].map((frame) => ({ frame, position: [0, frame, 0] })) },
  ];
  const contacts = async (more) =>
    (await simulation({ set, layers: [runners({ blend: "object", contacts: { tips: "*Hand", ...more } })] })).contacts;
  expect(await contacts({})).toMatchObject({ on: ["ground"], blend: "object" });
  expect(await contacts({ on: "lift" })).toMatchObject({ on: ["lift"] });
});

test("contacts with only a hidden set say that they plant nothing", async () => {
  const spec = shot({ set: [{ ...GROUND, visible: false }], layers: [runners({ contacts: { tips: "*Hand" } })] });
  const { outputs } = await runStages(spec, { files, until: "simulate/runners" });
  expect(String(await readBlob(outputs.get("simulate/runners").warnings.sha256))).toContain("contacts plants nothing");
});

test.each([
  [{ ...flood, area: undefined }, "needs an area to start in, or sources"],
  [{ ...flood, carrots: false }, "a flood always follows its grains"],
  [runners({ carrots: { frequncy: 2 } }), "frequncy"],
  [runners({ contacts: { tips: "LeftHnd" } }), 'a joint that matches "LeftHnd". Did you mean "LeftHand"?'],
  [runners({ contacts: { tips: "*Hand", on: "grund" } }), 'Did you mean "ground"?'],
])("a fault is named: %#", async (layer, message) => {
  await expect(planSpec(shot({ set: [GROUND], layers: [layer] }), { files })).rejects.toThrow(message);
});
