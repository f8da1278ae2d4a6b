import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Backend } from "./backend.ts";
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
    const draft = `${file}.${randomUUID()}.part`;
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

  close(): void {}
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw classified(error);
}

function classified(cause: unknown): unknown {
  const code = codeOf(cause);
  return OUTAGES.has(code) ? new StorageUnavailableError(`The storage directory is away (${code}).`, { cause }) : cause;
}
