import type { FarmTransaction } from "@crowdfarm/farm";
import { record } from "./audit.ts";
import type { Caller } from "./caller.ts";
import { ConflictError } from "./errors.ts";
import { findRun, getRun, notAShot } from "./runs.ts";
import type { Studio } from "./studio.ts";

/** What the audit record adds about a control. */
type Detail = Record<string, unknown>;

async function control(
  studio: Studio,
  caller: Caller,
  id: string,
  action: string,
  work: (tx: FarmTransaction) => Promise<Detail>,
) {
  const { kind, show, shot, revision } = await findRun(studio, caller, id);
  await studio.farm.transaction(show, async (tx) => {
    await record(tx.db, caller, { action, show, target: id, detail: { [kind]: shot, revision, ...(await work(tx)) } });
  });
  return getRun(studio, caller, id);
}

export function changeRunState(
  studio: Studio,
  caller: Caller,
  id: string,
  action: "cancel" | "retry" | "pause" | "resume",
) {
  return control(studio, caller, id, action, async (tx) => {
    const { state: was } = await tx.db.run.findUniqueOrThrow({ where: { id } });
    await tx[action](id);
    return { was };
  });
}

export function setPriority(studio: Studio, caller: Caller, id: string, priority: number) {
  return control(studio, caller, id, "priority", async (tx) => {
    const { priority: was } = await tx.db.run.findUniqueOrThrow({ where: { id } });
    await tx.setPriority(id, priority);
    return { priority, was };
  });
}

/** Makes it its shot's one approved run. The show's lock keeps gc from collecting it meanwhile. */
export function approveRun(studio: Studio, caller: Caller, id: string) {
  return control(studio, caller, id, "approve", async ({ db }) => {
    const select = { run: true, shot: true };
    const revision = await db.revision.findUnique({ where: { runId: id }, select });
    if (!revision) throw notAShot(id);
    const { run, shot } = revision;
    const was = shot.approvedRunId;
    if (was === id) return { was };
    if (run.state !== "succeeded") {
      throw new ConflictError(`Only a run that has succeeded can be approved, and the state of ${id} is ${run.state}.`);
    }
    if (run.collectedAt) {
      throw new ConflictError(`The files of run ${id} were cleared away. Submit its spec again, and approve that run.`);
    }
    await db.shot.update({ where: { id: shot.id }, data: { approvedRunId: id } });
    // The `approved` of both changes, which those who watch for changes must hear of.
    await db.$executeRaw`UPDATE runs SET updated_at = clock_timestamp() WHERE id IN (${id}, ${was})`;
    return { was };
  });
}
