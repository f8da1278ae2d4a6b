// A character's `clips`, from the spec to the prepared model.
import { buildHuman } from "@crowdfarm/character";
import { loadModel } from "@crowdfarm/stages/prepared";
import { expect, it } from "vitest";
import { fans, shot } from "../crowd/shots.ts";
import { describeWith, shared } from "../support/needs.ts";
import { planSpec, readBlob, runStages } from "../support/run-stages.ts";
import { sharedAsset } from "../support/shared-asset.ts";
import { hausdorff, modelPoints } from "../support/three-judge.ts";
import { inThree, judgeFeet } from "./judges.ts";

const human = buildHuman();

/** The built-in skeleton in centimetres, under names that say nothing, nodding its head. */
function strangeBvh() {
  const { joints, parents, restPose } = human.skeleton;
  const block = (joint) => [
    `${joint === 0 ? "ROOT" : "JOINT"} ${joints[joint].replace("Hand", "Paw")} {`,
    `OFFSET ${[0, 1, 2].map((axis) => restPose[joint * 10 + axis] * 100).join(" ")}`,
    joints[joint] === "Head" ? "CHANNELS 1 Xrotation" : "CHANNELS 0",
    ...[...parents.keys()].filter((child) => parents[child] === joint).flatMap(block),
    "}",
  ];
  return ["HIERARCHY", ...block(0), "MOTION", "Frames: 2", "Frame Time: 1", "0", "30"].join("\n");
}

const files = { "nod.bvh": strangeBvh() };
const map = { leftHand: "LeftPaw", rightHand: "RightPaw" };
const using = (clips, character = {}) =>
  shot({
    frames: "1",
    characters: { person: { asset: "builtin:human", ...character, clips } },
    layers: [fans({ count: 2, clips: Object.keys(clips) })],
  });
const isPerson = ({ name }) => name === "prepare/character/person";

async function prepared(spec, options) {
  const { outputs } = await runStages(spec, options);
  const model = await loadModel({ inputs: Object.fromEntries(outputs), read: readBlob }, "prepare/character/person");
  return { model, clips: Object.fromEntries(model.clips.map((clip) => [clip.name, clip])) };
}

it("prepares again for a clip that is made, but not for an alias or a speed", async () => {
  const paramsOf = async (clips) => (await planSpec(using(clips))).find(isPerson).params;
  expect(await paramsOf({ a: "walk", b: { name: "run", speed: 2 } })).toEqual(await paramsOf({ idle: "idle" }));
  const mirrored = await paramsOf({ wave: { mirror: true } });
  expect(mirrored).not.toEqual(await paramsOf({ wave: "wave" }));
  expect(mirrored).toEqual(await paramsOf({ wave: { mirror: true, speed: 1 }, a: "idle" }));
});

it.for([
  [{ asset: "nod.bvh" }, /clips\.nod\.map.*as leftHand, rightHand\. Start from map: \{ hips: "Hips".*"LeftPaw"/s],
  [{ asset: "nod.bvh", map, trim: [24, 48] }, /trim.*ends at 1\.00 s/s],
  [{ asset: "nod.bvh", map, name: "nodd" }, /Did you mean "nod"/],
  [{ name: "idle", trim: [2, 1] }, /must not end before it starts/],
  [{ name: "idle", map }, /put it beside `clips`/],
  [{ asset: "nod.bvh", map: { lefthand: "LeftPaw" } }, /lefthand/],
])("refuses %j when the shot is submitted", async ([nod, message]) => {
  await expect(planSpec(using({ nod }), { files })).rejects.toThrow(message);
});

it("plays a mapped BVH, and a mirrored part of a clip of the character's own", async () => {
  const spec = using({ nod: { asset: "nod.bvh", map }, wave: { trim: [0, 0.6], mirror: true } });
  const { model, clips } = await prepared(spec, { files });
  const body = inThree(model);
  body.play(clips.wave)(0);
  expect(clips.wave.duration).toBeCloseTo(0.6);
  expect(body.placeOf("LeftHand").y).toBeGreaterThan(1.5);
  const seek = body.play(clips.nod);
  const crown = body.vertices.reduce((a, b) => (b.rest.y > a.rest.y ? b : a));
  const [from, to] = [0, 1].map((time) => {
    seek(time);
    return crown.now().z;
  });
  expect(to - from).toBeCloseTo(0.1, 1);
  expect(judgeFeet(body, clips.nod).grounded).toBeCloseTo(1);
});

describeWith(["files"], "clips of a glTF with no mesh", () => {
  async function withoutMeshes(file) {
    const { main, files: all } = await sharedAsset(file);
    const glb = Buffer.from(all.get(main));
    const end = 20 + glb.readUInt32LE(12);
    const { meshes, skins, images, textures, materials, ...json } = JSON.parse(glb.subarray(20, end).toString());
    json.nodes = json.nodes.map(({ mesh, skin, ...node }) => node);
    json.buffers[0].uri = "clips.bin";
    return { files: { "clips.gltf": JSON.stringify(json), "clips.bin": glb.subarray(end + 8) } };
  }

  it("go joint for joint onto the character that they were made for, whatever its size and kind", async () => {
    const fox = { asset: shared("assets/characters/Fox.glb"), height: 0.5 };
    const spec = using({ trot: { asset: "clips.gltf", name: "Walk" } }, fox);
    const { model, clips } = await prepared(spec, await withoutMeshes("characters/Fox.glb"));
    expect(hausdorff(modelPoints(model, clips.trot, 0.3), modelPoints(model, clips.Walk, 0.3))).toBeLessThan(1e-4);
    expect(clips.trot.gait.speed).toBeCloseTo(clips.Walk.gait.speed);
  });

  it("are retargeted onto any other, with the speed that their feet show", async () => {
    const spec = using({ stroll: { asset: "clips.gltf", name: "Walking_A" } });
    const { model, clips } = await prepared(spec, await withoutMeshes("characters/Knight.glb"));
    expect(clips.stroll.gait.speed).toBeGreaterThan(1);
    expect(judgeFeet(inThree(model), clips.stroll).slide).toBeLessThan(0.02);
  });
});

it("copies a clip between two crawlers, which have capsules and are no humanoids", async () => {
  const { clips } = await prepared(
    using({ stroll: { asset: "builtin:crawler", name: "walk" } }, { asset: "builtin:crawler" }),
  );
  expect(clips.stroll.duration).toBeCloseTo(clips.walk.duration);
});
