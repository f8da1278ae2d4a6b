export interface Timing {
  /** How long a worker may stay silent before its job is taken from it, and it is shown as offline. */
  leaseMs: number;
  /** How often a worker renews a lease. It sends the job's log then, and learns whether to stop. */
  renewMs: number;
  heartbeatMs: number;
  /** How often a worker with a free slot looks for a job, though no ticket has woken it. */
  lookMs: number;
  reconcileMs: number;
  /** The pause after a first fault. Later ones are longer. */
  backOffMs: number;
}

export const DEFAULT_TIMING: Timing = {
  leaseMs: 10_000,
  renewMs: 1_000,
  heartbeatMs: 2_000,
  lookMs: 1_000,
  reconcileMs: 1_000,
  backOffMs: 2_000,
};
