// The figures in docs/animation.md: npx tsx tests/motion/feet-benchmark.ts
import { boxModel, buildHuman } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { SetPiece } from "@crowdfarm/crowd";
import { solvers, withPlantedFeet } from "@crowdfarm/solvers";
import { solverPlans } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { BODIES } from "./cast.ts";
import { COURSES, crowdOf, FPS, follow, judgeFeet, memberOf } from "./feet.ts";

const CAST = {
  human: memberOf(buildHuman(), ["idle", "walk", "run"]),
  mannequin: memberOf(await BODIES.mannequin(), ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"]),
  knight: memberOf(await BODIES.knight(), ["Idle", "Walking_A", "Running_A"]),
};

const box = (size, position) =>
  new SetPiece(boxModel(size), { keys: [{ frame: 0, position, rotation: [0, 0, 0], scale: [1, 1, 1] }] });

/** The `walk` solver, to and fro along a corridor that may climb stairs in its middle. */
async function counterflow(member, count, treads) {
  const width = count / 6;
  const steps = Array.from({ length: treads }, (_, i) =>
    box([width, 0.17, 8 - 0.29 * i], [0, 0.17 * (i + 0.5), 4 + 0.145 * i]),
  );
  const ground = (_, z) => 0.17 * Math.min(treads, Math.max(0, Math.floor(z / 0.29) + 1));
  const goals = [-6.5, 6.5].map((z, i) => ({
    name: `end${i}`,
    center: [0, ground(0, z), z],
    size: [width - 1, 1.5],
    wait: [0, 2],
  }));
  const params = z
    .object(solverPlans.walk.fields)
    .parse({ count, area: { center: [0, 0, -4], size: [width - 1, 7] }, goals, preRoll: 12 });
  const set = [box([width, 1, 16], [0, -0.5, 0]), ...steps];
  const input = {
    params,
    cast: [member],
    first: 1,
    last: 10 * FPS,
    fps: FPS,
    random: makeRandom(0, "feet"),
    set,
    warn() {},
  };
  const solved = await solvers.walk(input);
  const frames = Array.from({ length: input.last + 2 }, (_, frame) => structuredClone(solved.frameAt(frame)));
  const free = { ...solved, frameAt: (frame) => frames[frame] };
  return { free, locked: () => withPlantedFeet(free, input), last: input.last, ground };
}

const centimetres = (metres) => (100 * metres).toFixed(1);
for (const [body, member] of Object.entries(CAST)) {
  const runs = {};
  for (const [name, course] of Object.entries(COURSES))
    runs[name] = { ...(await follow(member, course, 6)), ground: course.ground };
  runs.counterflow = await counterflow(member, 24, 0);
  runs["counterflow on stairs"] = await counterflow(member, 24, 8);
  for (const [name, { free, locked, last, ground }] of Object.entries(runs)) {
    const [without, own] = [free, locked()].map((run) => judgeFeet(crowdOf(run, member.model, last), last, ground));
    const both = (figure, format = Math.round) =>
      `${figure} ${format(own[figure])} (${format(without[figure])} unlocked)`;
    console.log(
      `${body}, ${name}: ${[both("slide", centimetres), both("sunk", centimetres), both("flight"), both("knee")].join(", ")}`,
    );
  }
}

for (const treads of [0, 8]) {
  const { free, locked, last } = await counterflow(CAST.human, 300, treads);
  let offsets = 0;
  const costs = Array.from({ length: 4 }, () => {
    const { frameAt } = locked();
    const start = process.cpuUsage();
    offsets = 0;
    for (let frame = 0; frame <= last; frame++) offsets += frameAt(frame).offsets?.rows.length ?? 0;
    const { user, system } = process.cpuUsage(start);
    return user + system;
  });
  const each = (total) => (total / (free.agents.ids.length * (last + 1))).toFixed(1);
  console.log(`${treads} stairs: ${each(Math.min(...costs))} µs of CPU and ${each(offsets)} offsets a walker-frame`);
}
