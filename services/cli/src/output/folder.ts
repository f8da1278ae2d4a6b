// What crowdfarm may touch in an output folder. A file is crowdfarm's own only if a manifest there lists it and its
// hash is unchanged. Nothing else is ever replaced or removed, and no link is followed.
import { createHash } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { access, lstat, readdir, readFile, stat } from "node:fs/promises";
import path from "node:path";
import { InputError, quote, sha256 } from "@crowdfarm/common";
import { z } from "zod";
import { unlessMissing } from "../system-error.ts";

export const MANIFEST = "manifest.json";

/** A fetch downloads into `<prefix><process id>-<6 letters>`, and puts its manifest there first. */
export const STAGING_PREFIX = ".crowdfarm-partial-";

/** The files of every output, whatever the shot. */
const ALWAYS_WRITTEN = [MANIFEST, "scene.usda", "crowd.usda"];

export interface OutputFile {
  path: string;
  sha256: string;
}

// Less than the whole manifest, so that the output of any release is recognised.
const listingSchema = z.object({
  manifestVersion: z.number(),
  files: z.array(z.object({ path: z.string(), sha256: z.string() })),
});

/** The files of an output, the manifest itself last. Undefined if the bytes are not a manifest. */
export function filesOf(manifest: Uint8Array): OutputFile[] | undefined {
  try {
    const { files } = listingSchema.parse(JSON.parse(new TextDecoder().decode(manifest)));
    return [...files.filter((file) => file.path !== MANIFEST), { path: MANIFEST, sha256: sha256(manifest) }];
  } catch {
    return undefined;
  }
}

export function staysInside(file: string): boolean {
  return file.split("/").every((part) => !["", ".", ".."].includes(part) && !/[\\\0]/.test(part));
}

export async function stagingFolders(folder: string): Promise<string[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  return entries
    .filter((entry) => entry.isDirectory() && entry.name.startsWith(STAGING_PREFIX))
    .map((entry) => entry.name)
    .filter((name) => /^\d+-\w{6}$/.test(name.slice(STAGING_PREFIX.length)));
}

/** What is at a path: nothing, a plain file, or something else there or on the way there. */
type Occupant = { kind: "none" } | { kind: "file"; sha256: string } | { kind: "other"; path: string };

async function occupantOf(folder: string, file: string): Promise<Occupant> {
  const parts = file.split("/");
  for (let depth = 1; depth <= parts.length; depth++) {
    const place = parts.slice(0, depth).join("/");
    const found = await unlessMissing(lstat(path.join(folder, place)));
    if (!found) return { kind: "none" };
    if (!(depth === parts.length ? found.isFile() : found.isDirectory())) return { kind: "other", path: place };
  }
  const hash = createHash("sha256");
  for await (const piece of createReadStream(path.join(folder, file))) hash.update(piece);
  return { kind: "file", sha256: hash.digest("hex") };
}

/** By path, the hashes that earlier outputs, whole or interrupted, may have left there. */
async function earlierFiles(folder: string): Promise<Map<string, string[]>> {
  const earlier = new Map<string, string[]>();
  // In this order, a manifest that another fetch is moving into place is seen in one or the other.
  for (const place of [...(await stagingFolders(folder)), "."]) {
    const manifest = path.join(folder, place, MANIFEST);
    const bytes = (await unlessMissing(lstat(manifest)))?.isFile() && (await unlessMissing(readFile(manifest)));
    for (const file of (bytes && filesOf(bytes)) || []) {
      if (staysInside(file.path)) earlier.set(file.path, [...(earlier.get(file.path) ?? []), file.sha256]);
    }
  }
  return earlier;
}

export interface Changes {
  /** Those of the wanted files that are not there yet, in the order given. */
  write: OutputFile[];
  /** The unchanged files of earlier outputs that this one does not have. */
  remove: string[];
}

/** What it takes to turn the folder into this output. Throws if that would harm a file of the user's. */
export async function planChanges(folder: string, wanted: readonly OutputFile[]): Promise<Changes> {
  await checkWritable(folder);
  const earlier = await earlierFiles(folder);
  const changes: Changes = { write: [], remove: [] };
  const clashes = new Set<string>();
  for (const file of wanted) {
    const occupant = await occupantOf(folder, file.path);
    const hashes = earlier.get(file.path);
    if (occupant.kind === "other") clashes.add(`${quote(occupant.path)} was not made by crowdfarm`);
    else if (occupant.kind === "file" && occupant.sha256 === file.sha256) continue;
    else if (occupant.kind === "none" || hashes?.includes(occupant.sha256)) changes.write.push(file);
    else
      clashes.add(`${quote(file.path)} ${hashes ? "has changed since crowdfarm wrote it" : "is in no manifest there"}`);
  }
  if (clashes.size > 0) {
    throw new InputError(
      `The output would overwrite files in ${folder}: ${[...clashes].join("; ")}. Move them, or choose another --out.`,
    );
  }
  for (const file of wanted) earlier.delete(file.path);
  for (const [file, hashes] of earlier) {
    const occupant = await occupantOf(folder, file);
    if (occupant.kind === "file" && hashes.includes(occupant.sha256)) changes.remove.push(file);
  }
  return changes;
}

/** Refuses a folder that no run could be written to, before any time is spent on one. */
export function checkFolder(folder: string, files = ALWAYS_WRITTEN): Promise<Changes> {
  return planChanges(
    folder,
    files.map((file) => ({ path: file, sha256: "not known yet" })),
  );
}

async function checkWritable(folder: string): Promise<void> {
  if (folder === "") throw new InputError('--out is empty. Name a folder, or "." for this one.');
  const found = await unlessMissing(stat(folder));
  if (!found) return checkWritable(path.dirname(path.resolve(folder)));
  if (!found.isDirectory()) throw new InputError(`${folder} is a file, not a folder. Choose another --out.`);
  await access(folder, constants.W_OK).catch(() => {
    throw new InputError(`You may not write to ${folder}. Choose another --out.`);
  });
}
