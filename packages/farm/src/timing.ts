export interface Timing {
  /** How long a worker may stay silent before its job is taken from it. */
  leaseMs: number;
  /** How often a worker renews a lease. It sends the job's log then, and learns whether to stop. */
  renewMs: number;
  reconcileMs: number;
  /** How often a ready job is put on the queue again, in case the queue has lost it. */
  requeueMs: number;
  /** The pause before a job that faulted or was handed back is offered again. */
  retryMs: number;
}

export const DEFAULT_TIMING: Timing = {
  leaseMs: 10_000,
  renewMs: 1_000,
  reconcileMs: 1_000,
  requeueMs: 5_000,
  retryMs: 1_000,
};
