// The stadium example, made small, from its spec to OpenUSD.
import { readFileSync } from "node:fs";
import path from "node:path";
import { checkShot, parseSpecText } from "@crowdfarm/spec";
import { beforeAll, expect, it } from "vitest";
import { judge, readScene } from "../crowd/openusd.ts";
import { near, run } from "../crowd/shots.ts";
import { describeWith, root } from "../support/needs.ts";
import { planSpec } from "../support/run-stages.ts";

const example = parseSpecText(readFileSync(path.join(root, "examples/stadium/shot.yaml"), "utf8"));
const bowl = { field: [10, 6], corner: 1, tiers: [{ rows: 4, lift: 1, arc: [140, 220] }] };
const TINT = [0.5, 0.25, 1];
const FRAME = 1002;

function small({ layer, ...more } = {}) {
  const [fans] = example.layers;
  const cues = [{ to: "cheering", frame: 970, wave: { from: [-4, 1, -3], speed: 4 } }];
  const { fan } = example.characters;
  return {
    ...example,
    frames: "1001-1003",
    camera: {
      resolution: [960, 540],
      focalLength: 24,
      keys: [{ frame: 1, position: [-14, 4, 3], lookAt: [0, 2, -5] }],
    },
    set: [{ name: "stands", bowl }],
    characters: { fan: { ...fan, cast: { ...fan.cast, count: 13 } } },
    layers: [
      {
        ...fans,
        bowl,
        count: undefined,
        sections: [],
        scale: 1,
        tint: [TINT],
        motion: { ...fans.motion, cues },
        ...layer,
      },
    ],
    preview: { frames: false },
    ...more,
  };
}

const agentsOf = async ({ out }) => (await readScene(out, FRAME)).moments[0].layers.fans;
const bodyOf = ({ prototype }) => prototype.split("/").at(-3);
const linear = (hex) =>
  [1, 3, 5]
    .map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255)
    .map((c) => (c > 0.04045 ? ((c + 0.055) / 1.055) ** 2.4 : c / 12.92));

it("plans the whole example: 20,000 agents of over 200 distinct characters", async () => {
  const jobs = await planSpec(example);
  const { params } = jobs.find(({ name }) => name === "simulate/fans");
  const recipes = params.cast.map(
    ({ name }) => jobs.find((job) => job.name === `prepare/character/${name}`).params.recipe,
  );
  expect(params.params.count).toBe(20_000);
  expect(new Set(recipes.map((recipe) => JSON.stringify(recipe))).size).toBeGreaterThan(200);
});

describeWith(["openusd"], "a stand of one cast", () => {
  const farBodyPx = 100;
  let [far, own] = [];
  beforeAll(async () => {
    far = await run(small({ optimize: { farBodyPx, cull: false } }));
    own = await agentsOf(await run(small({ optimize: { farBodyPx: 0, cull: false } })));
  });

  it("is drawn as far bodies of each agent's own height and colours", async () => {
    const { characters } = checkShot(small(), new Map()).shot;
    const agents = Object.entries(await agentsOf(far));
    const bodies = new Set(agents.map(([, agent]) => bodyOf(agent)));
    expect([...bodies].filter((body) => !body.startsWith("fan_far_"))).toEqual([]);
    expect(bodies.size).toBeLessThan(new Set(Object.values(own).map(bodyOf)).size);
    for (const [id, { primvars, bounds }] of agents) {
      const { colors, body } = characters[bodyOf(own[id])].recipe;
      expect([primvars.tinted0, primvars.tinted3]).toEqual([near(linear(colors.skin)), near(linear(colors.trousers))]);
      expect(primvars.tinted2).toEqual(near(own[id].primvars.tinted0));
      expect(Math.abs(bounds[1][1] - own[id].bounds[1][1])).toBeLessThan(body.child ? 0.3 : 0.2);
    }
    expect(await judge("check", far.out)).toMatch(/^sound/);
  });

  it("writes only the bodies that the scene uses", async () => {
    const written = [...far.files].filter(([file]) => file.endsWith("/character.usda"));
    const levels = written.flatMap(([file, text]) =>
      Array.from(String(text).matchAll(/SkelRoot "(lod\d)"/g), ([, lod]) => `${file.split("/")[1]}/${lod}`),
    );
    const used = Object.values(await agentsOf(far)).map(({ prototype }) =>
      prototype.split("/").slice(-3, -1).join("/"),
    );
    expect(new Set(levels)).toEqual(new Set(used));
    expect(written).toHaveLength(new Set(used.map((body) => body.split("/")[0])).size);
    expect((await readScene(far.out, FRAME)).errors).toEqual([]);
  });

  it("keeps to its tolerance with far bodies, blends, look-at and expressions", async () => {
    const variant = async (more) =>
      (await run(small({ optimize: { lod: false, farBodyPx, cull: false, ...more } }))).out;
    const error = await judge(
      "poses",
      await variant({ poseErrorPx: 4 }),
      await variant({ poseErrorPx: 0 }),
      "--pixels=4",
    );
    expect(error).toMatch(/^largest vertex error [1-3]\./);
  });

  it("poses a coarse body from the joints that move it as from the whole skeleton", async () => {
    const at = (lod) => run(small({ optimize: { lod, farBodyPx: 0, poseErrorPx: 0, cull: false } }));
    const [coarse, fine] = [await at({ pixels: [900, 800, 700] }), await at(false)];
    expect(String(coarse.files.get("layers/fans/layer.usda"))).toContain('class "Joints0"');
    const [some, all] = [await agentsOf(coarse), await agentsOf(fine)];
    for (const [id, { bounds }] of Object.entries(some)) {
      for (const [i, value] of bounds.flat().entries())
        expect(Math.abs(value - all[id].bounds.flat()[i])).toBeLessThan(0.08);
    }
  });

  it("gives a promoted agent its own body, and a swapped one its new colours", async () => {
    const [promoted, swapped] = Object.keys(own).map(Number);
    const spec = small({ optimize: { farBodyPx, cull: false } });
    spec.characters.steward = { asset: "builtin:human", recipe: { hat: "cap" } };
    spec.edits = [
      { op: "promote", layer: "fans", ids: [promoted] },
      { op: "character", layer: "fans", ids: [swapped], character: "steward" },
    ];
    const edited = await run(spec);
    const [before, after] = [await agentsOf(far), await agentsOf(edited)];
    expect(bodyOf(after[swapped])).toBe("steward");
    expect(String(edited.files.get("layers/fans/promoted.usda"))).toContain(bodyOf(own[promoted]));
    for (const id of Object.keys(own).slice(2)) expect(after[id].bounds).toEqual(before[id].bounds);
    expect(await judge("check", edited.out)).toMatch(/^sound/);
  });
});
