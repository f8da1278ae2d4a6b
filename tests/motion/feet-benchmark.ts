// The figures in docs/animation.md: npx tsx tests/motion/feet-benchmark.ts
import { buildHuman } from "@crowdfarm/character";
import { BODIES } from "./cast.ts";
import { counterflow } from "./counterflow.ts";
import { COURSES, crowdOf, follow, judgeFeet, memberOf } from "./feet.ts";

const CAST = {
  human: memberOf(buildHuman(), ["idle", "walk", "run"]),
  mannequin: memberOf(await BODIES.mannequin(), ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"]),
  knight: memberOf(await BODIES.knight(), ["Idle", "Walking_A", "Running_A"]),
};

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
