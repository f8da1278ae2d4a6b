import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { quote, suggest } from "@crowdfarm/common";
import { INVENTORY_JOB, RESULT_JOB } from "@crowdfarm/stages";
import { CorruptBlobError, MissingBlobError } from "@crowdfarm/storage";
import type { Caller } from "./caller.ts";
import { ConflictError, GoneError, NotFoundError } from "./errors.ts";
import { findRun } from "./runs.ts";
import type { Studio } from "./studio.ts";

/** One of a run's files. Should `open` or its stream find the file lost, the run makes it again. */
export async function findResult(studio: Studio, caller: Caller, runId: string, path: string) {
  const { farm, store } = studio;
  const run = await findRun(studio, caller, runId);
  const { state, failure } = run;
  checkNotCollected(run);
  const files = await farm.getOutputs(runId, run.kind === "catalog" ? INVENTORY_JOB : RESULT_JOB);
  if (!files) {
    const cause = failure ? `its job ${quote(failure.job)} failed: ${failure.error}` : `it is ${state}.`;
    throw new ConflictError(`Run ${runId} has no files, since ${cause}`);
  }
  if (!Object.hasOwn(files, path)) {
    throw new NotFoundError(`Run ${runId} has no file ${quote(path)}. ${suggest(path, Object.keys(files))}`);
  }
  const { sha256, bytes } = files[path];
  const repair = repairer(studio, { id: runId, state }, sha256, `The file ${quote(path)}`);

  async function open(): Promise<Readable> {
    // Corruption shows only at a file's end, too late for a status. So while a repair may be on, it is read through first.
    if (state !== "succeeded") await finished((await store.stream(sha256)).resume());
    const stream = await store.stream(sha256);
    // The download breaks off. If the repair cannot begin now, the next download asks for it again.
    return stream.once("error", (error) => void repair(error).catch(() => {}));
  }
  return { sha256, bytes, open: () => open().catch(repair) };
}

export function checkNotCollected({
  id: runId,
  kind,
  collectedAt,
  show,
  shot,
  revision,
}: Awaited<ReturnType<typeof findRun>>): void {
  if (collectedAt) {
    const source = `/v1/shows/${encodeURIComponent(show)}/${kind}s/${encodeURIComponent(shot)}/revisions/${revision}`;
    throw new GoneError(
      `The files of run ${runId} were cleared away on ${collectedAt.toISOString().slice(0, 10)}. ` +
        `To make them again, submit its spec again: GET ${source} has it.`,
    );
  }
}

/** Handles a failure to read one of a run's blobs. If it is lost, the run makes it again, and the error says so. */
export function repairer(
  { farm }: Studio,
  { id: runId, state }: { id: string; state: string },
  sha256: string,
  what: string,
) {
  return async (error: unknown): Promise<never> => {
    const isLost = error instanceof MissingBlobError || error instanceof CorruptBlobError;
    if (!isLost || !(await farm.repair(runId, sha256))) throw error;
    const found = `${what} is ${error instanceof MissingBlobError ? "missing from" : "corrupt in"} storage.`;
    if (state === "failed" || state === "cancelled")
      throw new ConflictError(`${found} Retry run ${runId} to make it again.`);
    throw new ConflictError(`${found} Run ${runId} is making it again: fetch it once the run has succeeded.`);
  };
}
