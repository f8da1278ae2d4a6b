import type { Vehicle } from "./fleet.ts";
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

  constructor(route: Route, most: number, params: TrafficParams) {
    this.route = route;
    this.#params = params;
    this.#caution = 1 / (2 * Math.sqrt(params.acceleration * params.braking));
    this.noses = new Float64Array(most);
    this.speeds = new Float64Array(most);
    this.lengths = new Float64Array(most);
    this.bars = new Float64Array(most).fill(Number.POSITIVE_INFINITY);
    this.pressures = new Float64Array(most);
    this.#desired = new Float64Array(most);
    this.#halves = new Float64Array(most);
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

  /** Every driver reacts to where the one ahead was before the step. */
  drive(seconds: number): void {
    const { noses, speeds, lengths, bars, pressures } = this;
    const { closed, length, step, last, limits, clearances } = this.route.lane;
    const { acceleration, gap: leastGap } = this.#params;
    const count = this.vehicles.length;
    if (count === 0) return;
    const perStep = 1 / step;
    const perLap = closed ? 1 / last : 0;
    let tailAhead = closed ? noses[count - 1] - lengths[count - 1] + length : noses[0] + this.meanGap;
    let speedAhead = speeds[closed ? count - 1 : 0];
    for (let i = 0; i < count; i++) {
      const nose = noses[i];
      const speed = speeds[i];
      // Its middle, where the step will take it.
      const steps = (nose - this.#halves[i] + speed * seconds) * perStep;
      const place = Math.max(0, Math.min(last - 1e-6, steps - last * Math.floor(steps * perLap)));
      const point = place | 0;
      const limit = limits[point] + (place - point) * (limits[point + 1] - limits[point]);
      const clearance = clearances[point];

      // dv/dt = a (1 - (v / v0)⁴ - (s* / s)²)
      const haste = speed / Math.min(this.#desired[i], limit);
      const gap = tailAhead - nose;
      const crowding = (Math.max(leastGap, clearance) + this.movingGap(speed, speedAhead)) / gap;
      const rate = acceleration * (1 - haste * haste * haste * haste - Math.max(crowding * crowding, pressures[i]));
      let next = Math.max(0, Math.min(limit, this.#desired[i], speed + rate * seconds));
      let move = ((speed + next) / 2) * seconds;

      // The model is free of collisions only in the limit of small steps.
      const room = Math.max(0, Math.min(gap - Math.max(HARD_GAP * leastGap, 0.9 * clearance), bars[i] - nose));
      if (move > room) {
        move = room;
        next = Math.min(next, room / seconds);
      }
      noses[i] = nose + move;
      speeds[i] = next;
      tailAhead = nose - lengths[i];
      speedAhead = speed;
    }
  }
}
