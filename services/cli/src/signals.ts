const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

export type StopSignal = (typeof STOP_SIGNALS)[number];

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
