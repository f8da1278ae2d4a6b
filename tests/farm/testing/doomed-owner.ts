// A process that submits a graph and works on it until it is killed.
import { openDatabase } from "@crowdfarm/database";
import { Farm, openQueue } from "@crowdfarm/farm";
import { pino } from "pino";
import { startToyWorker } from "./toy-worker.ts";

const { database, redisUrl, storageUrl, timing, show, graph } = JSON.parse(process.argv[2]);
const log = pino({ level: "silent" });
const farm = new Farm({ db: await openDatabase(database), queue: await openQueue({ redisUrl, log }), log, timing });
const run = await farm.submit(show, graph);
await startToyWorker({ farm, log, storageUrl });

// Tells the test the id of the stage process, once that is at work on the last job.
const { id } = await farm.getJob(run.id, graph.at(-1));
setInterval(async () => {
  const [line] = (await farm.readLog(id)).items;
  if (line) process.send({ run, stagePid: Number(line.text) });
}, 20);
