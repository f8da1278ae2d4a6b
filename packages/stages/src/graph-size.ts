import { LIMITS, theLimit } from "@crowdfarm/common";
import type { GraphJob } from "@crowdfarm/farm/graph";
import { type Fault, SpecError } from "@crowdfarm/spec";

/** Counts a graph as it is planned, and stops the planning at the job that passes a limit. */
export class GraphSize {
  #jobs = 0;
  #inputs = 0;
  #paramBytes = 0;
  readonly #tooLarge: (limit: string) => Fault;

  constructor(tooLarge: (limit: string) => Fault) {
    this.#tooLarge = tooLarge;
  }

  add({ inputs, params }: Pick<GraphJob, "inputs" | "params">): void {
    this.#jobs++;
    this.#inputs += Object.keys(inputs).length;
    this.#paramBytes += JSON.stringify(params).length;
    if (this.#jobs > LIMITS.jobs) this.#refuse(theLimit("jobs", "jobs"));
    if (this.#inputs > LIMITS.jobInputs) this.#refuse(theLimit("jobInputs", "inputs to its jobs"));
    if (this.#paramBytes > LIMITS.jobParamBytes) this.#refuse(theLimit("jobParamBytes", "of job parameters"));
  }

  #refuse(limit: string): never {
    throw new SpecError([this.#tooLarge(limit)]);
  }
}
