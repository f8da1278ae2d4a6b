// The figures in docs/traffic.md and docs/flock.md:
// npx tsx packages/solvers/src/testing/movers-benchmark.ts [traffic|flyers|flock]
import { makeRandom } from "@crowdfarm/common";
import { solvers } from "../index.ts";
import * as scene from "./bodies.ts";
import { inputFor, simulate } from "./simulate.ts";

const { block, building, builtin, framesOf, hullsOf, line, living, overlaps, ring, speedAt, trespassers } = scene;
const FRAMES = 96;

async function cpuSeconds(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** Times a solver, then runs it again to judge every eighth frame, and half way to the next. */
async function measure(name, solver, fields, more, hulls = []) {
  let simulation;
  const setUp = await cpuSeconds(async () => {
    simulation = await solvers[solver](inputFor(solver, fields, { ...more, last: FRAMES, warn: console.warn }));
  });
  const frames = await cpuSeconds(() => {
    for (let frame = 0; frame < FRAMES; frame++) simulation.frameAt(frame);
  });
  const run = await simulate(solver, fields, { ...more, last: FRAMES });
  const moments = framesOf(FRAMES, 8).flatMap((frame) => [0, 0.5].map((offset) => [frame, offset]));
  const speeds = living(run, 1).map((agent) => speedAt(run, agent, 1));
  console.log(name, {
    "s to set up and pre-roll": setUp.toFixed(1),
    "ms a frame": ((1000 * frames) / FRAMES).toFixed(1),
    "alive on the first frame": speeds.length,
    "% of those over 1 m/s": ((100 * speeds.filter((speed) => speed > 1).length) / speeds.length).toFixed(1),
    "boxes that meet": moments.flatMap(([frame, offset]) => overlaps(run, frame, offset)).length,
    "in a hull or under the ground":
      hulls.length > 0 ? moments.flatMap((moment) => trespassers(run, hulls, ...moment, () => 0)).length : "not judged",
  });
}

async function traffic() {
  const cast = [builtin("car", 8), builtin("bus"), builtin("truck")];
  const rings = Array.from({ length: 100 }, (_, i) => ring(300 + 6 * i));
  const [fields, more] = [
    { lanes: "roads", count: 10_000 },
    { cast, curves: () => rings },
  ];
  await measure("10,000 vehicles on 100 rings", "traffic", fields, more);

  const streets = Array.from({ length: 32 }, (_, i) => 100 * i + 50).flatMap((at) => [
    line([
      [0, at - 2],
      [3200, at - 2],
    ]),
    line([
      [3200, at + 2],
      [0, at + 2],
    ]),
    line([
      [at - 2, 3200],
      [at - 2, 0],
    ]),
    line([
      [at + 2, 0],
      [at + 2, 3200],
    ]),
  ]);
  await measure("10,000 vehicles at 1,024 crossroads", "traffic", fields, { cast, curves: () => streets });

  const steadyGap = (2 + 20 * 1.6) / Math.sqrt(1 - (20 / (120 / 3.6)) ** 4);
  const drivers = { speed: 120 / 3.6, headway: 1.6, acceleration: 0.73, braking: 1.67, cornering: 1000, preRoll: 600 };
  const loop = {
    cast: [scene.boxMember("car", [1.8, 1.4, 5])],
    curves: () => [ring((10 * (steadyGap + 5)) / (2 * Math.PI))],
  };
  const steady = await simulate("traffic", { lanes: "ring", count: 10, ...drivers }, loop);
  console.log(
    `at a gap of ${steadyGap.toFixed(3)} m, where the formula gives 20 m/s: ${speedAt(steady, 0, 1).toFixed(3)} m/s`,
  );
}

async function flyers() {
  const random = makeRandom(0, "city")("buildings");
  const city = Array.from({ length: 12 }, (_, kind) => {
    const [width, height] = [18 + 14 * random(kind), 20 + 12 * kind];
    const lots = Array.from({ length: 1000 }, (_, lot) => lot).filter(
      (lot) => Math.floor(12 * random(lot, 1)) === kind,
    );
    return building(
      [block([width, 0.7 * height, 26]), block([0.6 * width, height, 14])],
      lots.map((lot) => [60 * (lot % 32), 60 * Math.floor(lot / 32), 360 * random(lot, 2), 0.8 + 0.4 * random(lot, 3)]),
    );
  });
  const fields = { buildings: "city", count: 15_000, followers: { characters: ["barge"] } };
  const more = { cast: [builtin("drone"), builtin("barge")], buildings: () => city };
  await measure("15,000 flyers round 1,000 placements of 12", "flyers", fields, more, hullsOf(city));
}

async function flock() {
  const birds = { count: 5000, area: { radius: 40 }, altitude: [20, 60], goals: [{ position: [0, 40, 0] }] };
  await measure("5,000 birds round one goal", "flock", birds, { cast: [builtin("bird")] });
  const herd = { count: 5000, area: { radius: 100 }, goals: [{ position: [0, 0, 1000] }] };
  await measure("a herd of 5,000", "flock", herd, { cast: [scene.boxMember("beast", [0.4, 0.6, 1.2])] });
}

for (const [name, run] of Object.entries({ traffic, flyers, flock }))
  if ((process.argv[2] ?? name) === name) await run();
