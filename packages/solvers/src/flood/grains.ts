import type { SolverInput } from "../solver.ts";
import { currentOf } from "./current.ts";
import { CELL, type Current, Fluid } from "./fluid.ts";
import { Lattice } from "./lattice.ts";
import { roll } from "./moves.ts";
import { Pairs } from "./pairs.ts";
import type { FloodParams } from "./plan.ts";
import { Supply, type SupplySettings } from "./supply.ts";

/** A source pours nothing where the fluid is squeezed to this fill. */
const FULL = 1.3;
const PARTING_PASSES = 2;

/**
 * Several simulations of one flood, layered. Each holds all the fluid, on a grid and in surges of its own, and carries
 * its share of the grains. They run ahead of the agents, so that the grains' paths can be smoothed without lag.
 */
export class Grains {
  /** By grain, which is its agent's row: the frame on which it came, and its velocity then. */
  readonly arrivals: number[] = [];
  readonly firstVelocities: Float64Array;
  readonly #input: SolverInput<FloodParams>;
  readonly #settings: SupplySettings;
  readonly #supply: Supply;
  readonly #layers: { fluid: Fluid; current: Current | undefined; pairs: Pairs; rows: number[] }[];
  /** The frames to each side that smoothing takes in, and the grains' places on the latest frames, in a ring. */
  readonly #reach: number;
  readonly #history: Float64Array[];
  #frame: number;

  constructor(input: SolverInput<FloodParams>, settings: SupplySettings) {
    const { params, random, fps } = input;
    const { walls, pitch, radius, course, speed, start, columns } = settings;
    this.#input = input;
    this.#settings = settings;
    this.#supply = new Supply(input, settings);
    this.#frame = start - 1;
    this.#reach = Math.round(params.smoothing * fps);
    this.#history = Array.from({ length: 2 * this.#reach + 1 }, () => new Float64Array(3 * params.count));
    this.firstVelocities = new Float64Array(3 * params.count);
    const size = CELL * pitch;
    const [offsetOf, surgeOf] = ["grid", "surge"].map(random);
    const [x, y, z] = params.sources.at(0)?.position ?? columns.at(0) ?? [0, 0, 0];
    this.#layers = Array.from({ length: params.simulations }, (_, layer) => {
      const lattice = new Lattice(walls, size, [x + size * offsetOf(layer, 0), y, z + size * offsetOf(layer, 1)]);
      const fluid = new Fluid(walls, lattice, { ...params, radius }, params.count);
      const seconds = () => (this.#frame - start) / fps;
      const current = course && currentOf(course, { ...params, speed }, (draw) => surgeOf(layer, draw), seconds);
      return { fluid, current, pairs: new Pairs(fluid.grains.points), rows: [] };
    });
  }

  /** Where the grains are on a frame, clear of the walls. Frames must not go back. */
  placesOn(frame: number): Float64Array {
    while (this.#frame < frame + this.#reach) this.#advance();
    return this.#recorded(frame);
  }

  /** Writes the mean of each one's places about a frame, in a raised-cosine window. */
  smoothOn(frame: number, out: Float64Array): void {
    this.placesOn(frame);
    out.fill(0);
    for (let shift = -this.#reach; shift <= this.#reach; shift++) {
      const weight = (1 + Math.cos((Math.PI * shift) / (this.#reach + 1))) / (2 * this.#reach + 2);
      this.arrivals.forEach((arrival, row) => {
        // Before it came, it is taken to have been on its way.
        const known = Math.max(arrival, frame + shift);
        const places = this.#recorded(known);
        const early = (known - frame - shift) / this.#input.fps;
        for (let at = 3 * row; at < 3 * row + 3; at++)
          out[at] += weight * (places[at] - early * this.firstVelocities[at]);
      });
    }
  }

  #recorded(frame: number): Float64Array {
    return this.#history[(frame - this.#settings.start) % this.#history.length];
  }

  #advance(): void {
    const { walls, spacing, radius } = this.#settings;
    const step = new Float64Array(3);
    this.#frame++;
    for (const { fluid, current, pairs } of this.#layers) {
      const { count, points } = fluid.grains;
      fluid.advance(1 / this.#input.fps, current);
      pairs.find(count, 1.2 * spacing);
      for (let pass = 0; pass < PARTING_PASSES; pass++) pairs.part(spacing, spacing);
      for (let i = 0; i < count; i++) if (pairs.takePush(i, step)) roll(walls, points, 3 * i, step, radius);
    }
    if (this.#frame <= this.#input.last) this.#pour();
    const places = this.#recorded(this.#frame);
    for (const { fluid, rows } of this.#layers) {
      rows.forEach((row, i) => {
        for (let axis = 0; axis < 3; axis++) places[3 * row + axis] = fluid.grains.points[3 * i + axis];
      });
    }
  }

  #pour(): void {
    const layers = this.#layers;
    const [layerOf, markerOf] = ["simulation", "marker"].map(this.#input.random);
    const hasRoom = (point: Float64Array) =>
      layers.reduce((sum, { fluid }) => sum + fluid.fillAt(point), 0) < FULL * layers.length;
    for (const { point, velocity } of this.#supply.arrivals(this.#frame, hasRoom)) {
      const row = this.arrivals.push(this.#frame) - 1;
      for (const [i, { fluid }] of layers.entries())
        fluid.pour(point, velocity, (draw) => markerOf(row, 100 * i + draw));
      const { fluid, rows } = layers[Math.floor(layerOf(row) * layers.length)];
      fluid.grains.add(point, velocity);
      rows.push(row);
      this.firstVelocities.set(velocity, 3 * row);
    }
  }
}
