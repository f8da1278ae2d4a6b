import type { Stream } from "@crowdfarm/common";
import { lerp } from "@crowdfarm/geometry";
import { Kernel } from "@crowdfarm/kernels";
import { code } from "@crowdfarm/kernels/traffic";
import { pointIndex } from "../path.ts";
import type { SolverInput } from "../solver.ts";
import { spread } from "./fill.ts";
import type { Fleet, Vehicle } from "./fleet.ts";
import { GiveWay } from "./give-way.ts";
import type { TrafficParams } from "./plan.ts";
import { Queue } from "./queue.ts";
import type { Route } from "./routes.ts";

/** A step is at most this many seconds, and this share of the headway. */
const LONGEST_STEP = 0.1;
const STEP_OF_HEADWAY = 0.2;
/** A vehicle enters once the gap to the last one is between these shares of the lane's mean gap. */
const ENTRY_GAP = [0.5, 0.95];

/** All of a layer's lanes, with their vehicles. An open lane replaces each one that leaves. */
export class Roads {
  readonly kernel = new Kernel(code);
  readonly queues: Queue[];
  readonly #ways: (GiveWay | undefined)[];
  /** The next to enter each lane. */
  readonly #waiting: (Vehicle | undefined)[] = [];
  readonly #params: TrafficParams;
  readonly #fleet: Fleet;
  readonly #entryOf: Stream;
  readonly #longestStep: number;

  /** They have been driving for the `preRoll`. */
  constructor({ params, random }: SolverInput<TrafficParams>, fleet: Fleet, routes: Route[], first: Vehicle[][]) {
    this.#params = params;
    this.#fleet = fleet;
    this.#entryOf = random("entry");
    this.#longestStep = Math.min(LONGEST_STEP, STEP_OF_HEADWAY * params.headway);
    const [latest, placeOf] = [new Map(), random("position")];
    this.queues = routes.map((route, lane) => new Queue(this.kernel, route, first[lane].length, params));
    this.#ways = this.queues.map((queue) =>
      queue.route.junctions.length > 0 ? new GiveWay(queue, latest, params.gap) : undefined,
    );
    this.queues.forEach((queue, lane) => {
      const { route } = queue;
      const free = first[lane].reduce((rest, { length }) => rest - length, route.lane.length);
      queue.meanGap = Math.max(route.standingGap, free / first[lane].length);
      for (const { vehicle, block, nose, ahead } of spread(route, first[lane], placeOf)) {
        this.#add(lane, vehicle, nose, block, ahead);
      }
    });
    for (let rest = params.preRoll; rest > 0; rest -= this.#longestStep) {
      this.drive(this.#longestStep);
      this.turnOver();
    }
  }

  drive(seconds: number): void {
    const steps = Math.ceil(seconds / this.#longestStep);
    for (let step = 0; step < steps; step++) {
      for (const way of this.#ways) way?.update();
      for (const queue of this.queues) queue.drive(seconds / steps);
    }
  }

  /** Takes away those whose noses are past their lane's end, and lets others in. */
  turnOver(): void {
    for (let lane = 0; lane < this.queues.length; lane++) {
      const queue = this.queues[lane];
      const { vehicles, noses, lengths, route } = queue;
      if (route.lane.closed) continue;
      while (vehicles.length > 0 && noses[0] > route.lane.length) {
        queue.removeFirst();
        this.#ways[lane]?.removeFirst();
      }
      if (vehicles.length === noses.length) continue;
      const vehicle = this.#waiting[lane] ?? this.#fleet.vehicle(lane, queue.left + vehicles.length);
      const [{ from, length }] = route.blocks;
      const [nose, last] = [from + vehicle.length, vehicles.length - 1];
      const wanted = Math.max(
        route.standingGap,
        queue.meanGap * lerp(ENTRY_GAP[0], ENTRY_GAP[1], this.#entryOf(vehicle.id)),
      );
      const enters = last < 0 || noses[last] - lengths[last] - nose >= wanted;
      if (enters) this.#add(lane, vehicle, nose, 0, length - vehicle.length);
      this.#waiting[lane] = enters ? undefined : vehicle;
    }
  }

  /** At a speed that suits the lane's density, and from which it can brake for what is ahead. */
  #add(lane: number, vehicle: Vehicle, nose: number, block: number, toBlockEnd: number): void {
    const queue = this.queues[lane];
    const { gap, headway, braking } = this.#params;
    const { lane: path, junctions } = queue.route;
    const last = queue.vehicles.length - 1;
    const free = Math.max(0, (last < 0 ? queue.meanGap : queue.noses[last] - queue.lengths[last] - nose) - gap);
    const speed = Math.min(
      vehicle.desired,
      path.limits[pointIndex(path, Math.floor((nose - vehicle.bodyLength / 2) / path.step))],
      free / headway,
      last < 0 ? vehicle.desired : Math.sqrt(queue.speeds[last] ** 2 + braking * free),
      block < junctions.length ? Math.sqrt(braking * Math.max(0, toBlockEnd)) : vehicle.desired,
    );
    queue.add(vehicle, nose, speed);
    this.#ways[lane]?.add(block);
  }
}
