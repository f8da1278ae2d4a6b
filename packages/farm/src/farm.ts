import { messageOf } from "@crowdfarm/common";
import type { Database, Transaction } from "@crowdfarm/database";
import type { Logger } from "pino";
import { appendLog, type NewLogLine } from "./append-log.ts";
import { type FarmTransaction, farmTransaction } from "./farm-transaction.ts";
import { Forecaster, type WorkLeft, workLeft } from "./forecast/forecaster.ts";
import { readOutlook } from "./forecast/outlook.ts";
import type { GraphJob, Outputs } from "./graph.ts";
import { checkName } from "./keys.ts";
import { type LogFilter, listAttempts, listRunAttempts, readLog } from "./queries/attempts.ts";
import { listInputs } from "./queries/inputs.ts";
import { getJob, getOutputs, type JobFilter, type JobSelector, listJobs } from "./queries/jobs.ts";
import type { PageOptions } from "./queries/page.ts";
import { type Proposal, previewGraphs } from "./queries/preview.ts";
import { getRun, listRuns, type Run, type RunFilter } from "./queries/runs.ts";
import { listWorkers, WORKER_KINDS, type WorkerKind } from "./queries/workers.ts";
import type { Queue, Ticket } from "./queue/queue.ts";
import { type Reconciler, startReconciler } from "./reconciler.ts";
import { type Choice, chooseJob, type Room, reserveJob, startable } from "./scheduler.ts";
import { DEFAULT_TIMING, type Timing } from "./timing.ts";
import {
  type Claim,
  type Claimant,
  type ClaimRow,
  claimJob,
  describeClaim,
  findClaim,
} from "./transitions/claim-job.ts";
import type { AttemptId, Usage } from "./transitions/end-attempt.ts";
import { expireLease, findOverdue } from "./transitions/expire-lease.ts";
import { type Failure, failJob } from "./transitions/fail-job.ts";
import { type Finished, finishJob, type Result } from "./transitions/finish-job.ts";
import { handBackJob } from "./transitions/hand-back-job.ts";
import { ticketsFor } from "./transitions/release.ts";
import { type LostBlob, repairRun, reportLostBlob } from "./transitions/remake-blob.ts";
import { renewLease, renewLeases } from "./transitions/renew-lease.ts";
import { type Change, underShowLock, withShowLocks } from "./transitions/show-lock.ts";
import type { SubmitOptions } from "./transitions/submit-run.ts";
import { setAsideIfFailing } from "./workers/drain.ts";
import { heartbeat, type WorkerProcess } from "./workers/heartbeat.ts";

export interface FarmOptions {
  db: Database;
  queue: Queue;
  log: Logger;
  timing?: Partial<Timing>;
}

/** Runs any graph of jobs. It keeps no state of its own, so every process of a farm has one. */
export class Farm {
  readonly queue: Queue;
  readonly timing: Timing;
  readonly #db: Database;
  readonly #log: Logger;
  readonly #forecaster: Forecaster;

  constructor({ db, queue, log, timing }: FarmOptions) {
    this.queue = queue;
    this.timing = { ...DEFAULT_TIMING, ...timing };
    this.#db = db;
    this.#log = log;
    this.#forecaster = new Forecaster(db);
  }

  // Submitting and controlling

  /** Commits changes to runs together with the caller's own rows. Transactions of one show take turns, so keep it short. */
  transaction<T>(show: string, work: (tx: FarmTransaction) => Promise<T>): Promise<T> {
    return this.transactionAcross([show], (_, of) => work(of(show)));
  }

  /** The same for several shows together. */
  async transactionAcross<T>(
    shows: readonly string[],
    work: (db: Transaction, of: (show: string) => FarmTransaction) => Promise<T>,
  ): Promise<T> {
    for (const show of shows) checkName(show);
    return this.#locked(shows, (tx, tickets) =>
      work(tx, (show) => {
        if (!shows.includes(show)) throw new Error("The transaction does not hold that show's lock.");
        return farmTransaction({ tx, show, tickets });
      }),
    );
  }

  submit(show: string, graph: readonly GraphJob[], options?: SubmitOptions): Promise<Run> {
    return this.transaction(show, (tx) => tx.submit(graph, options));
  }

  /** Says which jobs submitting would find cached, and why the others would run. Writes nothing. */
  preview(proposals: readonly Proposal[]) {
    return previewGraphs(this.#db, proposals);
  }

  // Watching

  isReachable(): Promise<boolean> {
    return this.#db.$executeRaw`SELECT`.then(
      () => true,
      () => false,
    );
  }

  getRun(id: string) {
    return getRun(this.#db, id);
  }

  /** Newest first. */
  listRuns(filter: RunFilter = {}) {
    return listRuns(this.#db, filter);
  }

  /** In the order of the graph. */
  listJobs(runId: string, filter: JobFilter = {}) {
    return listJobs(this.#db, runId, filter);
  }

  getJob(runId: string, selector: JobSelector) {
    return getJob(this.#db, runId, selector);
  }

  /** Undefined until the job has succeeded. */
  getOutputs(runId: string, name: string) {
    return getOutputs(this.#db, runId, name);
  }

  listAttempts(jobId: string) {
    return listAttempts(this.#db, jobId);
  }

  listRunAttempts(runId: string, page: PageOptions = {}) {
    return listRunAttempts(this.#db, runId, page);
  }

  listInputs(runId: string, page: PageOptions = {}) {
    return listInputs(this.#db, runId, page);
  }

  readLog(jobId: string, filter: LogFilter = {}) {
    return readLog(this.#db, jobId, filter);
  }

  /** The first half of `outlook`. */
  async secondsLeft(runIds: readonly string[]) {
    const [kinds, left] = await this.#db.$prepared<[WorkerKind, WorkLeft]>(WORKER_KINDS, workLeft(runIds));
    return this.#forecaster.secondsLeft(left, kinds);
  }

  /** For those of the runs that are queued or running: the time left if it can be told, and why no job is running. */
  outlook(runIds: readonly string[]) {
    return readOutlook(this.#db, this.#forecaster, runIds);
  }

  listWorkers() {
    return listWorkers(this.#db);
  }

  // Working. Each call is safe to repeat, and those that answer with a boolean say whether the attempt was still on.

  /** Returns why the worker is drained, if it is. A process can claim once it has called this. */
  async heartbeat(process: WorkerProcess): Promise<string | undefined> {
    const beat = heartbeat(process, this.timing.leaseMs);
    const [, [drain]] = await this.#db.$prepared<[never, { reason: string }]>(setAsideIfFailing(process.name), beat);
    return drain?.reason;
  }

  async signOff(process: WorkerProcess): Promise<void> {
    await this.#db.$prepared(heartbeat(process, -1));
  }

  /** Starts the next job for a worker, if there is one. When this throws, ask `findClaim` before claiming again. */
  async claimNext(claimant: Claimant, room: Room): Promise<Claim | undefined> {
    for (;;) {
      const [[choice]] = await this.#db.$prepared<[Choice]>(chooseJob(room));
      if (!choice) return undefined;
      if (!choice.fitsNow) {
        await reserveJob(this.#db, choice.jobId, room, 3 * this.timing.lookMs);
        return undefined;
      }
      // It is chosen again under the lock, so that workers who came for one job each get one.
      const claiming = claimJob(startable(chooseJob(room, choice.show), choice.show), claimant, this.timing.leaseMs);
      const [[row]] = await underShowLock<[ClaimRow]>(this.#db, choice.show, [claiming]);
      if (row) return describeClaim(row);
    }
  }

  findClaim(claimant: Claimant) {
    return findClaim(this.#db, claimant);
  }

  renewLease(id: AttemptId): Promise<boolean> {
    return renewLease(this.#db, id, this.timing.leaseMs);
  }

  /** In one statement, which never waits. Returns those that `renewLease` must be asked about. */
  renewLeases<Id extends AttemptId>(ids: readonly Id[]): Promise<Id[]> {
    return renewLeases(this.#db, ids, this.timing.leaseMs);
  }

  appendLog(id: AttemptId, lines: readonly NewLogLine[]): Promise<void> {
    return appendLog(this.#db, id, lines);
  }

  async finish(id: AttemptId, outputs: Outputs, usage?: Usage): Promise<boolean> {
    const [[finished]] = await underShowLock<[Finished]>(this.#db, id.show, [finishJob(id, { outputs, usage })]);
    this.#wake(ticketsFor(finished?.released ?? []));
    return finished !== undefined;
  }

  /**
   * `finish`, and in the same commit `claimNext`, if the best job of all is of the same show and fits. `room` is what the
   * worker has without the job that it finishes.
   */
  async finishAndClaim(id: AttemptId, result: Result, claimant: Claimant, room: Room) {
    const [[finished], [row]] = await underShowLock<[Finished, ClaimRow]>(this.#db, id.show, [
      finishJob(id, result),
      claimJob(startable(chooseJob(room), id.show), claimant, this.timing.leaseMs),
    ]);
    const next = describeClaim(row);
    this.#wake(ticketsFor(finished?.released ?? []).filter(({ jobId }) => jobId !== next?.jobId));
    return { counted: finished !== undefined, next };
  }

  fail(id: AttemptId, failure: Failure): Promise<boolean> {
    return this.#change(id.show, (change) => failJob(change, id, failure, this.timing.backOffMs));
  }

  handBack(id: AttemptId, reason: string): Promise<boolean> {
    return this.#change(id.show, (change) => handBackJob(change, id, reason));
  }

  reportLostBlob(id: AttemptId, lost: LostBlob): Promise<boolean> {
    return this.#change(id.show, (change) => reportLostBlob(change, id, lost, this.timing.backOffMs));
  }

  // Repairing

  /** Has a run make again a blob that is missing or corrupt. False when none of its jobs made it. */
  async repair(runId: string, sha256: string): Promise<boolean> {
    const run = await this.getRun(runId);
    return run !== undefined && this.#change(run.show, (change) => repairRun(change, runId, sha256));
  }

  /** Name the worker process that it runs beside, unless it must always be on watch. */
  startReconciler(processId?: string): Reconciler {
    const expire = (id: AttemptId) => this.#change(id.show, (change) => expireLease(change, id));
    return startReconciler(() => findOverdue(this.#db, processId), expire, this.timing, this.#log);
  }

  /** For the new owner of a local home, who knows that no worker is alive: frees their jobs without a wait for leases. */
  async recover(): Promise<void> {
    await this.#db.$executeRaw`UPDATE worker_processes SET alive_until = least(alive_until, seen_at)`;
    for (const { jobs } of await this.listWorkers()) {
      for (const { show, id, attempt } of jobs)
        await this.handBack({ show, jobId: id, attempt }, "Its process was killed.");
    }
  }

  /** A transaction under the show's lock. */
  #change<T>(show: string, work: (change: Change) => Promise<T>): Promise<T> {
    return this.#locked([show], (tx, tickets) => work({ tx, show, tickets }));
  }

  async #locked<T>(shows: readonly string[], work: (tx: Transaction, tickets: Ticket[]) => Promise<T>): Promise<T> {
    const tickets: Ticket[] = [];
    const result = await withShowLocks(this.#db, shows, (tx) => work(tx, tickets));
    this.#wake(tickets);
    return result;
  }

  /** Nobody waits for the queue: a worker that no ticket wakes finds the job when it next looks. */
  #wake(tickets: readonly Ticket[]): void {
    if (tickets.length === 0) return;
    this.queue.add(tickets).catch((error) => this.#log.debug({ reason: messageOf(error) }, "cannot queue tickets"));
  }
}
