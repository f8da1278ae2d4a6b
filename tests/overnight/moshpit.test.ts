import { CAPACITY } from "@crowdfarm/solvers/moshpit";
import sharp from "sharp";
import { describe, expect, it, onTestFinished } from "vitest";
import { capsulesAt, openCollided, overlapRemoved, strayOf, verticesOf } from "../crowd/overlap.ts";
import { csv, fans, GROUND, runners, shot } from "../crowd/shots.ts";
import { planSpec, readBlob, runStages } from "../support/run-stages.ts";

const FRAMES = [1, 2, 3, 4];
const optimize = { cull: false };

async function collided(spec, options = {}, frames = FRAMES) {
  const { name } = spec.layers[0];
  const run = await runStages(spec, { until: `collide/merge/${name}`, ...options });
  return { ...run, ...(await openCollided(run, readBlob, name, frames)) };
}

/** Bodies that writhe in a box which moves and turns. */
function heap(moshpit, more = {}) {
  const keys = [{ frame: 1 }, { frame: 4, position: [1, 0, 0], rotation: [0, 10, 0] }];
  const layer = { name: "heap", solver: "pack", guide: "box", fill: "volume", count: 60, characters: ["person"] };
  return shot({
    optimize,
    set: [{ name: "box", box: [4, 2.5, 2.2], keys, visible: false }],
    layers: [{ ...layer, clips: ["crawl", "climb", "cheer"], radius: 0.3, moshpit, ...more }],
  });
}

const path = (id, [x, z], [toX, toZ], last) => [
  [id, 0, x, 0, z],
  [id, last, toX, 0, toZ],
];

describe("Moshpit", () => {
  it.each(["limits", "motors"])("removes three quarters of the overlap with %s, at tile borders too", async (drive) => {
    const run = await collided(heap({ drive, tileSize: 20 }));
    const { within, border } = overlapRemoved(run, FRAMES);
    expect(run.tiles.map(({ phase }) => phase)).toEqual([0, 1, 2]);
    expect(Math.min(within.before, border.before)).toBeGreaterThan(1);
    expect(within.removed).toBeGreaterThan(0.75);
    expect(border.removed).toBeGreaterThan(0.75);
  });

  it("works on the pose that modifiers give, and leaves those outside its region as colliders", async () => {
    const modifiers = [{ type: "bend", degrees: [-60, 60] }];
    const run = await collided(heap({ region: { center: [-2, 0, 0], size: [4, 9, 9] } }, { modifiers }));
    const { within, unselected } = overlapRemoved(run, FRAMES);
    expect(within.removed).toBeGreaterThan(0.75);
    expect(unselected.removed).toBeGreaterThan(0.75);
    const { values } = run.after.agents.attributes.find(({ name }) => name === "physics");
    const rows = [...values.keys()];
    expect(rows.filter((row) => values[row])).toEqual([...run.tileOf.keys()]);
    expect(Math.abs(run.tileOf.size - 30)).toBeLessThan(8);
    for (const row of rows.filter((row) => !values[row])) expect(strayOf(run, row, 2)).toBe(0);
  });

  it("gives the same poses however many shards there are, when there are more tiles than phases", async () => {
    const runs = [];
    for (const shards of [1, 3]) runs.push(await collided(heap({ tileSize: 2, shards, preRoll: 1 }, { count: 24 })));
    const [one, three] = runs.map(({ outputs }) => outputs.get("collide/merge/heap")["offsets/0"].sha256);
    expect(three).toBe(one);
    expect(new Set(runs[1].tiles.map(({ shard }) => shard)).size).toBeGreaterThan(1);
  });

  it("halves a tile that has more contacts than it can hold, and fails where even one agent has", async () => {
    const { contacts } = CAPACITY;
    onTestFinished(() => void Object.assign(CAPACITY, { contacts }));
    CAPACITY.contacts = 200;
    const run = await collided(heap({ tileSize: 61 }));
    expect(run.logs.get("collide/heap/0.0")).toEqual([
      expect.stringMatching(/at most 1?\d\d contacts .* solved in \d+ parts/),
    ]);
    expect(overlapRemoved(run, FRAMES).within.removed).toBeGreaterThan(0.75);
    CAPACITY.contacts = 2;
    await expect(runStages(heap({ tileSize: 61, preRoll: 1 }))).rejects.toThrow(
      /the layer "heap": Moshpit cannot solve the agent at .*: around it there are over 2 contacts/,
    );
  });

  it.each(["limits", "motors"])(
    "keeps a runner that touches nothing within 6 mm, far from the origin, with %s",
    async (drive) => {
      const frames = Array.from({ length: 24 }, (_, i) => i + 1);
      const rows = [...path(0, [9000, 0], [9000, 5], 25), ...path(1, [9000.9, 0], [9000.9, 5], 25)];
      const spec = shot({ optimize, frames: "1-24", layers: [runners({ moshpit: { drive } })] });
      const run = await collided(spec, { files: { "runners.csv": csv("id,frame,x,y,z", rows) } }, frames);
      expect(run.tileOf.size).toBe(2);
      expect(Math.max(...frames.flatMap((frame) => [0, 1].map((agent) => strayOf(run, agent, frame))))).toBeLessThan(
        0.006,
      );
    },
  );

  it("parts two who brush by, with what they hold, and then gives them back their animation", async () => {
    const frames = Array.from({ length: 40 }, (_, i) => i + 1);
    const rows = [...path(0, [0, -0.8], [0, 1.5], 41), ...path(1, [0.3, 0.8], [0.3, -1.5], 41)];
    const spawn = [{ name: "bags", characters: ["bag"], joint: "LeftHand" }];
    const characters = { person: { asset: "builtin:human" }, bag: { asset: "builtin:drone", height: 0.05 } };
    const spec = shot({ optimize, characters, frames: "1-40", layers: [runners({ spawn, moshpit: true })] });
    const run = await collided(spec, { files: { "runners.csv": csv("id,frame,x,y,z", rows) } }, frames);
    const [walker] = run.tileOf.keys();
    const strays = frames.map((frame) => strayOf(run, walker, frame));
    const worst = frames[strays.indexOf(Math.max(...strays))];
    expect(Math.max(...strays)).toBeGreaterThan(0.05);
    expect(overlapRemoved(run, frames).within.removed).toBeGreaterThan(0.75);
    expect([strays[0], strays.at(-1)].every((metres) => metres < 0.006)).toBe(true);

    const bag = run.after.agents.carriers.indexOf(walker);
    const hand = run.after.modelOf(walker).skeleton.joints.indexOf("LeftHand");
    const reach = (crowd) => {
      const { middle } = capsulesAt(crowd, walker, worst).find(({ joint }) => joint === hand);
      return Math.hypot(
        ...verticesOf(crowd, bag, worst)
          .slice(0, 3)
          .map((value, axis) => value - middle.getComponent(axis)),
      );
    };
    expect(strayOf(run, bag, worst)).toBeGreaterThan(0.03);
    expect(reach(run.after)).toBeCloseTo(reach(run.before), 2);
  });

  it.each([
    ["builtin:human", ["idle"]],
    ["builtin:crawler", ["idle"]],
    ["builtin:bird", undefined],
  ])("keeps %s out of the ground, and out of a wall that moves into it", async (asset, clips) => {
    const keys = [0, 12].map((frame) => ({ frame, position: [2 - frame / 12, 2, 0] }));
    const area = { center: [0, -0.03, 0], size: [0.01, 0.01] };
    const spec = shot({
      ...{ optimize, frames: "1-12", characters: { person: { asset } } },
      set: [GROUND, { name: "wall", box: [2, 9, 9], keys }],
      layers: [fans({ count: 1, area, clips, moshpit: true })],
    });
    const run = await collided(spec, {}, [12]);
    const depths = (crowd) =>
      [(end) => end.x, (end) => -end.y].map((into) =>
        Math.max(
          ...capsulesAt(crowd, 0, 12).flatMap(({ line, radius }) =>
            [line.start, line.end].map((end) => into(end) + radius),
          ),
        ),
      );
    expect(Math.min(...depths(run.before))).toBeGreaterThan(0.02);
    for (const [i, depth] of depths(run.after).entries()) expect(depth).toBeLessThan(depths(run.before)[i] / 4);
  });

  it.each([
    ["builtin:human", 3.4],
    ["builtin:car", 9],
  ])("lets %s go over flat ground as it is animated", async (asset, speed) => {
    const frames = Array.from({ length: 18 }, (_, i) => i + 1);
    const files = { "runners.csv": csv("id,frame,x,y,z", path(0, [0, 0], [0, speed], 24)) };
    const layers = [runners({ ground: "ground", moshpit: true })];
    const spec = shot({ frames: "1-18", set: [GROUND], characters: { person: { asset } }, layers });
    const run = await collided(spec, { files }, frames);
    expect(Math.max(...frames.map((frame) => strayOf(run, 0, frame)))).toBeLessThan(0.006);
  });

  it("does not sweep a particle that jumps through those between", async () => {
    const rows = [
      [0, 0, -10, 0, 0],
      [0, 2, -10, 0, 0],
      [0, 3, 10, 0, 0],
      [0, 9, 10, 0, 0],
      ...path(1, [0, 0.1], [0, 0.1], 9),
    ];
    const run = await collided(shot({ layers: [runners({ moshpit: true })] }), {
      files: { "runners.csv": csv("id,frame,x,y,z", rows) },
    });
    expect(Math.max(...FRAMES.flatMap((frame) => [0, 1].map((agent) => strayOf(run, agent, frame))))).toBeLessThan(
      0.006,
    );
  });

  it("warns of an agent that a wall holds far from its animation", async () => {
    const files = { "runners.csv": csv("id,frame,x,y,z", path(7, [0, 0], [0, 4], 24)) };
    const set = [{ name: "wall", box: [9, 9, 1], position: [0, 0, 1.2] }];
    const { manifest } = await runStages(
      shot({ optimize, frames: "1-20", set, layers: [runners({ moshpit: true })] }),
      { files },
    );
    expect(manifest.warnings).toEqual([
      expect.stringMatching(/from simulated frame \d+, agent 7 is held up to [23]\.\d m/),
    ]);
  });

  it("takes only the set's triangles that are near its agents, and halves a tile that is near too many", async () => {
    const { triangles } = CAPACITY;
    onTestFinished(() => void Object.assign(CAPACITY, { triangles }));
    const strips = Array.from(
      { length: 400 },
      (_, i) => `v ${i / 4} 0.03 9\nv ${i / 4 + 0.25} 0.03 9\nv ${i / 4} 0.03 -9\nf -3 -2 -1\n`,
    );
    const files = {
      "floor.obj": strips.join(""),
      "runners.csv": csv(
        "id,frame,x,y,z",
        [10, 90].flatMap((x, id) => path(id, [x, 0], [x, 0], 9)),
      ),
    };
    const logOf = async (most) => {
      CAPACITY.triangles = most;
      const spec = shot({
        set: [{ name: "floor", asset: "floor.obj" }],
        layers: [runners({ moshpit: { preRoll: most } })],
      });
      const run = await collided(spec, { files });
      expect(Math.min(strayOf(run, 0, 2), strayOf(run, 1, 2))).toBeGreaterThan(0.02);
      return run.logs.get("collide/runners/0.0")[0];
    };
    expect(await logOf(50)).not.toContain("parts");
    expect(await logOf(25)).toContain("solved in 2 parts");
    await expect(logOf(5)).rejects.toThrow("over 5 triangles of the set. Name a lighter, hidden piece in moshpit.set");
  });

  it("asks for memory by the ragdolls that it can have", async () => {
    const most = async (layer, frames = "1-48") => {
      const jobs = await planSpec(shot({ frames, layers: [fans(layer)] }));
      return Math.max(...jobs.filter(({ stage }) => stage === "collide").map(({ memoryMb }) => memoryMb));
    };
    expect(await most({ count: 6, moshpit: true }, "1-1000")).toBeLessThan(900);
    expect(await most({ count: 550_000, moshpit: { region: { center: [0, 0, 0], size: [3, 3, 3] } } })).toBeLessThan(
      1400,
    );
  });

  it("takes the nearest of those in view, and shows their capsules in the preview", async () => {
    const places = [
      [0, 30],
      [0, 18],
      [40, 22],
      [1, 12],
      [-1, 15],
      [0, 0],
    ];
    const files = {
      "runners.csv": csv(
        "id,frame,x,y,z",
        places.flatMap((place, id) => path(id, place, place, 9)),
      ),
    };
    const pictures = [];
    for (const showCapsules of [false, true]) {
      const spec = shot({ preview: { frames: 1 }, layers: [runners({ moshpit: { nearest: 2, showCapsules } })] });
      const run = await collided(spec, { files, until: undefined });
      expect([...run.tileOf.keys()]).toEqual([1, 4]);
      const read = (file) => sharp(run.files.get(file)).raw().toBuffer();
      const { agents } = JSON.parse(run.files.get("preview/ids/1.json"));
      pictures.push({ agents, ids: await read("preview/ids/1.png"), colors: await read("preview/1.png") });
    }
    const changed = (id) => {
      const { agents, ids, colors } = pictures[0];
      const own = [...ids.keys()].filter(
        (at) => ids[at - (at % 3) + 2] === 1 + agents.findIndex((agent) => agent.id === id),
      );
      return own.filter((at) => colors[at] !== pictures[1].colors[at]).length / own.length;
    };
    expect(changed(1)).toBeGreaterThan(0.9);
    expect(changed(5)).toBe(0);
  });

  it("warns when it selects nobody, sees the camera only to pick the nearest, and refuses an unknown set piece", async () => {
    const region = { center: [500, 0, 0], size: [1, 1, 1] };
    const { manifest, jobs } = await runStages(shot({ layers: [fans({ moshpit: { region } })] }));
    expect(manifest.warnings).toEqual([expect.stringContaining("collide/merge/fans: Moshpit selects no agent")]);
    expect(jobs.filter(({ stage, inputs }) => stage === "collide" && inputs.camera)).toEqual([]);
    await expect(planSpec(shot({ set: [GROUND], layers: [fans({ moshpit: { set: "grund" } })] }))).rejects.toThrow(
      /layers\[0\]\.moshpit\.set: .*"grund".*Did you mean "ground"/,
    );
  });
});
