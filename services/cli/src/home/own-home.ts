import { rename, stat } from "node:fs/promises";
import path from "node:path";
import type { Logger } from "pino";
import { openLog, type Roles, startService } from "../service.ts";
import { homeFolder, localProfile } from "../settings.ts";
import { unlessMissing } from "../system-error.ts";
import type { Ownership } from "./lock.ts";

const MOST_LOG_BYTES = 8 * 2 ** 20;

/** For a command whose own output must not be mixed with the service's. */
export async function openHomeLog(): Promise<Logger> {
  const file = path.join(homeFolder(), "service.log");
  if (((await unlessMissing(stat(file)))?.size ?? 0) > MOST_LOG_BYTES) await rename(file, `${file}.old`);
  return openLog(file);
}

/** Starts the local profile's service and lets the other commands in. Closing it gives up the home. */
export async function ownHome(lock: Ownership, roles: Roles, { log, stays }: { log: Logger; stays: boolean }) {
  const { url, close } = await startService(localProfile(), roles, log);
  if (url === undefined) throw new Error("The owner of a home must serve its API.");
  lock.greet({ url, stays });
  return {
    url,
    async close() {
      await close();
      await lock.release();
    },
  };
}
