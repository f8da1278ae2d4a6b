import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, mkdtemp, rename, rm, rmdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { quote } from "@crowdfarm/common";
import { codeOf } from "../system-error.ts";
import {
  filesOf,
  MANIFEST,
  type OutputFile,
  planChanges,
  STAGING_PREFIX,
  stagingFolders,
  staysInside,
} from "./folder.ts";

export type Download = (path: string) => AsyncIterable<Uint8Array>;

const DOWNLOADS_AT_ONCE = 4;

/**
 * Makes the folder hold the output that a manifest lists. The earlier output stays whole until every new file has
 * arrived and been verified, and after an interruption at any point the next call finishes the work.
 */
export async function writeOutput(folder: string, manifest: Uint8Array, download: Download): Promise<void> {
  const files = filesOf(manifest);
  if (!files) throw new Error("The service sent a manifest that cannot be read.");
  const stray = files.find((file) => !staysInside(file.path));
  if (stray) throw new Error(`The manifest lists ${quote(stray.path)}, which is not a path inside the output.`);

  const changes = await planChanges(folder, files);
  await mkdir(folder, { recursive: true });
  const staging = await mkdtemp(path.join(folder, `${STAGING_PREFIX}${process.pid}-`));
  await writeFile(path.join(staging, MANIFEST), manifest);
  const moves = changes.write
    .filter((file) => file.path !== MANIFEST)
    .map((file, index) => ({ file, from: path.join(staging, String(index)) }));

  try {
    const waiting = [...moves];
    const lanes = Array.from({ length: DOWNLOADS_AT_ONCE }, async () => {
      for (let move = waiting.shift(); move; move = waiting.shift()) await save(move.file, move.from, download);
    });
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
    // Downloads take time, in which someone may have saved a file here.
    if (moves.length > 0) changes.remove = (await planChanges(folder, files)).remove;
  } catch (error) {
    await rm(staging, { recursive: true });
    throw error;
  }

  for (const file of changes.remove) await removeWithEmptyFolders(folder, file);
  for (const { file, from } of moves) {
    await mkdir(path.dirname(path.join(folder, file.path)), { recursive: true });
    await rename(from, path.join(folder, file.path));
  }
  await rename(path.join(staging, MANIFEST), path.join(folder, MANIFEST));
  await rmdir(staging);
  for (const name of await stagingFolders(folder)) {
    if (!isAnothersWork(name)) await rm(path.join(folder, name), { recursive: true, force: true });
  }
}

async function save(file: OutputFile, to: string, download: Download): Promise<void> {
  const hash = createHash("sha256");
  async function* hashed() {
    for await (const piece of download(file.path)) {
      hash.update(piece);
      yield piece;
    }
  }
  await pipeline(hashed, createWriteStream(to));
  if (hash.digest("hex") !== file.sha256) {
    throw new Error(`${quote(file.path)} arrived damaged: its SHA-256 is not the manifest's. Fetch the run again.`);
  }
}

async function removeWithEmptyFolders(folder: string, file: string): Promise<void> {
  await rm(path.join(folder, file), { force: true });
  try {
    for (let parent = path.dirname(file); parent !== "."; parent = path.dirname(parent)) {
      await rmdir(path.join(folder, parent));
    }
  } catch (error) {
    if (codeOf(error) !== "ENOTEMPTY" && codeOf(error) !== "ENOENT") throw error;
  }
}

function isAnothersWork(stagingFolder: string): boolean {
  const pid = Number.parseInt(stagingFolder.slice(STAGING_PREFIX.length), 10);
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
