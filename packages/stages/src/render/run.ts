import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { quote } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { formatFrames, parseFrames } from "@crowdfarm/spec";
import { SCENE_FILE } from "@crowdfarm/usd/paths";
import { filesIn, writeFiles } from "../data.ts";
import { runProgram } from "../programs.ts";
import { fillCommand, frameValues, placeholdersIn, shotValues } from "./command.ts";
import { imageFile, imageIn } from "./images.ts";
import type { RenderParams } from "./plan.ts";
import type { WorkerSettings } from "./profiles.ts";
import { checkReferences } from "./references.ts";

const IMAGES = "render";

/** A renderer's failure may be this machine's alone, such as a licence, so none is an `InputError`. */
export async function render(context: JobContext<RenderParams>): Promise<Outputs> {
  const { params, scratch } = context;
  const { renderers, referenceRoots } = context.settings as WorkerSettings;
  checkReferences(params.references ?? [], referenceRoots);
  const { command, env: own } = renderers[params.renderer];
  const env = command.some((word) => path.basename(word) === "usdrecord") ? { ...params.usdrecordEnv, ...own } : own;
  const frames = parseFrames(params.frames);
  await fetchScene(context);

  // Relative paths, since a renderer reads signs such as # and $ in the path that it writes to.
  const values = { ...shotValues(params), scene: SCENE_FILE, output: `${IMAGES}/frame` };
  const calls = placeholdersIn(command).includes("frame") ? frames.map((frame) => [frame]) : [frames];
  await mkdir(path.join(scratch, IMAGES));
  for (const some of calls) {
    const failure = await runProgram(context, fillCommand(command, { ...values, ...frameValues(some) }), env);
    if (failure) throw new Error(`The renderer ${quote(params.renderer)} ${failure}`);
  }
  return storeImages(context, frames);
}

async function fetchScene({ inputs, scratch, read }: JobContext): Promise<void> {
  for (const [file, { sha256 }] of Object.values(inputs).flatMap(filesIn)) {
    await mkdir(path.dirname(path.join(scratch, file)), { recursive: true, mode: 0o700 });
    await writeFile(path.join(scratch, file), await read(sha256));
  }
}

async function storeImages(context: JobContext<RenderParams>, frames: number[]): Promise<Outputs> {
  const folder = path.join(context.scratch, IMAGES);
  const missing = new Set(frames);
  const outputs: Outputs = {};
  for (const name of await readdir(folder)) {
    const image = imageIn(name);
    const bytes = image && frames.includes(image.frame) ? await readFile(path.join(folder, name)) : undefined;
    if (!image || !bytes?.length) {
      context.log(`${quote(name)} is left out: it is empty, or none of this job's frames`);
      continue;
    }
    Object.assign(outputs, await writeFiles(context, new Map([[imageFile(image.frame, image.extension), bytes]])));
    missing.delete(image.frame);
  }
  if (missing.size === 0) return outputs;
  throw new Error(
    `The renderer ${quote(context.params.renderer)} wrote no image for frame ${formatFrames([...missing])}. ` +
      "Its profile must write {output}.FRAME.EXTENSION. See the job's log.",
  );
}
