import type { Stream } from "@crowdfarm/common";
import { type Agents, type CrowdFrame, stackDepthOf } from "@crowdfarm/crowd";
import { magnitude, smoothstep, subtract } from "@crowdfarm/geometry";
import { drawFrom, drawWeighted } from "../random.ts";
import type { CastClip, SolverInput } from "../solver.ts";
import type { Graph } from "./graph.ts";
import type { CreepParams } from "./plan.ts";
import type { Spot, Surface } from "./surface.ts";

/** A way over edges may be this much longer than the straight one. */
const ZIGZAG = 1.42;

/** Times are seconds since the agent began. */
interface Job {
  task: number;
  clip: CastClip;
  time: number;
  hold: number;
}

/** By character, then by task. */
export function taskClipsOf({ params, cast }: SolverInput<CreepParams>): CastClip[][][] {
  return cast.map((member) =>
    params.tasks.map(({ clips }) => clips.map(({ name }) => member.named.get(name) as CastClip)),
  );
}

/** Points on the surface that stop the agents who come near, and have them play a clip. */
export class Tasks {
  readonly #tasks: CreepParams["tasks"];
  readonly #surface: Surface;
  readonly #agents: Agents;
  readonly #clips: CastClip[][][];
  readonly #spots: Spot[];
  /** By fan: the tasks that are near it over the surface, and not only through the air. */
  readonly #near = new Map<number, number[]>();
  /** By task: how many are at it. */
  readonly #busy: number[];
  readonly #jobs: (Job | undefined)[] = [];
  /** By agent: the tasks that it has done and not yet walked away from. */
  readonly #done: (number[] | undefined)[] = [];
  readonly #clipOf: Stream;
  readonly #holdOf: Stream;

  constructor(input: SolverInput<CreepParams>, agents: Agents, clips: CastClip[][][], surface: Surface, graph: Graph) {
    const { tasks } = input.params;
    this.#tasks = tasks;
    this.#surface = surface;
    this.#agents = agents;
    this.#clips = clips;
    this.#busy = tasks.map(() => 0);
    [this.#clipOf, this.#holdOf] = ["task clip", "task hold"].map(input.random);
    const finders = new Map([...new Set(tasks.map(({ guide }) => guide))].map((name) => [name, surface.finder(name)]));
    this.#spots = tasks.map(({ guide, position }) => finders.get(guide)?.(position) as Spot);
    tasks.forEach(({ radius }, task) => {
      for (const fan of graph.waysFrom([this.#spots[task]], ZIGZAG * radius).keys())
        this.#near.set(fan, [...(this.#near.get(fan) ?? []), task]);
    });
  }

  /** Its number, or -1. */
  taskOf(agent: number): number {
    return this.#jobs[agent]?.task ?? -1;
  }

  /** How far an agent has blended into its task's clip, from 0 to 1. */
  weightOf(agent: number): number {
    const job = this.#jobs[agent];
    if (!job) return 0;
    const { blend } = this.#tasks[job.task];
    return smoothstep(0, blend, Math.min(job.time, 2 * blend + job.hold - job.time));
  }

  step(spots: Spot[], seconds: number): void {
    if (this.#tasks.length === 0) return;
    for (let agent = 0; agent < spots.length; agent++) {
      const job = this.#jobs[agent];
      if (job) this.#work(agent, job, seconds);
      else this.#look(agent, spots[agent]);
    }
  }

  /** Takes the last entry of a stack whose other entries have just been written. */
  write(agent: number, frame: CrowdFrame): void {
    const depth = stackDepthOf(frame);
    const last = depth * (agent + 1) - 1;
    const job = this.#jobs[agent];
    frame.clips[last] = job?.clip.index ?? 0;
    frame.times[last] = job?.time ?? 0;
    frame.weights[last] = this.weightOf(agent);
    for (let at = depth * agent; at < last; at++) frame.weights[at] *= 1 - frame.weights[last];
  }

  #work(agent: number, job: Job, seconds: number): void {
    job.time += seconds;
    if (job.time < job.hold + 2 * this.#tasks[job.task].blend) return;
    this.#jobs[agent] = undefined;
    this.#busy[job.task]--;
    this.#done[agent] = [...(this.#done[agent] ?? []), job.task];
  }

  #look(agent: number, spot: Spot): void {
    const surface = this.#surface;
    const distanceTo = (task: number) => magnitude(subtract(surface.placeOf(spot), surface.placeOf(this.#spots[task])));
    this.#done[agent] &&= this.#done[agent].filter((task) => distanceTo(task) <= ZIGZAG * this.#tasks[task].radius);
    for (let corner = 3 * spot.face; corner < 3 * spot.face + 3; corner++) {
      for (const task of this.#near.get(surface.fans[corner]) ?? []) {
        const { radius, capacity = Number.POSITIVE_INFINITY, clips, hold } = this.#tasks[task];
        if (this.#busy[task] >= capacity || distanceTo(task) > radius || this.#done[agent]?.includes(task)) continue;
        const id = this.#agents.ids[agent];
        this.#busy[task]++;
        this.#jobs[agent] = {
          task,
          clip: this.#clips[this.#agents.character[agent]][task][drawWeighted(clips, this.#clipOf(id, task))],
          time: 0,
          hold: drawFrom(hold ?? Number.POSITIVE_INFINITY, this.#holdOf(id, task)),
        };
        return;
      }
    }
  }
}
