// Junctions are first come, first served. A vehicle books a junction as it nears it, and from then on keeps behind
// those who booked the same conflicts earlier. It may book only when the block beyond has room for it, so nobody waits
// in a junction for anyone but an earlier booker, and there can be no gridlock.
import type { Side } from "./conflicts.ts";
import { HARD_GAP, type Queue } from "./queue.ts";

/** A vehicle's pass through one side of a conflict. */
interface Booking {
  queue: Queue;
  /** Its place in the lane's order. */
  serial: number;
  /** Where the lap in question starts. */
  lap: number;
}

interface Driver {
  /** The first junction that it has not booked. The number goes on counting round a closed lane. */
  next: number;
  /** Where that junction begins, and its lap. Past an open lane's last, there is none. */
  line: number;
  lap: number;
  waits: Wait[];
}

/** For another's booking, at a side of its own lane and on a lap of its own. It has all that each step reads. */
interface Wait extends Pick<Booking, "queue" | "serial"> {
  /** Where the other's side begins, and its lane's step. */
  from: number;
  step: number;
  stops: Int32Array;
  lap: number;
}

/** Steps over which a moving stop's speed is measured. */
const SLOPE_STEPS = 8;

/** The right of way on one lane that has junctions. */
export class GiveWay {
  readonly #queue: Queue;
  readonly #latest: Map<Side, Booking>;
  readonly #gap: number;
  readonly #drivers: Driver[] = [];
  /** The metres of each block that are booked. */
  readonly #loads: number[];

  /** All lanes share `latest`, the last booking of each side. */
  constructor(queue: Queue, latest: Map<Side, Booking>, gap: number) {
    this.#queue = queue;
    this.#latest = latest;
    this.#gap = gap;
    this.#loads = queue.route.blocks.map(() => 0);
  }

  /** For the vehicle that was last added to the queue. */
  add(block: number): void {
    this.#loads[block] += this.#placeOf(this.#drivers.length);
    const driver = { next: block, line: Number.POSITIVE_INFINITY, lap: Number.NaN, waits: [] };
    this.#drivers.push(driver);
    this.#head(driver);
  }

  removeFirst(): void {
    this.#drivers.shift();
  }

  /** Sets the queue's bars and pressures. */
  update(): void {
    const queue = this.#queue;
    const { bars, pressures, noses, speeds } = queue;
    for (let i = 0; i < this.#drivers.length; i++) {
      const driver = this.#drivers[i];
      bars[i] = Number.POSITIVE_INFINITY;
      pressures[i] = 0;
      const sight = noses[i] + queue.movingGap(speeds[i], 0) + 2 * this.#placeOf(i);
      while (driver.line <= sight && this.#book(i)) this.#head(driver);
      if (driver.line > sight) bars[i] = driver.line;
      else this.#keepBehind(i, driver.line, 0);
      if (driver.waits.length > 0) this.#letBy(i);
    }
  }

  /** For its next junction. */
  #head(driver: Driver): void {
    const { junctions, lane } = this.#queue.route;
    const hasNext = lane.closed || driver.next < junctions.length;
    driver.lap = Math.floor(driver.next / junctions.length) * lane.length;
    driver.line = hasNext ? driver.lap + junctions[driver.next % junctions.length].from : Number.POSITIVE_INFINITY;
  }

  #placeOf(i: number): number {
    return this.#queue.lengths[i] + this.#queue.route.standingGap;
  }

  #book(i: number): boolean {
    const queue = this.#queue;
    const drivers = this.#drivers;
    const loads = this.#loads;
    const { junctions, blocks, lane } = queue.route;
    const driver = drivers[i];
    const ahead = i > 0 ? drivers[i - 1].next : drivers[drivers.length - 1].next + junctions.length;
    if ((i > 0 || lane.closed) && ahead <= driver.next) return false;
    const here = driver.next % junctions.length;
    const beyond = (here + 1) % blocks.length;
    const isEndless = beyond === here || beyond === junctions.length;
    if (!isEndless && loads[beyond] + this.#placeOf(i) > blocks[beyond].length) return false;

    loads[here] -= this.#placeOf(i);
    loads[beyond] += this.#placeOf(i);
    driver.next++;
    const { lap } = driver;
    const { sides } = junctions[here];
    for (const { side, shift } of sides) {
      const other = this.#latest.get(side.other);
      if (!other) continue;
      const { step } = other.queue.route.lane;
      const from = other.lap + side.other.from * step;
      driver.waits.push({ queue: other.queue, serial: other.serial, from, step, stops: side.stops, lap: lap + shift });
    }
    for (const { side, shift } of sides) this.#latest.set(side, { queue, serial: queue.left + i, lap: lap + shift });
    return true;
  }

  #letBy(i: number): void {
    const { waits } = this.#drivers[i];
    const { step } = this.#queue.route.lane;
    for (let k = waits.length - 1; k >= 0; k--) {
      const wait = waits[k];
      const { stops, lap } = wait;
      const { noses, lengths, speeds, left } = wait.queue;
      const j = wait.serial - left;
      const passed = j < 0 ? Number.POSITIVE_INFINITY : (noses[j] - lengths[j] - wait.from) / wait.step;
      if (passed >= stops.length) {
        waits[k] = waits[waits.length - 1];
        waits.pop();
        continue;
      }
      // Where lanes merge, the stop moves on with the other vehicle. Where they cross, it stands until that is gone.
      const at = Math.max(0, Math.floor(passed));
      const slope = passed < 0 ? 0 : (stops[Math.min(stops.length - 1, at + SLOPE_STEPS)] - stops[at]) / SLOPE_STEPS;
      this.#keepBehind(i, lap + (stops[at] - 1) * step, Math.min(1, slope) * speeds[j]);
    }
  }

  #keepBehind(i: number, stop: number, stopSpeed: number): void {
    const queue = this.#queue;
    const gap = Math.max(stop - queue.noses[i], HARD_GAP * this.#gap);
    const crowding = (this.#gap + queue.movingGap(queue.speeds[i], stopSpeed)) / gap;
    queue.bars[i] = Math.min(queue.bars[i], stop);
    queue.pressures[i] = Math.max(queue.pressures[i], crowding * crowding);
  }
}
