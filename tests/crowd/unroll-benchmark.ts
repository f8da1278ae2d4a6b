import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { root } from "../support/needs.ts";
import { planSpec } from "../support/run-stages.ts";
import { judge } from "./openusd.ts";
import { crawlerShot, layerBytes } from "./unroll-shots.ts";

// npx tsx tests/crowd/unroll-benchmark.ts COUNT FRAMES POSE_ERROR_PX MODE... [--judge]
// Unrolls a square of crawlers with the built command. With --judge, OpenUSD compares each mode with the first, skinned.

const [count, frames, poseErrorPx, ...modes] = process.argv.slice(2).filter((word) => word !== "--judge");
const scratch = mkdtempSync(path.join(tmpdir(), "crowdfarm-benchmark-"));

try {
  for (const mode of modes) {
    const spec = crawlerShot(mode, { count: Number(count), frames, poseErrorPx: Number(poseErrorPx) });
    const [specFile, out] = [`${mode}.json`, mode].map((leaf) => path.join(scratch, leaf));
    writeFileSync(specFile, JSON.stringify(spec));
    const printed = execFileSync(
      process.execPath,
      [path.join(root, "dist/cli.js"), "run", specFile, "--out", out, "--json"],
      {
        env: { PATH: process.env.PATH, CROWDFARM_HOME: path.join(scratch, "home") },
        stdio: ["ignore", "pipe", "ignore"],
      },
    );
    const jobs = JSON.parse(printed).jobs.filter(({ stage }) => stage === "unroll");
    const planned = (await planSpec(spec)).filter(({ stage }) => stage === "unroll");
    const manifest = JSON.parse(readFileSync(path.join(out, "manifest.json")));
    const [{ stats, lods, splitError }] = manifest.layers;
    console.log(mode, {
      megabytes: layerBytes(manifest) / 1e6,
      cpuSeconds: jobs.reduce((sum, { cpuMs }) => sum + cpuMs, 0) / 1000,
      peakMb: Math.max(...jobs.map(({ peakMemoryMb }) => peakMemoryMb)),
      estimateMb: Math.max(...planned.map(({ memoryMb }) => memoryMb)),
      ...{ prototypes: stats.prototypes, lods, splitError },
    });
    if (process.argv.includes("--judge") && mode !== modes[0]) {
      console.log(await judge("split", out, path.join(scratch, modes[0])));
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
