import { constants } from "node:os";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

type StopSignal = (typeof STOP_SIGNALS)[number];

export class Interrupted extends Error {
  /** As a shell reports a process that the signal ended. */
  readonly exitStatus: number;

  constructor(signal: StopSignal) {
    super(
      'Interrupted. What was submitted is kept: "crowdfarm wait RUN --out DIR" or "crowdfarm batch wait BATCH" picks it up.',
    );
    this.exitStatus = 128 + constants.signals[signal];
  }
}

/** Resolves on the first request to stop. A second ends the process at once. */
export function stopRequested(): Promise<StopSignal> {
  return new Promise((resolve) => {
    function stop(signal: StopSignal) {
      for (const name of STOP_SIGNALS) process.off(name, stop);
      resolve(signal);
    }
    for (const name of STOP_SIGNALS) process.on(name, stop);
  });
}
