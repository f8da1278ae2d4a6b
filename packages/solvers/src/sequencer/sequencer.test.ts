import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { motionSchema } from "../plan.ts";
import { human, member, simulate } from "../testing/simulate.ts";

const stand = (count, motion, more) =>
  simulate(
    "stand",
    { count, area: { size: [40, 40] }, speed: 1 },
    { motion, cast: [member("person", ["idle"])], ...more },
  );
const stateOf = (...clips) => ({ clips, speed: 1 });
const statesOf = (...clips) => Object.fromEntries(clips.map((clip) => [clip, stateOf(clip)]));
const frames = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
const main = (entries) => entries.reduce((a, b) => (b.weight > a.weight ? b : a));
const gap = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

describe("the stack", () => {
  const CLIPS = ["idle", "cheer", "walk", "run", "sit", "clap", "wave", "crawl"];
  const FPS = 240;
  const BLEND = 0.8;
  const fastest = ({ joints }, last) => {
    const poses = frames(1, last).map((frame) => Object.values(joints(0, frame)));
    return (
      FPS *
      Math.max(...poses.slice(1).map((pose, i) => Math.max(...pose.map((place, joint) => gap(place, poses[i][joint])))))
    );
  };

  it("makes no pop when a cue lands in a four-way blend", async () => {
    const alone = await Promise.all(
      CLIPS.map((clip) => stand(1, { states: statesOf(clip), start: clip }, { fps: FPS, last: 600 })),
    );
    // Blending adds at most the body's span, at 1.5 times the mean rate of a fade, for each of the four that overlap.
    const bound = Math.max(...alone.map((one) => fastest(one, 600))) + (4 * 1.5 * 1.75) / BLEND;
    // A joint that jumped by 10 cm would break it.
    expect(bound).toBeLessThan(0.1 * FPS);

    const order = fc.shuffledSubarray(CLIPS, { minLength: 5, maxLength: 5 });
    const gaps = fc.array(fc.double({ min: 5, max: 60, noNaN: true }), { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(order, gaps, fc.constantFrom("walk", "idle"), async ([start, ...cued], waits) => {
      const cues = cued.map((to, i) => ({ to, frame: 10 + waits.slice(0, i + 1).reduce((a, b) => a + b) }));
      const run = await stand(1, { states: statesOf(...CLIPS), start, cues, blend: BLEND }, { fps: FPS, last: 480 });
      expect(run.playing(0, Math.floor(cues[3].frame)).length).toBeGreaterThanOrEqual(4);
      expect(fastest(run, 480)).toBeLessThan(bound);
      expect(main(run.playing(0, 480)).clip).toBe(cued[3]);
    });
    await fc.assert(property, { numRuns: 40, seed: 1 });
  });

  it("drops a clip only once one above it is wholly in", async () => {
    const cues = [
      { to: "cheer", frame: 10 },
      { to: "clap", frame: 16 },
    ];
    const { playing } = await stand(1, { states: statesOf("cheer", "clap"), cues, blend: 0.5 }, { last: 30 });
    const weights = (frame) => Object.fromEntries(playing(0, frame).map(({ clip, weight }) => [clip, weight]));
    expect(weights(16)).toEqual({ idle: 0.5, cheer: 0.5 });
    expect(Object.keys(weights(21))).toEqual(["idle", "cheer", "clap"]);
    expect(weights(22)).toEqual({ cheer: 0.5, clap: 0.5 });
    expect(weights(28)).toEqual({ clap: 1 });
  });

  it("blends a walk and a run in step", async () => {
    const { playing } = await stand(
      1,
      { states: statesOf("walk", "run"), start: "walk", cues: [{ to: "run", frame: 7 }], blend: 2 },
      { last: 50 },
    );
    for (const frame of frames(8, 50)) {
      const [walk, run] = playing(0, frame).map(({ clip, time }) => {
        const { plant, period } = human.clips.find(({ name }) => name === clip).gait;
        return (2 * Math.PI * (time - plant)) / period;
      });
      expect(Math.cos(walk - run)).toBeCloseTo(1, 5);
    }
  });
});

it("changes primary pose at most half as often as random sequencing, in chunks of about 4 s", async () => {
  async function changes(similar) {
    const run = await stand(
      40,
      { states: { seated: stateOf("sit_fidget") }, start: "seated", similar },
      { fps: 2, last: 240 },
    );
    let [count, cuts] = [0, 0];
    for (let agent = 0; agent < 40; agent++) {
      // Told by where the hands and the head are, and not by the sequencer's own labels.
      const places = frames(1, 120).map((second) => run.joints(agent, 2 * second));
      let held = places[0];
      for (const [i, now] of places.entries()) {
        const differs = (other) =>
          ["LeftHand", "RightHand", "Head"].some((joint) => gap(now[joint], other[joint]) > 0.15);
        const isSettled = places[i + 1] && !differs(places[i + 1]);
        if (isSettled && differs(held)) count++;
        if (isSettled) held = now;
      }
      const times = frames(1, 240).map((frame) => main(run.playing(agent, frame)).time);
      cuts += times.filter((time, i) => i > 0 && Math.abs(time - times[i - 1] - 0.5) > 0.01).length;
    }
    return { count, secondsPerCut: (40 * 120) / cuts };
  }
  const [annotated, random] = [await changes(undefined), await changes(0)];
  expect(random.count).toBeGreaterThan(400);
  expect(annotated.count / random.count).toBeLessThan(0.5);
  expect(random.secondsPerCut).toBeGreaterThan(3.5);
  expect(random.secondsPerCut).toBeLessThan(5);
});

describe("a motion tree", () => {
  const tree = {
    start: "seated",
    states: { seated: stateOf("sit"), up: stateOf("idle"), cheering: { ...stateOf("cheer"), hold: 1, next: "seated" } },
    transitions: [
      { from: "seated", to: "up", clip: "stand_up" },
      { from: "up", to: "cheering" },
      { from: "cheering", to: "seated", clip: "sit_down" },
    ],
  };
  const story = ({ playing }, last) =>
    frames(1, last)
      .map((frame) => main(playing(0, frame)).clip)
      .filter((clip, i, all) => clip !== all[i - 1]);

  it("finds its way through transitions, holds, and goes on", async () => {
    expect(story(await stand(1, { ...tree, cues: [{ to: "cheering", frame: 5 }] }, { last: 200 }), 200)).toEqual([
      ...["sit", "stand_up", "cheer", "sit_down", "sit"],
    ]);
  });

  it("counts a cue from before the first frame", async () => {
    expect(story(await stand(1, { ...tree, cues: [{ to: "up", frame: -500 }] }, { last: 9 }), 9)).toEqual(["idle"]);
  });

  it.each(["own", "walk"])("leaves %s and enters at the exact points that it names", async (from) => {
    const transitions = [{ from, to: "cheer", leave: [0.25, 0.75], enter: 1, blend: 1 }];
    const motion = { start: from, states: statesOf("walk", "cheer"), transitions, cues: [{ to: "cheer", frame: 3 }] };
    const { playing } = await stand(20, motion, { last: 20, cast: [member("person", ["walk"])] });
    for (let agent = 0; agent < 20; agent++) {
      const frame = frames(1, 20).find((one) => playing(agent, one).length === 2);
      const [walk, cheer] = playing(agent, frame).map(({ time }) => time);
      expect(cheer - 1).toBeLessThanOrEqual(1 / 24 + 1e-6);
      expect(Math.min(...[0.25, 0.75].map((point) => Math.abs(walk - (cheer - 1) - point)))).toBeLessThan(1e-4);
    }
  });

  it("names a state that is not there", () => {
    const { error } = motionSchema.safeParse({ ...tree, cues: [{ to: "cheerin", frame: 1 }] });
    expect(error.issues).toMatchObject([
      { path: ["cues", 0, "to"], message: 'there is no state "cheerin". Did you mean "cheering"?' },
    ]);
  });
});

describe("a cue", () => {
  /** For each agent, its place and the frame on which its cheer begins. */
  async function starts(cue, last = 60) {
    const { playing, positions } = await stand(
      60,
      { states: statesOf("cheer"), cues: [{ to: "cheer", ...cue }] },
      { last },
    );
    const begins = (agent) =>
      frames(1, last).find((frame) => playing(agent, frame).some(({ clip }) => clip === "cheer"));
    return positions().map((position, agent) => ({ position, frame: begins(agent) }));
  }

  it("spreads from a point", async () => {
    for (const { position, frame } of await starts({ frame: 5, wave: { from: [3, 0, 0], speed: 24 } })) {
      expect(frame).toBe(Math.ceil(5 + gap(position, [3, 0, 0])));
    }
  });

  it("goes round", async () => {
    for (const {
      position: [x, , z],
      frame,
    } of await starts({ frame: 1, wave: { around: [0, 0, 0], start: 90, speed: -240 } })) {
      expect(frame).toBe(Math.ceil(1 + ((450 - (Math.atan2(x, z) * 180) / Math.PI) % 360) / 10));
    }
  });

  it("keeps to its region, its share and its delay", async () => {
    const all = await starts({ frame: 10, region: { center: [10, 0], size: [20, 40] }, share: 0.7, delay: [4, 12] });
    const cued = all.filter(({ frame }) => frame);
    expect(cued.every(({ position, frame }) => position[0] >= 0 && frame > 14 && frame <= 22)).toBe(true);
    expect(new Set(cued.map(({ frame }) => frame)).size).toBeGreaterThan(4);
    expect(cued.length / all.filter(({ position }) => position[0] >= 0).length).toBeCloseTo(0.7, 0.5);
  });

  it("catches a walker as it enters, and gives it back to its solver", async () => {
    const states = { waving: { ...stateOf("wave"), hold: 1, next: "own" } };
    const motion = { states, cues: [{ to: "waving", region: { center: [2, 0], radius: 1 } }] };
    const { playing } = await simulate(
      "particles",
      { asset: "t" },
      { motion, last: 72, table: "id,frame,x,y,z\n1,0,0,0,0\n1,80,4,0,0" },
    );
    expect([19, 35, 72].map((frame) => main(playing(0, frame)))).toMatchObject([
      { clip: "walk", weight: 1 },
      { clip: "wave", weight: 1 },
      { clip: "walk", weight: 1 },
    ]);
  });
});

it.each([
  ["any", 8],
  [[1], 9],
])("turns back from a transition that leaves at %j, in the middle of another", async (leave, frame) => {
  const transitions = [
    { from: "sit", to: "idle", clip: "stand_up" },
    { from: "idle", to: "cheer", leave },
  ];
  const cues = [
    { to: "idle", frame: 2 },
    { to: "cheer", frame: 8 },
    { to: "idle", frame },
  ];
  const motion = { start: "sit", states: statesOf("sit", "idle", "cheer"), transitions, cues };
  const { playing } = await stand(1, motion, { last: 40 });
  expect([18, 40].map((one) => playing(0, one))).toMatchObject([[{ clip: "stand_up" }], [{ clip: "idle" }]]);
});

it("falls into step without a jump when the solver sets off", async () => {
  const table = [
    "id,frame,x,y,z",
    ...frames(1, 6).flatMap((id) => [`${id},0,0,0,0`, `${id},10,0,0,0`, `${id},60,0,0,2.7`]),
  ];
  const motion = { start: "run", states: statesOf("run") };
  const { playing } = await simulate("particles", { asset: "t" }, { motion, last: 50, table: table.join("\n") });
  const { duration } = human.clips.find(({ name }) => name === "run");
  for (const agent of frames(0, 5)) {
    const strides = frames(1, 50).map((frame) => playing(agent, frame)[0].time / duration);
    const steps = strides.slice(1).map((now, i) => Math.abs(((now - strides[i] + 1.5) % 1) - 0.5));
    expect(Math.max(...steps)).toBeLessThan(0.08);
  }
});

it("warns of a cue for a value that no agent has", async () => {
  const motion = { states: statesOf("cheer"), cues: [{ to: "cheer", frame: 1, where: { section: "hom" } }] };
  const { warnings } = await simulate("stadium", { asset: "t" }, { motion, table: "x,y,z,section\n0,0,0,home" });
  expect(warnings).toEqual([`motion.cues[0].where: no agent's section is "hom". Did you mean "home"?`]);
});
