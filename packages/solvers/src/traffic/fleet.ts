import { type Body, bodyOf } from "../body.ts";
import { drawFrom, drawWeighted } from "../random.ts";
import type { SolverInput } from "../solver.ts";
import type { TrafficParams } from "./plan.ts";

/** An id spells the lane's number, then the vehicle's place in that lane's order, in seven digits. */
export const IDS_A_LANE = 1e7;
/** The share of a vehicle's length that lies between its axles. */
export const WHEELBASE = 0.6;

export interface Vehicle {
  id: number;
  character: number;
  scale: number;
  /** Metres: its own, and with what it tows. */
  bodyLength: number;
  length: number;
  /** Metres a second on an empty, straight lane. */
  desired: number;
}

/** The vehicles that a layer may have. Sizes are the extremes of all, in metres. */
export class Fleet {
  readonly bodies: Body[];
  readonly shortest: number;
  readonly longest: number;
  readonly longestWithTow: number;
  readonly halfWidth: number;
  readonly height: number;
  readonly vehicle: (lane: number, serial: number) => Vehicle;

  constructor({ params: { scale, tow, speed }, cast, random }: SolverInput<TrafficParams>) {
    const bodies = cast.map(bodyOf);
    const tows = cast.map(({ name, of }) => {
      if (typeof tow === "number") return tow;
      return Object.entries(tow).find(([who]) => who === name || who === of)?.[1] ?? 0;
    });
    const [least, most] = [drawFrom(scale, 0), drawFrom(scale, 1)];
    const drawn = [...cast.keys()].filter((character) => cast[character].weight > 0);
    const largest = (size: (character: number) => number) => Math.max(...drawn.map(size));
    this.bodies = bodies;
    this.shortest = Math.min(...drawn.map((i) => least * bodies[i].length));
    this.longest = largest((i) => most * bodies[i].length);
    this.longestWithTow = largest((i) => most * (bodies[i].length + tows[i]));
    this.halfWidth = largest((i) => most * bodies[i].halfWidth);
    this.height = largest((i) => most * bodies[i].height);

    const [characterOf, scaleOf, speedOf] = ["character", "scale", "speed"].map(random);
    this.vehicle = (lane, serial) => {
      const id = lane * IDS_A_LANE + serial;
      const character = drawWeighted(cast, characterOf(id));
      const size = drawFrom(scale, scaleOf(id));
      const bodyLength = size * bodies[character].length;
      const length = bodyLength + size * tows[character];
      return { id, character, scale: size, bodyLength, length, desired: drawFrom(speed, speedOf(id)) };
    };
  }
}
