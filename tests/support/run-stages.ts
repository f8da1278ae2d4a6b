import { randomUUID } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { canonicalJson, sha256 } from "@crowdfarm/common";
import { assetFields, checkCatalog, checkShot, isCatalog } from "@crowdfarm/spec";
import { planCatalog, planShot, storeAsset } from "@crowdfarm/stages";
import { collectAsset, probeAsset } from "@crowdfarm/stages/probe";
import { runJob } from "@crowdfarm/stages/run";

// The real stages, one after another in this process, for tests of the crowd that have no need of a farm.

const blobs = new Map();
const finished = new Map();

export const readBlob = async (hash) => Buffer.from(blobs.get(hash));

async function write(bytes) {
  const blob = { sha256: sha256(bytes), bytes: bytes.length };
  blobs.set(blob.sha256, Buffer.from(bytes));
  return blob;
}

/** Puts ids in place of paths, whose files are found among `files` or else from `folder`. */
export async function resolveAssets(original, { files = {}, folder = "." } = {}) {
  const spec = structuredClone(original);
  const summaries = new Map();
  for (const { value, replace } of assetFields(spec)) {
    if (value.startsWith("builtin:")) continue;
    const asset = await collectAsset(path.basename(value), async (name) =>
      name in files
        ? Buffer.from(files[name])
        : readFile(path.resolve(folder, value, "..", name)).catch(() => undefined),
    );
    const id = await storeAsset(asset, write);
    summaries.set(id, await probeAsset(asset));
    replace(id);
  }
  return { spec, summaries };
}

export async function planSpec(original, options) {
  const { spec, summaries } = await resolveAssets(original, options);
  return isCatalog(spec) ? planCatalog(checkCatalog(spec, summaries)) : planShot(checkShot(spec, summaries));
}

/** A job that an earlier test has run is not run again, and has no `logs`. `until` names a job to stop after. */
export async function runStages(spec, options = {}) {
  const jobs = await planSpec(spec, options);
  const [outputs, logs] = [new Map(), new Map()];
  for (const { name, stage, params, inputs: names } of jobs) {
    const inputs = Object.fromEntries(Object.entries(names).map(([role, job]) => [role, outputs.get(job)]));
    // Through JSON with sorted keys, as a database would hand them back.
    const key = canonicalJson({ stage, params, inputs });
    const scratch = path.join(tmpdir(), `crowdfarm-test-${randomUUID()}`);
    logs.set(name, []);
    const log = (line) => logs.get(name).push(line);
    const context = { ...JSON.parse(key), read: readBlob, write, log, scratch, settings: options.settings };
    const tidy = () => rm(scratch, { recursive: true, force: true });
    if (!finished.has(key)) finished.set(key, await runJob(stage, context).finally(tidy));
    outputs.set(name, finished.get(key));
    if (name === options.until) return { jobs, outputs, logs };
  }
  const files = new Map(
    Object.entries(outputs.get(jobs.at(-1).name)).map(([file, blob]) => [file, blobs.get(blob.sha256)]),
  );
  return { jobs, outputs, logs, files, manifest: JSON.parse(files.get("manifest.json")) };
}

/** Runs a shot and writes its files. */
export async function runInto(out, spec, options) {
  const run = await runStages(spec, options);
  for (const [file, bytes] of run.files) {
    await mkdir(path.dirname(path.join(out, file)), { recursive: true });
    await writeFile(path.join(out, file), bytes);
  }
  return { ...run, out };
}
