import { messageOf } from "@crowdfarm/common";
import { type Database, Prisma, type Transaction } from "@crowdfarm/database";
import type { Logger } from "pino";
import { appendLog, type NewLogLine } from "./append-log.ts";
import type { GraphJob, Outputs } from "./graph.ts";
import { checkName, keyGraph } from "./keys.ts";
import { type LogFilter, listAttempts, readLog } from "./queries/attempts.ts";
import { getJob, getOutputs, type JobFilter, type JobSelector, listJobs } from "./queries/jobs.ts";
import { getOffer } from "./queries/offer.ts";
import { previewGraph } from "./queries/preview.ts";
import { getRun, listRuns, type Run, type RunFilter } from "./queries/runs.ts";
import type { Queue, Ticket } from "./queue/queue.ts";
import { type Reconciler, startReconciler } from "./reconciler.ts";
import { DEFAULT_TIMING, type Timing } from "./timing.ts";
import { type Claimant, claimJob } from "./transitions/claim-job.ts";
import { declineJob } from "./transitions/decline-job.ts";
import type { AttemptId, Usage } from "./transitions/end-attempt.ts";
import { type Failure, failJob } from "./transitions/fail-job.ts";
import { finishJob } from "./transitions/finish-job.ts";
import { handBackJob } from "./transitions/hand-back-job.ts";
import { among, issueTickets } from "./transitions/issue-tickets.ts";
import { recoverJobs } from "./transitions/recover-jobs.ts";
import { renewLease } from "./transitions/renew-lease.ts";
import { withShowLock } from "./transitions/show-lock.ts";
import { type SubmitOptions, submitRun } from "./transitions/submit-run.ts";

export interface FarmOptions {
  db: Database;
  queue: Queue;
  log: Logger;
  timing?: Partial<Timing>;
}

export interface FarmTransaction {
  db: Transaction;
  submit(graph: readonly GraphJob[], options?: SubmitOptions): Promise<Run>;
}

/** Runs any graph of jobs. It keeps no state of its own, so every process of a farm has one. */
export class Farm {
  readonly queue: Queue;
  readonly timing: Timing;
  readonly #db: Database;
  readonly #log: Logger;

  constructor({ db, queue, log, timing }: FarmOptions) {
    this.queue = queue;
    this.timing = { ...DEFAULT_TIMING, ...timing };
    this.#db = db;
    this.#log = log;
  }

  // Submitting

  /** Commits runs together with the caller's own rows. Transactions of one show take turns, so keep it short. */
  async transaction<T>(show: string, work: (tx: FarmTransaction) => Promise<T>): Promise<T> {
    checkName(show);
    return this.#change(show, (db, release) =>
      work({
        db,
        submit: async (graph, options = {}) => {
          const { run, ready } = await submitRun(db, show, keyGraph(show, graph), options);
          release(ready);
          return run;
        },
      }),
    );
  }

  submit(show: string, graph: readonly GraphJob[], options?: SubmitOptions): Promise<Run> {
    return this.transaction(show, (tx) => tx.submit(graph, options));
  }

  /** Says which jobs submitting would find cached, and writes nothing. */
  async preview(show: string, graph: readonly GraphJob[]) {
    return previewGraph(this.#db, keyGraph(show, graph));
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

  readLog(jobId: string, filter: LogFilter = {}) {
    return readLog(this.#db, jobId, filter);
  }

  // Working. Each call is safe to repeat, and those that answer with a boolean say whether the attempt was still on.

  getOffer(ticket: Ticket) {
    return getOffer(this.#db, ticket);
  }

  decline(id: AttemptId, reason: string): Promise<void> {
    return this.#change(id.show, (tx) => declineJob(tx, id, reason, this.timing.retryMs));
  }

  claim(id: AttemptId, claimant: Claimant) {
    return this.#change(id.show, (tx) => claimJob(tx, id, claimant, this.timing.leaseMs));
  }

  renewLease(id: AttemptId): Promise<boolean> {
    return renewLease(this.#db, id, this.timing.leaseMs);
  }

  appendLog(id: AttemptId, lines: readonly NewLogLine[]): Promise<void> {
    return appendLog(this.#db, id, lines);
  }

  finish(id: AttemptId, outputs: Outputs, usage?: Usage): Promise<boolean> {
    return this.#change(id.show, async (tx, release) => {
      const ready = await finishJob(tx, id, outputs, usage);
      release(ready ?? []);
      return ready !== undefined;
    });
  }

  fail(id: AttemptId, failure: Failure): Promise<boolean> {
    return this.#change(id.show, (tx) => failJob(tx, id, failure, this.timing.retryMs));
  }

  handBack(id: AttemptId, reason: string): Promise<boolean> {
    return this.#change(id.show, (tx) => handBackJob(tx, id, reason, this.timing.retryMs));
  }

  // Repairing

  startReconciler(): Reconciler {
    return startReconciler(this.#db, (tickets) => this.#enqueue(tickets), this.timing, this.#log);
  }

  /** For the new owner of a local home, before it starts its worker: resumes at once what the last one left. */
  async recover(): Promise<void> {
    await recoverJobs(this.#db);
    this.#enqueue(await issueTickets(this.#db, Prisma.sql`true`, this.timing.requeueMs));
  }

  /** A transaction under the show's lock. The jobs that it releases are queued once it has committed. */
  async #change<T>(show: string, work: (tx: Transaction, release: (ids: string[]) => void) => Promise<T>): Promise<T> {
    const { result, tickets } = await withShowLock(this.#db, show, async (tx) => {
      const released: string[][] = [];
      const result = await work(tx, (ids) => released.push(ids));
      const ready = released.flat();
      return { result, tickets: ready.length > 0 ? await issueTickets(tx, among(ready), this.timing.requeueMs) : [] };
    });
    this.#enqueue(tickets);
    return result;
  }

  /** Nobody waits for the queue: the reconciler sends again whatever does not arrive. */
  #enqueue(tickets: Ticket[]): void {
    if (tickets.length === 0) return;
    this.queue.add(tickets).catch((error) => {
      this.#log.warn({ reason: messageOf(error), jobs: tickets.length }, "cannot queue jobs; they will be sent again");
    });
  }
}
