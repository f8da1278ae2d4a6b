import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { type Backend, OWN_KEY, type StoredFile } from "./backend.ts";
import { StorageUnavailableError } from "./errors.ts";

const CHUNK_BYTES = 1 << 20;

/** What a network file system says while its server is away. */
const OUTAGES = new Set(["ESTALE", "ETIMEDOUT", "EHOSTDOWN", "EHOSTUNREACH", "ENOTCONN"]);

/** Keeps blob `abcd…` in the file `ab/abcd…`. Any number of processes and machines may share the directory. */
export class DirectoryBackend implements Backend {
  /** `durable` makes a write wait for the disk. */
  constructor(
    readonly directory: string,
    readonly durable: boolean,
  ) {}

  fileOf(name: string): string {
    return path.join(this.directory, name.slice(0, 2), name);
  }

  async get(name: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    const file = await open(this.fileOf(name)).catch(unlessMissing);
    return file?.createReadStream({ highWaterMark: CHUNK_BYTES });
  }

  async put(name: string, bytes: Uint8Array): Promise<void> {
    const file = this.fileOf(name);
    const draft = draftOf(file);
    try {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(draft, bytes, { flush: this.durable });
      await rename(draft, file);
    } catch (error) {
      await rm(draft, { force: true }).catch(() => {});
      // Windows will not replace a file that is being read.
      if (codeOf(error) === "EPERM" && (await this.has(name))) return;
      throw classified(error);
    }
  }

  async has(name: string): Promise<boolean> {
    return (await stat(this.fileOf(name)).catch(unlessMissing)) !== undefined;
  }

  async *list(): AsyncGenerator<StoredFile> {
    const namesIn = async (folder: string) =>
      (await readdir(folder).catch((error) => (codeOf(error) === "ENOTDIR" ? [] : unlessMissing(error)))) ?? [];
    for (const folder of await namesIn(this.directory)) {
      if (!/^[0-9a-f]{2}$/.test(folder)) continue;
      const names = (await namesIn(path.join(this.directory, folder))).filter((name) =>
        OWN_KEY.test(`${folder}/${name}`),
      );
      const found = await Promise.all(names.map((name) => stat(this.fileOf(name)).catch(unlessMissing)));
      for (const [i, name] of names.entries()) {
        const file = found[i];
        if (file?.isFile()) yield { name, bytes: file.size, writtenAt: file.mtime, isPartial: name.endsWith(".part") };
      }
    }
  }

  async delete(name: string, writtenBefore?: Date): Promise<boolean> {
    const file = this.fileOf(name);
    const isOld = async (at: string) => {
      const found = await stat(at).catch(unlessMissing);
      return found !== undefined && !(writtenBefore && found.mtime >= writtenBefore);
    };
    if (!(await isOld(file))) return false;
    // It is moved aside and looked at again, so that a write which has come in between is not lost.
    const aside = draftOf(this.fileOf(name.split(".")[0]));
    await rename(file, aside).catch(unlessMissing);
    const goes = await isOld(aside);
    await (goes ? rm(aside) : rename(aside, file)).catch(unlessMissing);
    return goes;
  }

  close(): void {}
}

function draftOf(file: string): string {
  return `${file}.${randomUUID()}.part`;
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw classified(error);
}

function classified(cause: unknown): unknown {
  const code = codeOf(cause);
  // Jobs that wait for room are better than a night's queue that has failed.
  if (code === "ENOSPC" || code === "EDQUOT")
    return new StorageUnavailableError(`The storage directory is full (${code}).`, { cause });
  return OUTAGES.has(code) ? new StorageUnavailableError(`The storage directory is away (${code}).`, { cause }) : cause;
}
