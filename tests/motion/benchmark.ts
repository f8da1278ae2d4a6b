// The figures in docs/motion.md: npx tsx tests/motion/benchmark.ts [keys a second]
import { KeyReducer, packClip, perform, Retargeter } from "@crowdfarm/motion";
import { BODIES, CAPTURES, takeOf } from "./cast.ts";
import { inThree, judgeArms, judgeFeet } from "./judges.ts";

/** CPU milliseconds, the least of a few runs. */
function cost(work) {
  const times = Array.from({ length: 8 }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

const RATE = Number(process.argv[2] ?? 60);
const millimetres = (lengths) => lengths.map((metres) => (metres * 1000).toFixed(1)).join(" / ");
const takes = await Promise.all(CAPTURES.map(takeOf));
const performances = takes.map((take) => perform(take, { rate: RATE }));
const poses = performances.reduce((sum, { times }) => sum + times.length, 0);
console.log(
  `${CAPTURES.join(" / ")}: ${poses} poses, prepared in ${cost(() => takes.map((take) => perform(take, { rate: RATE }))).toFixed(0)} ms`,
);

for (const [name, load] of Object.entries(BODIES)) {
  const model = await load();
  const retargeter = new Retargeter(model);
  const retarget = () => performances.map((performance) => retargeter.retarget(performance));
  const clips = retarget();
  const reducer = new KeyReducer(model);
  const reduce = () => clips.map((clip) => reducer.reduce(clip, 0.002));
  const bytes = (list) => list.flatMap(Object.values).reduce((sum, value) => sum + (value.byteLength ?? 0), 0);
  const body = inThree(model);
  const feet = reduce().map((clip) => judgeFeet(body, clip));
  console.log(name, {
    "ms to prepare": cost(() => new Retargeter(model)).toFixed(1),
    "µs a pose": ((cost(retarget) * 1000) / poses).toFixed(1),
    "µs a pose to reduce": ((cost(reduce) * 1000) / poses).toFixed(1),
    "bytes a pose, whole and packed": [clips, clips.map((clip) => packClip(model.skeleton, clip))].map((list) =>
      Math.round(bytes(list) / poses),
    ),
    "slide, mm": millimetres(feet.map(({ slide }) => slide)),
    "sunk, mm": millimetres(feet.map(({ sunk }) => sunk)),
    grounded: feet.map(({ grounded }) => grounded.toFixed(2)).join(" / "),
  });
  if (name !== "widest") continue;
  for (const clearArms of [false, true]) {
    const arms = new Retargeter(model, { clearArms });
    const depths = performances.map((performance) => judgeArms(body, arms.retarget(performance), 60));
    console.log(`clearArms ${clearArms}: deepest, mm`, millimetres(depths.map((list) => Math.max(...list))));
  }
}
