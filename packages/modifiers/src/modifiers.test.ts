// Poses are measured by three.js's own hierarchy of bones.
import { buildHuman, PROP_BUILDERS, weightAt } from "@crowdfarm/character";
import { Crowd, makeFrame } from "@crowdfarm/crowd";
import { Bone, Euler, Quaternion, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { compileModifiers } from "./index.ts";
import { modifierSchema } from "./plan.ts";

const human = buildHuman();
const DEGREES = 180 / Math.PI;

/** One agent at (1, 0, 2), which faces +X. Gives its bones on a frame, in its own space. */
function posed(
  modifiers,
  { stack = [["idle", 0, 1]], attributes = {}, frame = 0, blend = "local", model = human } = {},
) {
  const agents = {
    ...{ characters: ["person"], ids: Float64Array.of(7), character: [0], scale: [1], born: [-99], dies: [99] },
    ...{ attributes: [], frameAttributes: Object.keys(attributes), stackDepth: stack.length },
  };
  const state = makeFrame(agents);
  state.positions.set([1, 0, 2]);
  state.orientations.set([0, Math.SQRT1_2, 0, Math.SQRT1_2]);
  state.attributes.set(Object.values(attributes));
  stack.forEach(([clip, time, weight], at) => {
    [state.clips[at], state.times[at], state.weights[at]] = [
      model.clips.findIndex(({ name }) => name === clip),
      time,
      weight,
    ];
  });
  const clips = [["person", model.clips.map(({ name }) => [name, name])]];
  const settings = {
    modifiers: modifierSchema.array().parse(modifiers),
    blend,
    layer: "fans",
    seed: 0,
    fps: 24,
    clips,
  };
  const pose = model.skeleton.restPose.slice();
  new Crowd(agents, [model], new Map([[frame, state]]), 0, compileModifiers(settings, agents, [model])).pose(
    0,
    frame,
    0,
    pose,
  );

  const bones = model.skeleton.joints.map(() => new Bone());
  bones.forEach((bone, joint) => {
    bone.position.fromArray(pose, 10 * joint);
    bone.quaternion.fromArray(pose, 10 * joint + 3);
    bones[model.skeleton.parents[joint]]?.add(bone);
  });
  const bone = (name) => bones[model.skeleton.joints.indexOf(name)];
  const turn = (name) => bone(name).getWorldQuaternion(new Quaternion());
  return {
    ...{ pose, bone, turn },
    place: (name) => bone(name).getWorldPosition(new Vector3()),
    aim(name) {
      const { x, y, z } = new Vector3(0, 0, 1).applyQuaternion(turn(name));
      return [Math.atan2(x, z) * DEGREES, Math.asin(y) * DEGREES];
    },
  };
}

const near = (values, digits = 0) => values.map((value) => expect.closeTo(value, digits));

describe("lookAt", () => {
  /** Far off, at angles from the way that the agent faces. */
  const towards = (yaw, pitch) => {
    const { x, y, z } = new Vector3(0, 0, 1000).applyEuler(new Euler(-pitch / DEGREES, (90 + yaw) / DEGREES, 0, "YXZ"));
    return [x, y, z];
  };
  const look = (yaw, pitch, more, options) =>
    posed([{ type: "lookAt", target: towards(yaw, pitch), ...more }], options);

  it.each([
    ["idle", 1.5],
    ["cheer", 0.3],
    ["sit", 2],
  ])("points the face at its target during %s", (clip, time) => {
    const options = { stack: [[clip, time, 1]] };
    const turned = look(50, -20, {}, options);
    expect(turned.aim("Head")).toEqual(near([50, -20]));
    expect(turned.place("LeftFoot")).toEqual(posed([], options).place("LeftFoot"));
  });

  it("spreads the turn over the spine and the head", () => {
    const plain = posed([]);
    const share = (turned, name) =>
      turned.turn(name).angleTo(plain.turn(name)) / turned.turn("Head").angleTo(plain.turn("Head"));
    expect(["Hips", "Spine", "Chest", "Neck"].map((name) => share(look(60, 0), name))).toEqual(
      near([0, 0.15, 0.3, 0.65], 2),
    );
    expect(share(look(60, 0, { spine: 0.8 }), "Chest")).toBeCloseTo(0.8);
  });

  it("keeps to its limits and its weight, and lets go of what passes behind without a jump", () => {
    expect(look(-110, 70, { limits: { yaw: 60, pitch: 30 } }).aim("Head")).toEqual(near([-60, 30]));
    const [own] = posed([]).aim("Head");
    expect(
      look(60, 0, { weight: { attribute: "keen", times: 0.25 } }, { attributes: { keen: 2 } }).aim("Head")[0],
    ).toBeCloseTo((own + 60) / 2, 0);
    const round = Array.from({ length: 361 }, (_, yaw) => look(yaw, 0).aim("Head")[0]);
    expect(Math.max(...round.slice(1).map((yaw, i) => Math.abs(yaw - round[i])))).toBeLessThan(3);
  });

  it("follows keys, some frames behind", () => {
    const target = [
      { frame: 0, position: [1001, 1.5, 2] },
      { frame: 20, position: [1001, 1.5, -1998] },
    ];
    expect(posed([{ type: "lookAt", target, lag: 5 }], { frame: 15 }).aim("Head")).toEqual(near([45, 0]));
  });

  it("says which joint or attribute is not there", () => {
    expect(() => look(0, 0, { joints: ["Hed"] })).toThrow(
      'modifiers[0] of "fans": "person" has no joint "Hed". Did you mean "Head"?',
    );
    expect(() => look(0, 0, { weight: { attribute: "keen" } })).toThrow('has no attribute "keen" that is a number');
  });
});

/** A character whose clips are single poses: the rest pose, with some joints turned. */
function withPoses(poses) {
  const clips = Object.entries(poses).map(([name, turns]) => {
    const pose = human.skeleton.restPose.slice();
    for (const [joint, angles] of Object.entries(turns)) {
      const turn = new Quaternion().setFromEuler(new Euler(...angles.map((degrees) => degrees / DEGREES)));
      turn.toArray(pose, 10 * human.skeleton.joints.indexOf(joint) + 3);
    }
    return { name, duration: 0, times: Float32Array.of(0), poses: pose };
  });
  return { ...human, clips };
}

it("additive lays a pose over whatever plays, by its weight and below its joints", () => {
  const model = withPoses({ idle: { Head: [0, 30, 0] }, layer: { Head: [0, 40, 0], Hips: [0, 10, 0] } });
  const yaw = (more) => posed([{ type: "additive", clip: "layer", ...more }], { model }).aim("Head")[0];
  expect([yaw(), yaw({ weight: 0.5 }), yaw({ joints: ["Neck"] }), yaw({ with: ["layer"] })]).toEqual(
    near([80, 55, 70, 30], 2),
  );
});

it("a blend in object space keeps a head where both clips point it", () => {
  const opposite = new Euler().setFromQuaternion(
    new Quaternion()
      .setFromEuler(new Euler(1.2, 0, 0))
      .multiply(new Quaternion().setFromEuler(new Euler(0, 1.2, 0)))
      .invert(),
  );
  const head = opposite
    .toArray()
    .slice(0, 3)
    .map((radians) => radians * DEGREES);
  const model = withPoses({
    upright: {},
    twisted: { Spine: [1.2 * DEGREES, 0, 0], Chest: [0, 1.2 * DEGREES, 0], Head: head },
  });
  const stray = (blend) =>
    posed([], {
      model,
      blend,
      stack: [
        ["upright", 0, 0.5],
        ["twisted", 0, 0.5],
      ],
    })
      .turn("Head")
      .angleTo(new Quaternion()) * DEGREES;
  expect(stray("object")).toBeLessThan(0.1);
  expect(stray("local")).toBeGreaterThan(5);
});

it("timeWarp moves on the clips that have no gait, by the distance gone", () => {
  const warped = (clip) => posed([{ type: "timeWarp" }], { stack: [[clip, 0.1, 1]], attributes: { distance: 1 } }).pose;
  expect([...warped("cheer")]).toEqual(near([...posed([], { stack: [["cheer", 0.6, 1]] }).pose], 5));
  expect(warped("walk")).toEqual(posed([], { stack: [["walk", 0.1, 1]] }).pose);
});

it("swing widens the arms' swing with speed", () => {
  const reach = (modifiers, speed) => {
    const [forwards, backwards] = [0.55, 0.02].map((time) =>
      posed(modifiers, { stack: [["walk", time, 1]], attributes: { speed } }),
    );
    return forwards.bone("LeftUpperArm").quaternion.angleTo(backwards.bone("LeftUpperArm").quaternion);
  };
  expect([0, 3.2].map((speed) => reach([{ type: "swing" }], speed) / reach([], 0))).toEqual(near([0.7, 1.5], 1));
});

it("bend leans the chest into a turn", () => {
  const [straight, turning] = [0, 100].map((turn) => posed([{ type: "bend" }], { attributes: { turn } }));
  expect(turning.turn("Chest").angleTo(straight.turn("Chest")) * DEGREES).toBeCloseTo(15, 1);
  expect(turning.place("Head").x).toBeGreaterThan(straight.place("Head").x + 0.05);
});

it("expression sets a blend shape while its clips play, and a blink comes and goes", () => {
  const weightOf = (shape, modifier, options) =>
    posed([{ type: "expression", shape, ...modifier }], options).pose[
      weightAt(human.skeleton, human.skeleton.shapes.indexOf(shape))
    ];
  expect(
    weightOf(
      "shout",
      { with: ["cheer"], weight: 0.8 },
      {
        stack: [
          ["idle", 0, 0.75],
          ["cheer", 0, 0.25],
        ],
      },
    ),
  ).toBeCloseTo(0.2);
  const blinks = Array.from({ length: 96 }, (_, frame) => weightOf("blink", { every: 2, lasts: 0.25 }, { frame }));
  expect(blinks.filter((weight) => weight > 0.001).length).toBeCloseTo(12, -0.7);
  expect(Math.max(...blinks)).toBeGreaterThan(0.9);
});

it("warps the whole of a loop that it names, even in a blend, and never a clip that plays once", () => {
  const at = (modifiers, ...stack) => JSON.stringify(posed(modifiers, { stack }).pose);
  const warp = { type: "timeWarp", seconds: 0.5 };
  expect(at([warp], ["stand_up", 1, 1])).toBe(at([], ["stand_up", 1, 1]));
  expect(at([{ ...warp, with: ["cheer"] }], ["cheer", 0, 0.5], ["idle", 0, 0.5])).toBe(
    at([], ["cheer", 0.5, 0.5], ["idle", 0, 0.5]),
  );
});

describe("a layer with props", () => {
  const car = PROP_BUILDERS.get("car")();
  const compile = (modifier, models) => {
    const agents = { characters: models.map((_, i) => `number ${i}`), attributes: [], frameAttributes: [] };
    const stack = {
      modifiers: [modifierSchema.parse(modifier)],
      blend: "local",
      layer: "street",
      seed: 0,
      fps: 24,
      clips: [],
    };
    return compileModifiers(stack, agents, models).map((modifiers, i) => {
      const pose = models[i].skeleton.restPose.slice();
      modifiers.apply({}, pose);
      return pose.some((value, at) => value !== models[i].skeleton.restPose[at]);
    });
  };
  const bend = { type: "bend", degrees: 10 };

  it("passes over those that a modifier does not fit", () => {
    expect(compile(bend, [car, human])).toEqual([false, true]);
    expect(compile({ ...bend, joints: ["Spine"] }, [human, car])).toEqual([true, false]);
    expect(compile({ ...bend, joints: ["body"] }, [car, PROP_BUILDERS.get("cup")()])).toEqual([true, false]);
  });

  it("fails where it fits nobody, or misses one who is no prop", () => {
    expect(() => compile(bend, [car, car])).toThrow("is not recognised as a humanoid");
    expect(() => compile({ ...bend, joints: ["body"] }, [car, human])).toThrow('"number 1" has no joint "body"');
  });
});
