import type { Kernel } from "@crowdfarm/kernels";
import type { Exports } from "@crowdfarm/kernels/traffic";
import type { Vehicle } from "./fleet.ts";
import type { Lane } from "./lanes.ts";
import type { TrafficParams } from "./plan.ts";
import type { Route } from "./routes.ts";

/** However small `gap` is in an emergency, this share of it is never given up. */
export const HARD_GAP = 0.25;

/**
 * The vehicles on one lane, foremost first, following each other by the Intelligent Driver Model (Treiber, Hennecke
 * and Helbing, 2000). Places are metres along the lane, and go on counting round a closed one.
 */
export class Queue {
  readonly route: Route;
  readonly vehicles: Vehicle[] = [];
  /** How many have left by the lane's end. */
  left = 0;
  readonly noses: Float64Array;
  readonly speeds: Float64Array;
  readonly lengths: Float64Array;
  /** For giving way: a place that each nose must not pass, and the model's (s* / s)² for it. */
  readonly bars: Float64Array;
  readonly pressures: Float64Array;
  /** The first on an open lane sees a vehicle this far ahead at its own speed, as if the road went on as full. */
  meanGap = Number.POSITIVE_INFINITY;
  readonly #desired: Float64Array;
  readonly #halves: Float64Array;
  readonly #params: TrafficParams;
  /** 1 / (2 √(a b)) */
  readonly #caution: number;
  readonly #kernel: Kernel<Exports>;
  /** The addresses of the lane's first point, and of its limits and clearances. */
  readonly #points: number;
  readonly #rules: number;

  constructor(kernel: Kernel<Exports>, route: Route, most: number, params: TrafficParams) {
    const { lane } = route;
    const rules = kernel.make(Float32Array, 2 * (lane.last + 1));
    for (let point = 0; point <= lane.last; point++) {
      rules[2 * point] = lane.limits[point];
      rules[2 * point + 1] = lane.clearances[point];
    }
    this.route = route;
    this.#kernel = kernel;
    this.#points = paddedPoints(kernel, lane).subarray(3).byteOffset;
    this.#rules = rules.byteOffset;
    this.#params = params;
    this.#caution = 1 / (2 * Math.sqrt(params.acceleration * params.braking));
    this.noses = kernel.make(Float64Array, most);
    this.speeds = kernel.make(Float64Array, most);
    this.lengths = kernel.make(Float64Array, most);
    this.bars = kernel.make(Float64Array, most).fill(Number.POSITIVE_INFINITY);
    this.pressures = kernel.make(Float64Array, most);
    this.#desired = kernel.make(Float64Array, most);
    this.#halves = kernel.make(Float64Array, most);
  }

  /** Puts a vehicle behind all the others. */
  add(vehicle: Vehicle, nose: number, speed: number): void {
    const i = this.vehicles.push(vehicle) - 1;
    this.noses[i] = nose;
    this.speeds[i] = speed;
    this.lengths[i] = vehicle.length;
    this.#desired[i] = vehicle.desired;
    this.#halves[i] = vehicle.bodyLength / 2;
  }

  removeFirst(): void {
    this.vehicles.shift();
    this.left++;
    for (const column of [this.noses, this.speeds, this.lengths, this.#desired, this.#halves]) column.copyWithin(0, 1);
  }

  /** The model's s* less its s0: the metres that a driver wants for a speed, behind something at another. */
  movingGap(speed: number, speedAhead: number): number {
    return Math.max(0, speed * (this.#params.headway + (speed - speedAhead) * this.#caution));
  }

  /** For the kernel's next calls. */
  useLane(): void {
    const { closed, step, last } = this.route.lane;
    this.#kernel.run.useLane(closed, step, last, this.#points, this.#rules);
  }

  drive(seconds: number): void {
    const { noses, speeds, lengths } = this;
    const { closed, length } = this.route.lane;
    const { acceleration, headway, gap } = this.#params;
    const count = this.vehicles.length;
    if (count === 0) return;
    this.useLane();
    this.#kernel.run.drive(
      count,
      noses.byteOffset,
      speeds.byteOffset,
      lengths.byteOffset,
      this.#halves.byteOffset,
      this.#desired.byteOffset,
      this.bars.byteOffset,
      this.pressures.byteOffset,
      closed ? noses[count - 1] - lengths[count - 1] + length : noses[0] + this.meanGap,
      speeds[closed ? count - 1 : 0],
      acceleration,
      headway,
      this.#caution,
      gap,
      HARD_GAP * gap,
      seconds,
    );
  }
}

/** Points beyond a lane's end that the kernel may read ahead into. */
const SPARE_POINTS = 12;

/** With one more at each end, for the spline: round a closed lane, and straight on from an open one. */
function paddedPoints(kernel: Kernel<Exports>, { points, closed, last }: Lane): Float64Array {
  const padded = kernel.make(Float64Array, points.length + 3 * SPARE_POINTS);
  padded.set(points, 3);
  for (let axis = 0; axis < 3; axis++) {
    const [first, second, late, end] = [0, 1, last - 1, last].map((point) => points[3 * point + axis]);
    padded[axis] = closed ? late : 2 * first - second;
    padded[3 * (last + 2) + axis] = closed ? second : 2 * end - late;
  }
  return padded;
}
