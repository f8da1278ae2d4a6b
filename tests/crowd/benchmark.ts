import { readShot, summaryOf, withEmptyHome } from "../bench/run-shot.ts";
import { judge } from "./openusd.ts";

// npx tsx tests/crowd/benchmark.ts SPEC [--judge]
// Runs any shot with the built command, from an empty home. With --judge, OpenUSD then checks both promises on it.

const [file, flag] = process.argv.slice(2);
const spec = readShot(file);

await withEmptyHome(async (run) => {
  const cold = run(spec);
  const { stages, ...summary } = summaryOf(cold);
  console.table(stages);
  console.log({ ...summary, secondsAgain: run(spec).seconds });
  if (flag !== "--judge") return;

  const variant = (optimize) => run({ ...spec, optimize, preview: { frames: false } }).out;
  console.log(await judge("check", cold.out));
  console.log(await judge("poses", variant({ lod: false }), variant({ lod: false, poseErrorPx: 0, cull: false })));
  const [culled, whole] = [{ margin: 0, keepNear: 0 }, false].map((cull) => variant({ poseErrorPx: 0, cull }));
  console.log(await judge("picture", culled, whole));
});
