import { randomUUID } from "node:crypto";
import { RESULT_JOB, STAGE_VERSIONS } from "@crowdfarm/stages";

/** A worker with no processes: the test has it claim and finish jobs. */
export async function handWorker({ farm, store }, declared = {}) {
  const id = randomUUID();
  const size = { slots: 1, memoryMb: 10_000, takesAnySize: true };
  const process = { id, name: id, tags: [], ...size, versions: STAGE_VERSIONS, release: "test", ...declared };
  await farm.heartbeat(process);
  const room = { processId: id, freeMemoryMb: process.memoryMb, isIdle: true };
  const claim = () => farm.claimNext({ worker: process.name, claimId: randomUUID() }, room);

  /** Finishes all that can run on the farm, and gives the stage of each job. Every run's files are `files`, by path. */
  async function finishAll(files = {}) {
    const stages = [];
    for (let job = await claim(); job; job = await claim()) {
      const outputs = {};
      for (const [path, bytes] of Object.entries(job.stage === RESULT_JOB ? files : {})) {
        outputs[path] = await store.write(Buffer.from(bytes));
      }
      await farm.finish(job, outputs, { cpuMs: 12, peakMemoryMb: 34 });
      stages.push(job.stage);
    }
    return stages;
  }

  /** Runs the real stages in this process, until none is ready or `stopsAt` one. Gives the stage of each job. */
  async function runAll(stopsAt = () => false) {
    const { runJob } = await import("@crowdfarm/stages/run");
    const blobs = { read: (sha256) => store.read(sha256), write: (bytes) => store.write(bytes) };
    const stages = [];
    while (!stopsAt(stages)) {
      const job = await claim();
      if (!job) break;
      await farm.finish(job, await runJob(job.stage, { ...job, ...blobs, log() {} }), { cpuMs: 12, peakMemoryMb: 34 });
      stages.push(job.stage);
    }
    return stages;
  }
  return { name: process.name, runAll, claim, finishAll, leave: () => farm.signOff(process) };
}
