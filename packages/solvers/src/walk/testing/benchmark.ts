// The figures in docs/walk.md: npx tsx packages/solvers/src/walk/testing/benchmark.ts
import { walk } from "../run.ts";
import { blockScene, corner, corridorTime, counterflowScene, evacuation, ringSpeed, weidmann } from "./scenes.ts";
import { closest, inputOf, least, longestStall, most, walked } from "./walked.ts";

const SEEDS = [0, 1, 2, 3, 4];
const range = (values, digits = 1) => `${least(values).toFixed(digits)} to ${most(values).toFixed(digits)}`;

async function bySeed(run, seeds = SEEDS) {
  const results = [];
  for (const seed of seeds) results.push(await run(seed));
  return (read, digits) => range(results.map(read), digits);
}

console.log(`RiMEA 1: ${(await bySeed(corridorTime))((seconds) => seconds)} s`);

const corners = await bySeed(corner);
console.log(`RiMEA 6: ${corners((it) => it.through, 0)} through, ${corners((it) => it.clearance, 2)} m from a wall`);

for (const doors of [4, 2]) {
  const rooms = await bySeed(
    (seed) => evacuation({ count: 1000, size: [30, 20], doors, limit: 2000 / doors, seed }),
    [0, 1],
  );
  console.log(
    `RiMEA 9, ${doors} doors: ${rooms((it) => it.seconds, 0)} s, ${rooms((it) => it.clearance, 2)} m from a wall`,
  );
}

for (const density of [0.5, 1, 1.5, 2, 2.5, 3]) {
  const rings = await bySeed(
    (seed) => ringSpeed({ density, radius: 8, width: 3, settle: 30, seconds: 10, seed }),
    [0, 1],
  );
  console.log(`${density} a m²: ${rings((it) => it.speed, 2)} m/s, against ${weidmann(density).toFixed(2)}`);
}

const flows = await bySeed((seed) =>
  walked(counterflowScene({ each: 150, rate: 2.5, length: 30, width: 5, seconds: 130, seed }), 6),
);
console.log(
  `counterflow: ${flows(({ agents, last }) => agents.dies.filter((frame) => frame < last).length, 0)} of 300 through,`,
  `longest stall ${flows((it) => longestStall(it.tracks))} s, centres ${flows((it) => closest(it.frames), 2)} m apart`,
);

for (const count of [1000, 5000]) {
  const input = inputOf(blockScene(count, 10, 0));
  const cpu = (since = undefined) => Object.values(process.cpuUsage(since)).reduce((a, b) => a + b) / 1000;
  const started = process.cpuUsage();
  const { frameAt } = await walk(input);
  const setUp = cpu(started);
  for (let frame = 0; frame <= input.last; frame++) frameAt(frame);
  console.log(
    `${count} round a block: ${setUp.toFixed(0)} ms to set up, ${((cpu(started) - setUp) / input.last).toFixed(1)} ms a frame`,
  );
}
