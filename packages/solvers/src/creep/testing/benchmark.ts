// The figures of docs/creep.md: npx tsx packages/solvers/src/creep/testing/benchmark.ts

import { distanceTo, examplePiece, skinnedByThree } from "../../../../../tests/support/swarm-pieces.ts";
import { on } from "./scenes.ts";

const FRAMES = 48;
const [creature, street] = await Promise.all(["creature", "street"].map(examplePiece));
const skinned = await skinnedByThree("creature");
const curves = {
  up: [
    [8, 1, 5],
    [7, 8, 6],
    [4, 14, 4],
    [3, 22, 7],
    [0, 30, 4],
  ],
};

async function cpuOf(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1000];
}

async function measure(name, solver, fields, held) {
  const run = (last) => on(solver, { creature, street }, { preRoll: 0, ...fields }, { curves, last });
  await run(1);
  const [, setUp] = await cpuOf(() => run(1));
  const [result, whole] = await cpuOf(() => run(FRAMES + 1));
  const triangles = skinned(FRAMES / 24);
  const places = result.places(FRAMES + 1);
  const off = Math.max(...held(result, places).map((place) => distanceTo(triangles, place)));
  const perFrame = ((whole - setUp) / FRAMES).toFixed(0);
  console.log(
    `${name}: set-up ${setUp.toFixed(0)} ms, a frame ${perFrame} ms, off the skin ${(1000 * off).toFixed(4)} mm`,
  );
  if (solver !== "creep") return;
  const gaps = places.map((a) => places.reduce((least, b) => (a === b ? least : Math.min(least, a.distanceTo(b))), 9));
  const [least, hundredth] = [0, 0.01].map((share) => gaps.sort((a, b) => a - b)[share * gaps.length] / fields.spacing);
  console.log(`  nearest neighbour: least ${least.toFixed(2)}, first percentile ${hundredth.toFixed(2)} spacings`);
}

const creep = { guide: "creature", curves: "up" };
await measure("1,000 creepers", "creep", { ...creep, count: 1000, spacing: 0.7 }, (_, places) => places);
await measure("10,000 creepers", "creep", { ...creep, count: 10_000, spacing: 0.25, scale: 0.35 }, (_, places) =>
  places.slice(0, 1000),
);
const to = { guide: "street", center: [0, 20, 0], size: [51, 30, 40] };
await measure(
  "20 strands of 1,500",
  "strand",
  { count: 1500, strands: [{ count: 20, from: { guide: "creature" }, to }] },
  (_, places) => places.slice(0, 120).filter((_, agent) => agent % 6 < 3),
);
