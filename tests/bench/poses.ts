import { Crowd, makeFrame } from "@crowdfarm/crowd";
import { importCharacter } from "@crowdfarm/importers";
import { OptimiserKernel, Poser } from "@crowdfarm/optimize";
import { AnimationMixer, Vector3 } from "three";
import { sharedAsset } from "../support/shared-asset.ts";
import { loadInThree } from "../support/three-judge.ts";
import { figure, leastCpuMs } from "./figure.ts";

const MANNEQUIN = "characters/quaternius/AnimationLibrary_Godot_Standard.gltf";
const CLIPS = ["Walk_Loop", "Jog_Fwd_Loop"];
/** Of each run, ours and three.js's. */
const [POSES, PEER_POSES] = [200_000, 10_000];

/** Every pose is at its own time in each clip. */
const timeOf = (pose, { duration }, clip) => duration * (((pose + 1) * [0.618034, 0.754878][clip]) % 1);

/** As the optimiser poses a crowd. Each call gives the address of the joints' matrices. */
function ourPoser(model) {
  const indices = CLIPS.map((name) => model.clips.findIndex((clip) => clip.name === name));
  const agents = {
    ...{ ids: new Float64Array(POSES), character: new Uint16Array(POSES), scale: new Float32Array(POSES) },
    ...{ stackDepth: CLIPS.length, frameAttributes: [] },
  };
  const state = makeFrame(agents);
  state.weights.fill(0.5);
  for (let at = 0; at < state.clips.length; at++) {
    state.clips[at] = indices[at % 2];
    state.times[at] = timeOf(at >> 1, model.clips[state.clips[at]], at % 2);
  }
  const crowd = new Crowd(agents, [model], new Map([[0, state]]), 0);
  const kernel = new OptimiserKernel();
  const poser = new Poser(kernel, crowd);
  const pose = (agent) => poser.rigOf(crowd, agent).jointMatrices(poser.onFrame(crowd, agent, 0));
  const placeOf = (at, joint) =>
    new Vector3(...new Float32Array(kernel.make(Uint8Array, 0).buffer, at + 64 * joint + 48, 3));
  return { pose, placeOf };
}

/** It updates the bones alone, and no mesh. */
function threePoser({ scene, animations }) {
  const mixer = new AnimationMixer(scene);
  const actions = CLIPS.map((name) => mixer.clipAction(animations.find((clip) => clip.name === name)));
  for (const action of actions) action.setEffectiveWeight(0.5).play();
  const root = scene.getObjectByProperty("isBone", true);
  scene.updateMatrixWorld(true);
  function pose(index) {
    for (const [clip, action] of actions.entries()) action.time = timeOf(index, action.getClip(), clip);
    mixer.update(0);
    root.updateMatrixWorld(true);
  }
  return { pose, bones: root.getObjectsByProperty("isBone", true) };
}

export async function measure() {
  const files = await sharedAsset(MANNEQUIN);
  const model = await importCharacter(files, {}, () => {});
  const [ours, three] = [ourPoser(model), threePoser(await loadInThree(files))];
  const [rate, peerRate] = [
    [ours.pose, POSES],
    [three.pose, PEER_POSES],
  ].map(([pose, count]) => {
    const ms = leastCpuMs(() => {
      for (let index = 0; index < count; index++) pose(index);
    });
    return (1000 * count) / ms;
  });

  let metresApart = 0;
  const { joints } = model.skeleton;
  for (let index = 0; index < 200; index++) {
    const at = ours.pose(index);
    three.pose(index);
    for (const bone of three.bones) {
      const place = ours.placeOf(at, joints.indexOf(bone.userData.name));
      metresApart = Math.max(metresApart, place.distanceTo(bone.getWorldPosition(new Vector3())));
    }
  }
  return [
    figure({
      ...{ name: "poses", ours: rate, beside: peerRate, unit: "poses a second", peer: "three.js AnimationMixer" },
      ...{ target: 50, isRate: true, holds: metresApart < 0.001 },
      details: { joints: joints.length, peerJoints: three.bones.length, clipsBlended: CLIPS.length, metresApart },
    }),
  ];
}
