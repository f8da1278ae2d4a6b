/** Unfinished work, by the run that it is scheduled for. A job that runs share is counted once. */
export interface Backlog {
  show: string;
  priority: number;
  serial: number;
  seconds: number;
}

/** A run's unfinished jobs of one stage. */
export interface StageLeft {
  jobs: number;
  /** Those of them that are in the backlog of a run before it. */
  shared: number;
  /** For one job. */
  seconds: number;
  /** Of the workers that can run them. */
  slots: number;
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/**
 * Seconds until a run ends: the longer of two bounds. Its stages go one after another, each in as many waves as the
 * slots need. And the farm must get through its work, and through all that the scheduler puts before or beside that.
 */
export function estimate(run: Omit<Backlog, "seconds">, left: StageLeft[], backlog: Backlog[], slots: number): number {
  const inTurn = sum(left.map((stage) => Math.ceil(stage.jobs / stage.slots) * stage.seconds));

  let higher = 0;
  let ours = sum(left.map(({ jobs, shared, seconds }) => (jobs - shared) * seconds));
  const others = new Map<string, number>();
  for (const { show, priority, serial, seconds } of backlog) {
    if (priority > run.priority) higher += seconds;
    else if (priority < run.priority) continue;
    else if (show !== run.show) others.set(show, (others.get(show) ?? 0) + seconds);
    else if (serial < run.serial) ours += seconds;
  }
  // Shows share fairly, so each of the others gets as much done meanwhile, if it has that much.
  const beside = sum([...others.values()].map((seconds) => Math.min(seconds, ours)));
  return Math.max(inTurn, (higher + ours + beside) / slots);
}
