// Wires the packages into a running service, for either profile.
import { availableParallelism, totalmem } from "node:os";
import path from "node:path";
import type { Access } from "@crowdfarm/api";
import { openDatabase } from "@crowdfarm/database";
import { Farm, openQueue } from "@crowdfarm/farm";
import { findRenderers, rendererVersions, STAGE_VERSIONS } from "@crowdfarm/stages";
import { type BlobStore, openStore } from "@crowdfarm/storage";
import { startWorker } from "@crowdfarm/worker";
import pino, { type Logger } from "pino";
import { Errands } from "./errands.ts";
import { stageEntry, version } from "./installation.ts";
import { hidingSecrets } from "./secrets.ts";
import { homeFolder, logLevel, type Profile, referenceRoots, renderersFile, requestsPerMinute } from "./settings.ts";
import { keepMarked } from "./storage-mark.ts";

export interface Roles {
  api?: { host: string; port: number; access: Access };
  /** On closing, running jobs get `graceMs` to finish, and are then handed back. */
  worker?: WorkerFlags & { graceMs: number };
}

export interface WorkerFlags {
  name?: string;
  slots?: number;
  /** In MB. */
  memory?: number;
  tag?: string[];
  nice?: number;
}

export interface Service {
  /** Of its API, if it has one. */
  url?: string;
  close(): Promise<void>;
}

const BYTES_PER_SLOT = 1.5 * 2 ** 30;
const BLOB_CACHE_BYTES = 4 * 2 ** 30;

function defaultSlots(): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(totalmem() / BYTES_PER_SLOT)));
}

/** To standard error, unless a file is named. */
export function openLog(file?: string): Logger {
  return pino(
    { level: logLevel(), ...hidingSecrets(process.env) },
    pino.destination({ dest: file ?? process.stderr.fd, sync: true }),
  );
}

/** The local profile may be started only by the owner of its home. */
export async function startService(profile: Profile, roles: Roles, log: Logger): Promise<Service> {
  const closers: (() => unknown)[] = [];
  async function close() {
    for (const closer of closers.splice(0).reverse()) {
      try {
        await closer();
      } catch (error) {
        log.error({ err: error }, "Could not close cleanly");
      }
    }
  }

  try {
    const renderers = roles.worker ? await findRenderers(renderersFile(), (warning) => log.warn(warning)) : {};
    // The API's code loads while the database starts.
    const [db, api] = await Promise.all([openDatabase(profile.database), roles.api && import("@crowdfarm/api")]);
    closers.push(() => db.$disconnect());
    const store = await openStore(profile.storageUrl);
    closers.push(() => store.close());
    const queue = await openQueue({ redisUrl: profile.redisUrl, log });
    closers.push(() => queue.close());
    const farm = new Farm({ db, queue, log });
    if (profile.name === "local") await farm.recover();

    let url: string | undefined;
    if (api && roles.api) {
      const { access, ...address } = roles.api;
      if (profile.name === "farm") closers.push(keepMarked(store, log));
      // Apart, so that a big upload holds up no picture. Each stays for the next file of a spec, or the next slider.
      const prober = new Errands({ idleMs: 3000 });
      const recipes = new Errands({ idleMs: 120_000 });
      closers.push(
        () => prober.close(),
        () => recipes.close(),
      );
      const app = await api.buildApp({
        studio: { db, farm, store, prober, recipes },
        access,
        log,
        version,
        requestsPerMinute: requestsPerMinute(),
      });
      closers.push(() => app.close());
      url = await api.listen(app, access, address);
    }
    let processId: string | undefined;
    if (roles.worker) {
      const { name, slots = defaultSlots(), memory: memoryMb, tag: tags, nice, graceMs } = roles.worker;
      const versions = [...STAGE_VERSIONS, ...Object.keys(renderers).flatMap(rendererVersions)];
      const settings = { renderers, referenceRoots: referenceRoots(profile) };
      const code = { versions, release: version, stageEntry, settings };
      // The local worker is the only one, so it must try every job, however big.
      const size = { slots, memoryMb, takesAnySize: profile.name === "local" };
      const worker = await startWorker({ farm, log, name, tags, nice, ...code, ...size, ...storageOf(profile, store) });
      closers.push(() => worker.stop({ graceMs }));
      processId = worker.processId;
    }
    const reconciler = farm.startReconciler(roles.api ? undefined : processId);
    closers.push(() => reconciler.stop());
    return { url, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function storageOf({ name, storageUrl }: Profile, store: BlobStore) {
  if (name === "local") return { storageUrl };
  const cache = { directory: path.join(homeFolder(), "cache"), maxBytes: BLOB_CACHE_BYTES };
  return {
    storageUrl,
    cache: storageUrl.startsWith("file:") ? undefined : cache,
    storageIsMarked: () => store.isMarked(),
  };
}
