import { LIMITS, theLimit } from "@crowdfarm/common";
import type { GraphJob } from "@crowdfarm/farm/graph";
import { SpecError } from "@crowdfarm/spec";

/** Counts a graph as it is planned, and stops the planning at the job that passes a limit. */
export class GraphSize {
  #jobs = 0;
  #inputs = 0;
  #paramBytes = 0;

  add({ inputs, params }: Pick<GraphJob, "inputs" | "params">): void {
    this.#jobs++;
    this.#inputs += Object.keys(inputs).length;
    this.#paramBytes += JSON.stringify(params).length;
    if (this.#jobs > LIMITS.jobs) refuse(theLimit("jobs", "jobs"));
    if (this.#inputs > LIMITS.jobInputs) refuse(theLimit("jobInputs", "inputs to its jobs"));
    if (this.#paramBytes > LIMITS.jobParamBytes) refuse(theLimit("jobParamBytes", "of job parameters"));
  }
}

function refuse(limit: string): never {
  const message = `the shot is over ${limit}. Raise chunkSize, preview or render fewer frames, or merge set pieces`;
  throw new SpecError([{ field: "chunkSize", message }]);
}
