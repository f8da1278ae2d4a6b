// The figures in docs/flood.md: npx tsx packages/solvers/src/flood/testing/benchmark.ts
import { simulate } from "../../testing/simulate.ts";
import { accelerations, crawlerOf, crossings, leastGap, street, twitches, zigzags } from "./scenes.ts";

const FRAMES = 48;
const SPACING = 0.7;
const set = street();
const fields = {
  count: 6000,
  spacing: SPACING,
  speed: 6,
  area: { center: [0, -35], size: [16, 40] },
  goal: [0, 0, 70],
  preRoll: 3,
};

const start = process.cpuUsage();
const run = await simulate("flood", fields, { cast: [crawlerOf()], set, last: FRAMES });
const { user, system } = process.cpuUsage(start);
const jolts = accelerations(run, FRAMES);
const turns = twitches(run, FRAMES);
console.table({
  agents: run.agents.ids.length,
  "CPU seconds": (user + system) / 1e6,
  "peak MB": process.resourceUsage().maxRSS / 1024,
  "least gap, in spacings": leastGap(run, FRAMES) / SPACING,
  "crossings of the set": crossings(run, set, FRAMES),
  "median acceleration, m/s²": jolts[jolts.length >> 1],
  "99th percentile": jolts[Math.floor(0.99 * jolts.length)],
  greatest: jolts.at(-1),
  "zigzags, %": 100 * zigzags(run, FRAMES),
  "change of turn, degrees: 99th percentile": turns[Math.floor(0.99 * turns.length)],
  "greatest change of turn": turns.at(-1),
});
