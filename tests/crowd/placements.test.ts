// Elements at their placements, from a spec to OpenUSD.
import { checkShot, parseSpecText } from "@crowdfarm/spec";
import { Document, NodeIO } from "@gltf-transform/core";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { planSpec, runStages } from "../support/run-stages.ts";
import { crowdOf, EVERYONE, FILES, HOUSE, lookingFrom, placing, standers, town, walker } from "./elements.ts";
import { judge, readScene } from "./openusd.ts";
import { csv, near, run } from "./shots.ts";

const files = FILES;
const row = (count, step) => Array.from({ length: count }, (_, i) => ({ position: [step * (i - (count >> 1)), 0, 0] }));

describeWith(["openusd"], "a placed element", () => {
  it("has its agents and its set where three.js puts them, from the frame that it starts on", async () => {
    const placements = [
      { id: 40, position: [-20, 1, -5], rotation: [10, 70, -20], scale: 2, start: 13 },
      { id: 41, position: [9, 0, 3], start: 25 },
    ];
    const post = { name: "post", box: [0.02, 0.02, 0.02], position: [1, 2, 3] };
    const { out, manifest } = await run(town({ set: [post], layers: [walker()] }, placements, { optimize: EVERYONE }), {
      files,
    });
    const { moments, errors } = await readScene(out, 3);
    const agents = Object.values(moments[0].layers.town);
    expect([agents.length, errors, manifest.warnings]).toEqual([2, [], []]);

    placements.forEach(({ id, position, rotation = [0, 0, 0], scale = 1, start }, i) => {
      const turn = new Quaternion().setFromEuler(new Euler(...rotation.map((angle) => (angle * Math.PI) / 180), "ZYX"));
      const root = new Matrix4().compose(new Vector3(...position), turn, new Vector3(scale, scale, scale));
      const agent = agents.find(({ primvars }) => primvars.placement === id);
      expect(agent.position).toEqual(near(new Vector3((start + 2) / 24, 0, 2).applyMatrix4(root).toArray()));
      expect(agent.forward).toEqual(near(new Vector3(scale, 0, 0).applyQuaternion(turn).toArray()));
      expect(agent.primvars.element).toBe("house");
      expect(moments[0].elements.town[i].bounds[0]).toEqual(near(new Vector3(1, 2, 3).applyMatrix4(root).toArray(), 1));
    });
    expect(await judge("check", out)).toMatch(/^sound/);
  });
});

describe("placements", () => {
  it("take their own start times, characters and tints, from one simulation", async () => {
    const characters = { person: { asset: "builtin:human", cast: { count: 4, height: 1.75 } } };
    const spec = town({ frames: "1-200", layers: [walker({ tint: 0.5 })] }, row(30, 0), {
      characters,
      optimize: { cull: false },
    });
    const ran = await runStages(spec, { files });
    const agents = await crowdOf(ran, "town", 1);
    expect(ran.jobs.filter(({ stage }) => stage === "simulate").map(({ name }) => name)).toEqual([
      "simulate/house/walker",
    ]);
    const distinct = (read) => new Set(agents.map((agent) => String(read(agent)))).size;
    expect(distinct(({ id }) => id)).toBe(30);
    expect(distinct(({ position }) => position)).toBeGreaterThan(20);
    expect(distinct(({ tint }) => tint)).toBe(30);
    expect(distinct(({ character }) => character)).toBeGreaterThan(1);
  });

  it("are not expanded outside the view or behind another, and lose nobody that the cull would keep", async () => {
    const placements = [{}, { position: [0, 0, -30] }, { position: [300, 0, 0] }, { position: [0, 0, 200] }];
    const wall = { ...HOUSE, box: [60, 30, 6] };
    const spec = town({ set: [wall], layers: [standers(10)] }, placements);
    const [placed, whole] = [await runStages(spec), await runStages({ ...spec, optimize: { cull: false } })];
    const [some, all] = [await crowdOf(placed, "town", 1), await crowdOf(whole, "town", 1)];
    expect(some).toEqual(all.filter(({ placement }) => placement === 0));
    expect([all.length, placed.manifest.stats]).toMatchObject([40, { simulated: 40, delivered: 10 }]);
  });

  it("keep their ids, places and looks from another camera and in a trimmed shot, which simulate nothing", async () => {
    const layers = [placing(row(5, 25), { time: { range: "1-8" } })];
    const spawn = [{ characters: ["cube"], joint: "head", share: 0.5, minPx: 0 }];
    const first = town({ layers: [standers(6, { spawn })] }, undefined, {
      layers,
      camera: lookingFrom([-20, 3, 60], [-25, 1, 0]),
    });
    const second = { ...first, frames: "3-5", camera: lookingFrom([20, 9, 70], [15, 0, 0]) };
    const runs = [await runStages(first), await runStages(second)];
    const [one, other] = await Promise.all(runs.map((ran) => crowdOf(ran, "town", 3)));
    const shared = one.filter(({ id }) => other.some((agent) => agent.id === id));
    expect(shared.length).toBeGreaterThan(6);
    expect(shared.length).toBeLessThan(Math.min(one.length, other.length));
    expect(other).toEqual(expect.arrayContaining(shared));
    const simulations = runs.map(({ jobs }) => jobs.filter(({ stage }) => stage === "simulate"));
    expect(simulations[1]).toEqual(simulations[0]);
  });

  it("come alike from the spec, a table and a glTF's nodes", async () => {
    const placements = [
      { element: "house", position: [3, 0, -4], rotation: [0, 90, 0], scale: 1.5 },
      { element: "hut", position: [-8, 1, 0] },
    ];
    const document = new Document();
    const group = document.createNode("block").setTranslation([1, 0, 0]);
    group.addChild(
      document
        .createNode("house.001")
        .setTranslation([2, 0, -4])
        .setScale([1.5, 1.5, 1.5])
        .setRotation([0, Math.SQRT1_2, 0, Math.SQRT1_2]),
    );
    group.addChild(document.createNode("hut_7").setTranslation([-9, 1, 0]));
    document.createScene().addChild(group);
    const own = {
      "town.glb": await new NodeIO().writeBinary(document),
      "town.csv": csv("Element,tx,ty,tz,heading,pscale,district", [
        ["house", 3, 0, -4, 90, 1.5, "north"],
        ["hut", -8, 1, 0, 0, 1, "south"],
      ]),
    };
    const elements = ["house", "hut"].map((name, i) => ({ name, frames: "1-9", layers: [standers(2 + i)] }));
    const from = async (more) => {
      const layers = [placing(undefined, { elements: ["house", "hut"], ...more })];
      return crowdOf(
        await runStages(town({}, undefined, { elements, layers, optimize: { cull: false } }), { files: own }),
        "town",
        1,
      );
    };
    const listed = (await from({ placements })).map((agent) => ({ ...agent, position: near(agent.position) }));
    const tabled = await from({ asset: "town.csv" });
    expect(listed).toHaveLength(5);
    expect(await from({ asset: "town.glb" })).toMatchObject(listed);
    expect(tabled).toMatchObject(listed);
    expect(tabled.map(({ district }) => district)).toEqual(["north", "north", "south", "south", "south"]);

    group.setScale([-1, 1, 1]);
    own["town.glb"] = await new NodeIO().writeBinary(document);
    await expect(from({ asset: "town.glb" })).rejects.toThrow(
      /^the layer "town": "town.glb": the node "house.001" is mirrored/,
    );
    own["town.csv"] = "element,x,z\nhouse,0,0\nhuts,1,1";
    await expect(from({ asset: "town.csv" })).rejects.toThrow(
      /"town": "town.csv", line 3: "huts" is not among.* Did you mean "hut"/,
    );
  });
});

describe("a wrong element", () => {
  const house = { layers: [standers(2)] };
  const again = (more = {}) => ({ ...house, spawn: [{ element: "house", position: [3, 0, 0], ...more }] });
  const carrying = (spawn) => ({ set: [HOUSE], layers: [standers(1, { spawn: [spawn] })] });

  it.each([
    [town(again()), /layers\[0\]: in "town", "house" spawns "house" without end/],
    [town({ ...house, frames: "1-3" }), /elements\[0\].frames: "house" simulates 3 frames, and "town" plays 4/],
    [town(house, [{ element: "huose" }]), /placements\[0\].element: there is no element "huose". Did you mean "house"/],
    [town(house, [{ id: 1 }, {}]), /placements\[1\].id: another placement has the id 1/],
    [town({ set: [HOUSE] }), /the elements of "town" have no agents/],
    [town({ ...house, hull: ["wall"], set: [HOUSE] }), /hull\[0\]: there is no set piece "wall"/],
    [town({ ...house, set: [{ ...HOUSE, keys: [{ frame: 1 }] }] }), /elements\[0\].set\[0\]: .* must be still/],
    [town({ layers: [standers(1, { area: { ground: "walls" } })] }, [{}], { set: [HOUSE] }), /no set piece "walls"/],
    [town({ layers: [placing([{}])] }), /elements\[0\].layers\[0\].solver: an element cannot place/],
    [
      town(carrying({ element: "house", depth: 1 })),
      /spawn\[0\].element: "house" has a set, which an agent cannot carry/,
    ],
    [town(carrying({ characters: ["cube"], joint: "Hed" })), /spawn\[0\].joint: .* joint "Hed". Did you mean "Head"/],
    [town(carrying({ characters: ["cube"], with: ["tlak"] })), /spawn\[0\].with\[0\]: .* clip "tlak"/],
    [town(carrying({ characters: ["cube"], from: ["car"] })), /from\[0\]: "car" is not among the layer's characters/],
    [town(carrying({ characters: ["cube"], clips: ["fly"] })), /spawn\[0\].clips\[0\]: "cube" has no clip "fly"/],
    [town(carrying({})), /spawn\[0\]: needs either an element or characters/],
  ])("is refused by field: %#", (spec, message) => {
    expect(() => checkShot(spec, new Map())).toThrow(message);
  });

  it("may spawn itself within a depth, a shrinking scale or a budget", async () => {
    const budgeted = town(again(), undefined, { layers: [placing([{}], { budget: 10 })] });
    for (const spec of [town(again({ depth: 2 })), town(again({ scale: 0.5 })), budgeted])
      expect((await planSpec(spec)).filter(({ stage }) => stage === "simulate")).toHaveLength(1);
  });

  it("names itself and its layer when its solver fails, or a placement starts too late", async () => {
    await expect(runStages(town({ layers: [standers(500, { spacing: 1 })] }))).rejects.toThrow(
      /^the layer "standers" of the element "house": only \d+ of 500 agents fit/,
    );
    await expect(runStages(town(house, [{ start: 38 }]))).rejects.toThrow(
      /starts on frame 38 of "house", which can start from 1 to 37/,
    );
  });

  it("keeps the zeros of names", () => {
    const text =
      "elements: [{ name: 010, layers: [{ name: 020, spawn: [{ element: 030 }] }] }]\nlayers: [{ elements: [010] }]";
    expect(parseSpecText(text)).toEqual({
      elements: [{ name: "010", layers: [{ name: "020", spawn: [{ element: "030" }] }] }],
      layers: [{ elements: ["010"] }],
    });
  });
});
