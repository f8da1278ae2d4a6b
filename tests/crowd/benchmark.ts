import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { assetFields, parseSpecText } from "@crowdfarm/spec";
import { root } from "../support/needs.ts";
import { judge } from "./openusd.ts";

// npx tsx tests/crowd/benchmark.ts SPEC [--judge]
// Runs a whole shot with the built command, from an empty home. With --judge, OpenUSD then checks both promises on it.

const [file, flag] = process.argv.slice(2);
const scratch = mkdtempSync(path.join(tmpdir(), "crowdfarm-benchmark-"));
const spec = parseSpecText(readFileSync(file, "utf8"));
for (const { value, replace } of assetFields(spec)) if (!value.includes(":")) replace(path.resolve(file, "..", value));
if (spec.rig?.file) spec.rig.file = path.resolve(file, "..", spec.rig.file);

function run(name, changes = {}) {
  const [specFile, out] = [`${name}.json`, name].map((leaf) => path.join(scratch, leaf));
  writeFileSync(specFile, JSON.stringify({ ...spec, ...changes }));
  const started = performance.now();
  const printed = execFileSync(
    process.execPath,
    [path.join(root, "dist/cli.js"), "run", specFile, "--out", out, "--json"],
    {
      env: { PATH: process.env.PATH, CROWDFARM_HOME: path.join(scratch, "home") },
      stdio: ["ignore", "pipe", "ignore"],
      maxBuffer: 2 ** 28,
    },
  );
  const seconds = (performance.now() - started) / 1000;
  return {
    out,
    seconds,
    jobs: JSON.parse(printed).jobs,
    manifest: JSON.parse(readFileSync(path.join(out, "manifest.json"))),
  };
}

try {
  const cold = run("cold");
  const stages = {};
  for (const { stage, cpuMs, peakMemoryMb } of cold.jobs) {
    const { jobs = 0, cpuSeconds = 0, peakMb = 0 } = stages[stage] ?? {};
    stages[stage] = {
      jobs: jobs + 1,
      cpuSeconds: Math.round(10 * cpuSeconds + cpuMs / 100) / 10,
      peakMb: Math.max(peakMb, peakMemoryMb),
    };
  }
  console.table(stages);
  const megabytes = cold.manifest.files.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6;
  console.log({ seconds: cold.seconds, secondsAgain: run("again").seconds, megabytes, ...cold.manifest.stats });

  if (flag === "--judge") {
    const variant = (name, optimize) => run(name, { optimize, preview: { frames: false } }).out;
    console.log(await judge("check", cold.out));
    console.log(
      await judge(
        "poses",
        variant("shared", { lod: false }),
        variant("unshared", { lod: false, poseErrorPx: 0, cull: false }),
      ),
    );
    const tightest = { margin: 0, keepNear: 0 };
    console.log(
      await judge(
        "picture",
        variant("culled", { poseErrorPx: 0, cull: tightest }),
        variant("whole", { poseErrorPx: 0, cull: false }),
      ),
    );
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
