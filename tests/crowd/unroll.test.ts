// Rigid and baked layers, against the skinned scene as OpenUSD poses it.
import { beforeAll, expect, it } from "vitest";
import { describeWith } from "../support/needs.ts";
import { planSpec, runStages } from "../support/run-stages.ts";
import { judge, readScene } from "./openusd.ts";
import { run } from "./shots.ts";
import { crawlerShot, layerBytes, mixedFiles, mixedShot } from "./unroll-shots.ts";

describeWith(["openusd"], "a shot in each unroll mode", () => {
  const runs = {};
  beforeAll(async () => {
    for (const mode of ["skinned", "rigid", "baked"]) runs[mode] = await run(mixedShot(mode), { files: mixedFiles });
  });

  it("has baked points where skinning puts them, through the shutter", async () => {
    expect(await judge("split", runs.baked.out, runs.skinned.out)).toMatch(
      /^(\w+: 0\.0000\d m and 0\.00\d px(; |$)){3}/,
    );
    expect(runs.baked.manifest.warnings).toEqual([]);
  });

  it("reports the error of each rigid layer, and no more", async () => {
    const figures = await judge("split", runs.rigid.out, runs.skinned.out);
    expect(figures).not.toMatch(/^fault/);
    for (const { name, splitError } of runs.rigid.manifest.layers) {
      const [, metres, pixels] = figures.match(`${name}: (\\S+) m and (\\S+) px`).map(Number);
      expect(splitError.metres).toBeLessThan(metres + 0.001);
      expect(splitError.pixels).toBeLessThan(pixels + 0.1);
    }
    expect(runs.rigid.manifest.warnings).toEqual([expect.stringMatching(/rigid split of "fans" .* px .* baked/)]);
  });

  it("has usdrecord load a rigid scene through the scene delegate", () => {
    const commands = Object.values(runs).map(({ manifest }) => manifest.render.chunks[0].command.join(" "));
    expect(commands).toEqual([commands[0], `env USDIMAGINGGL_ENGINE_ENABLE_SCENE_INDEX=0 ${commands[0]}`, commands[0]]);
  });

  it("keeps agents, prototypes, primvars, materials and the promoted", async () => {
    const [skinned, ...others] = await Promise.all(Object.values(runs).map(({ out }) => readScene(out, 1, 3)));
    const kept = ({ moments, materials, referenced, errors, complaints }) => ({
      agents: moments.flatMap(({ layers }) =>
        Object.values(layers)
          .flatMap(Object.entries)
          .map(([id, { position, prototype, primvars }]) => [id, position, prototype, primvars]),
      ),
      ...{ promoted: moments.map(({ promoted }) => promoted), materials, referenced, errors, complaints },
    });
    const { stats, layers } = runs.skinned.manifest;
    expect(stats.prototypes).toBeLessThan(stats.delivered - 1);
    expect(layers[0].lods.filter(Boolean)).toHaveLength(3);
    for (const other of others) {
      expect(kept(other)).toEqual(kept(skinned));
      for (const { extents, layers } of other.moments) {
        for (const [name, agents] of Object.entries(layers)) {
          const [low, high] = extents[name];
          const corners = Object.values(agents).flatMap(({ bounds }) => bounds);
          expect(corners.filter((at) => at.some((v, i) => v < low[i] - 1e-4 || v > high[i] + 1e-4))).toEqual([]);
        }
      }
    }
  });
});

it("writes unshared crawlers at least 10 times smaller as rigid than as baked", async () => {
  const bytes = async (mode) => layerBytes((await runStages(crawlerShot(mode, { count: 6, frames: "1-3" }))).manifest);
  expect((await bytes("baked")) / (await bytes("rigid"))).toBeGreaterThan(10);
});

it("reruns only the layer's own unroll jobs when its mode changes", async () => {
  const [skinned, rigid] = await Promise.all(["skinned", "rigid"].map((mode) => planSpec(crawlerShot(mode))));
  const changed = rigid.filter(({ params }, i) => JSON.stringify(params) !== JSON.stringify(skinned[i].params));
  expect([...new Set(changed.map(({ params }) => params.part))]).toEqual(["layer", "clip"]);
});
