import type { GraphJob } from "@crowdfarm/farm/graph";
import { checkedSummary } from "@crowdfarm/importers/summary";
import type { AssetSummary, Fault, Stage } from "@crowdfarm/spec";
import { GraphSize } from "./graph-size.ts";
import { needsOf, type StageNeeds } from "./needs.ts";

/** For each stage that has been forced to run again, a text that no earlier run has had. */
export type Salts = Partial<Record<Stage, string>>;

interface PlannedJob<Params> extends Pick<GraphJob, "version" | "inputs" | "memoryMb"> {
  stage: Stage;
  params: Params;
}

interface Setting {
  summaries: ReadonlyMap<string, AssetSummary>;
  needs: StageNeeds;
  salts: Salts;
  /** The refusal of a graph that is over a limit. */
  tooLarge(limit: string): Fault;
}

/** The graph of a shot or a catalog, as it is planned. Jobs are known by their names. */
export class GraphPlan {
  readonly jobs: GraphJob[] = [];
  readonly #setting: Setting;
  readonly #size: GraphSize;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#size = new GraphSize(setting.tooLarge);
  }

  /** Returns the job's name: its stage, then `label`. */
  add<Params>(label: string | undefined, job: PlannedJob<Params>): string {
    const { salts, needs } = this.#setting;
    const name = label === undefined ? job.stage : `${job.stage}/${label}`;
    this.#size.add(job);
    this.jobs.push({ ...job, name, salt: salts[job.stage], ...needsOf(needs, job.stage, job.memoryMb) });
    return name;
  }

  summary(asset: string): AssetSummary;
  summary<Kind extends AssetSummary["kind"]>(asset: string, kind: Kind): Extract<AssetSummary, { kind: Kind }>;
  summary(asset: string, kind?: AssetSummary["kind"]): AssetSummary {
    return checkedSummary(this.#setting.summaries, asset, kind);
  }
}
