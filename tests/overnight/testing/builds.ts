// Copies of the built product, each with one change.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readJson, root } from "../../../scripts/root.mjs";
import { until } from "../../support/until.ts";

/** Gives the path of the copy's command. */
function patchedBuild(folder, pattern, replacement) {
  const built = path.join(root, "dist");
  const dist = path.join(folder, "dist");
  cpSync(built, dist, { recursive: true });
  // Only what an install has beside it, so that a library which the bundles left out is missed.
  const dependencies = Object.keys(readJson("package.json").dependencies).map((name) => `node_modules/${name}`);
  for (const name of ["package.json", ...dependencies]) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    symlinkSync(path.join(root, name), path.join(folder, name));
  }
  const files = readdirSync(dist)
    .filter((name) => name.endsWith(".js"))
    .map((name) => path.join(dist, name));
  const matching = files.filter((file) => pattern.test(readFileSync(file, "utf8")));
  if (matching.length === 0) throw new Error(`Nothing in ${built} matches ${pattern}. Bring this patch up to date.`);
  for (const file of matching) writeFileSync(file, readFileSync(file, "utf8").replace(pattern, replacement));
  return path.join(dist, "cli.js");
}

/** A release from before the last change to `lod`. */
export function olderBuild(folder) {
  return patchedBuild(folder, /\bLOD_VERSION = "(\d+)"/, (_, version) => `LOD_VERSION = "${version - 1}"`);
}

/**
 * A build whose `simulate` first holds its thread, with no turn of the event loop, for as long as its layer is held. A heavy shot
 * would do the same, but for a time that depends on the machine.
 */
export function holdableBuild(folder) {
  const holds = path.join(folder, "holds");
  mkdirSync(holds, { recursive: true });
  const wrapper = `async function simulate(context) {
    const fs = process.getBuiltinModule("node:fs");
    const hold = ${JSON.stringify(holds + path.sep)} + context.params.layer;
    if (fs.existsSync(hold)) fs.appendFileSync(hold + ".pids", process.pid + "\\n");
    while (fs.existsSync(hold)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    const outputs = await simulateUnheld(context);
    setImmediate(() => fs.writeFileSync(hold + ".finished", ""));
    return outputs;
  }
  async function simulateUnheld(context) {`;
  const cli = patchedBuild(folder, /(?:async )?function simulate\(context\) \{/, () => wrapper);

  function hold(layer) {
    const file = path.join(holds, layer);
    writeFileSync(file, "");
    writeFileSync(`${file}.pids`, "");
    const pids = () => readFileSync(`${file}.pids`, "utf8").split("\n").slice(0, -1).map(Number);
    return {
      /** Of every stage process that has been caught. */
      pids,
      /** Waits for the nth of them, and gives its id. */
      caught: (nth = 1) => until(`process ${nth} is simulating "${layer}"`, () => pids()[nth - 1], { everyMs: 10 }),
      release: () => rmSync(file),
      /** Waits until a stage process has sent its worker the result. */
      finished: () => until(`"${layer}" has been simulated`, () => existsSync(`${file}.finished`)),
    };
  }
  return { cli, hold, releaseAll: () => rmSync(holds, { recursive: true, force: true }) };
}
