// A worker with one slot, set up as `crowdfarm worker` is but for its stages. Its argument is its name.
import { fileURLToPath } from "node:url";
import { openDatabase } from "@crowdfarm/database";
import { Farm, openQueue } from "@crowdfarm/farm";
import { startWorker } from "@crowdfarm/worker";
import pino from "pino";

const log = pino(pino.destination({ dest: process.stderr.fd, sync: true }));
const db = await openDatabase({ url: process.env.CROWDFARM_DATABASE_URL });
const farm = new Farm({ db, queue: await openQueue({ redisUrl: process.env.CROWDFARM_REDIS_URL, log }), log });
const worker = await startWorker({
  farm,
  log,
  name: process.argv[2],
  slots: 1,
  versions: [{ stage: "join", version: "1" }],
  release: "benchmark",
  storageUrl: process.env.CROWDFARM_STORAGE_URL,
  stageEntry: fileURLToPath(new URL("empty-stages.ts", import.meta.url)),
  execArgv: process.execArgv,
});
farm.startReconciler(worker.processId);
process.once("SIGTERM", () => worker.stop().then(() => process.exit()));
