import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { assetFields, parseSpecText } from "@crowdfarm/spec";
import { root } from "../support/needs.ts";

/** The `optimize` that gives every agent its finest body and an animation of its own. */
export const UNOPTIMISED = { lod: false, poseErrorPx: 0, cull: false };

/** A spec that can be changed and written anywhere, since its paths are absolute. */
export function readShot(file) {
  const spec = parseSpecText(readFileSync(file, "utf8"));
  const absolute = (name) => path.resolve(file, "..", name);
  for (const { value, replace } of assetFields(spec)) if (!value.includes(":")) replace(absolute(value));
  if (spec.rig?.file) spec.rig.file = absolute(spec.rig.file);
  return spec;
}

/**
 * Gives `work` a function that runs a spec with the built command. All its runs share one home, which starts empty,
 * and their files last until `work` ends.
 */
export async function withEmptyHome(work) {
  const scratch = mkdtempSync(path.join(tmpdir(), "crowdfarm-benchmark-"));
  let runs = 0;
  function run(spec) {
    const out = path.join(scratch, `out-${runs++}`);
    writeFileSync(`${out}.json`, JSON.stringify(spec));
    const command = [path.join(root, "dist/cli.js"), "run", `${out}.json`, "--out", out, "--json"];
    const env = { PATH: process.env.PATH, CROWDFARM_HOME: path.join(scratch, "home") };
    const started = performance.now();
    const printed = execFileSync(process.execPath, command, { env, stdio: "pipe", maxBuffer: 2 ** 28 });
    const seconds = (performance.now() - started) / 1000;
    const manifest = JSON.parse(readFileSync(path.join(out, "manifest.json")));
    return { out, seconds, jobs: JSON.parse(printed).jobs, manifest };
  }
  try {
    return await work(run);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** For each stage: its jobs, their CPU seconds, and the most memory that one took. */
export function byStage(jobs) {
  const stages = {};
  for (const { stage, cpuMs, peakMemoryMb } of jobs) {
    stages[stage] ??= { jobs: 0, cpuSeconds: 0, peakMb: 0 };
    stages[stage].jobs++;
    stages[stage].cpuSeconds += cpuMs / 1000;
    stages[stage].peakMb = Math.max(stages[stage].peakMb, peakMemoryMb);
  }
  for (const stage of Object.values(stages)) stage.cpuSeconds = Number(stage.cpuSeconds.toFixed(1));
  return stages;
}

/** Of one run. Its CPU time is that of its jobs. */
export function summaryOf({ seconds, jobs, manifest }) {
  const stages = byStage(jobs);
  return {
    seconds,
    cpuSeconds: jobs.reduce((sum, { cpuMs }) => sum + cpuMs, 0) / 1000,
    peakMb: Math.max(...Object.values(stages).map(({ peakMb }) => peakMb)),
    megabytes: manifest.files.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6,
    stats: manifest.stats,
    stages,
  };
}
