import { clamp, type Floats } from "@crowdfarm/geometry";
import { BELOW, type Lattice, NO_CELL, SIDES, WALL, withRoom } from "./lattice.ts";
import { MARKERS, MacGrid } from "./mac-grid.ts";
import { roll, slide } from "./moves.ts";
import type { Walls } from "./walls.ts";

/** The markers for each agent, as the corners of a tetrahedron. */
const PARCEL = [
  [1, 1, 1],
  [1, -1, -1],
  [-1, 1, -1],
  [-1, -1, 1],
];
/** The edge of a cell, against that of the cube of fluid that an agent stands for. */
export const CELL = Math.cbrt(MARKERS / PARCEL.length);
/** The most cells that anything crosses in a step, while a frame takes no more than `MOST_STEPS`. */
const COURANT = 1.5;
const MOST_STEPS = 16;
/** Of a cell: how far short of a wall a marker lands. */
const SKIN = 0.02;
/** Seconds over which `flip` is the share that a particle keeps of its own velocity. */
const FLIP_TIME = 1 / 24;

export interface FluidSettings {
  /** Metres a second squared. */
  gravity: number;
  flip: number;
  /** Rates, per second, at which level velocity comes to the current's, and on the ground to rest. */
  pull: number;
  friction: number;
  /** Of a grain, in metres. */
  radius: number;
}

/** The level velocity, as x and z, that each of a lattice's cells is drawn to. */
export type Current = (lattice: Lattice) => Float64Array;

export class Particles {
  count = 0;
  readonly points: Float64Array;
  readonly velocities: Float64Array;
  readonly cells: Int32Array;

  constructor(most: number) {
    this.points = new Float64Array(3 * most);
    this.velocities = new Float64Array(3 * most);
    this.cells = new Int32Array(most).fill(NO_CELL);
  }

  /** Returns where its numbers begin. */
  add(point: Floats, velocity: Floats): number {
    this.points.set(point, 3 * this.count);
    this.velocities.set(velocity, 3 * this.count);
    return 3 * this.count++;
  }
}

/** A FLIP fluid (Zhu and Bridson, 2005). Markers are the fluid itself. Grains are balls that it carries, and does not feel. */
export class Fluid {
  readonly markers: Particles;
  readonly grains: Particles;
  readonly #walls: Walls;
  readonly #lattice: Lattice;
  readonly #grid: MacGrid;
  readonly #settings: FluidSettings;
  readonly #step = new Float64Array(3);
  #still = new Float64Array(0);

  /** It will hold at most `most` agents' worth. */
  constructor(walls: Walls, lattice: Lattice, settings: FluidSettings, most: number) {
    this.#walls = walls;
    this.#lattice = lattice;
    this.#grid = new MacGrid(lattice);
    this.#settings = settings;
    this.markers = new Particles(PARCEL.length * most);
    this.grains = new Particles(most);
  }

  /** Adds one agent's worth round a point. `random` gives numbers from 0 to 1. */
  pour(point: Floats, velocity: Floats, random: (draw: number) => number): void {
    const { markers } = this;
    const { size } = this.#lattice;
    const step = this.#step;
    for (let marker = 0; marker < PARCEL.length; marker++) {
      for (let axis = 0; axis < 3; axis++)
        step[axis] = (size / CELL) * (0.25 * PARCEL[marker][axis] + 0.3 * (random(3 * marker + axis) - 0.5));
      slide(this.#walls, markers.points, markers.velocities, markers.add(point, velocity), step, SKIN * size);
    }
  }

  /** As of the last step: 1 at rest, and more where it is squeezed. */
  fillAt(point: Float64Array): number {
    return this.#grid.fills[this.#lattice.locate(point, 0, NO_CELL)] ?? 0;
  }

  advance(seconds: number, current?: Current): void {
    const { velocities, count } = this.markers;
    const { size } = this.#lattice;
    let fastest = Math.sqrt(this.#settings.gravity * size) * 4;
    for (let i = 0; i < 3 * count; i++) fastest = Math.max(fastest, Math.abs(velocities[i]));
    const steps = clamp(Math.ceil((fastest * seconds) / (COURANT * size)), 1, MOST_STEPS);
    for (let step = 0; step < steps; step++) this.#substep(seconds / steps, current);
  }

  #substep(seconds: number, current: Current | undefined): void {
    const { markers, grains } = this;
    const lattice = this.#lattice;
    for (const { points, cells, count } of [markers, grains])
      for (let i = 0; i < count; i++) cells[i] = lattice.locate(points, 3 * i, cells[i]);
    this.#still = withRoom(this.#still, 2 * lattice.count);
    const wanted = current?.(lattice) ?? this.#still;
    for (const particles of [markers, grains])
      this.#accelerate(particles, seconds, wanted, current ? this.#settings.pull : 0);
    this.#grid.clear();
    for (let i = 0; i < markers.count; i++)
      if (markers.cells[i] !== NO_CELL)
        this.#grid.addMarker(markers.cells[i], markers.points, markers.velocities, 3 * i);
    this.#grid.project(seconds);
    this.#move(markers, seconds);
    this.#move(grains, seconds);
  }

  #accelerate({ velocities, cells, count }: Particles, seconds: number, wanted: Float64Array, pull: number): void {
    const { gravity, friction } = this.#settings;
    const { neighbours } = this.#lattice;
    const drawn = 1 - Math.exp(-pull * seconds);
    const kept = Math.exp(-friction * seconds);
    for (let i = 0, at = 0; i < count; i++, at += 3) {
      const cell = cells[i];
      velocities[at + 1] -= gravity * seconds;
      if (cell === NO_CELL) continue;
      const share = neighbours[SIDES * cell + BELOW] === WALL ? kept : 1;
      velocities[at] = share * (velocities[at] + drawn * (wanted[2 * cell] - velocities[at]));
      velocities[at + 2] = share * (velocities[at + 2] + drawn * (wanted[2 * cell + 1] - velocities[at + 2]));
    }
  }

  #move(particles: Particles, seconds: number): void {
    const { points, velocities, cells, count } = particles;
    const { size, clearances } = this.#lattice;
    const step = this.#step;
    const pic = 1 - this.#settings.flip ** (seconds / FLIP_TIME);
    for (let i = 0, at = 0; i < count; i++, at += 3) {
      const cell = cells[i];
      for (let axis = 0; axis < 3; axis++) step[axis] = velocities[at + axis];
      if (cell !== NO_CELL) this.#grid.sample(cell, points, velocities, at, pic, step);
      for (let axis = 0; axis < 3; axis++) step[axis] *= seconds;
      if (particles === this.grains) roll(this.#walls, points, at, step, this.#settings.radius, velocities);
      else if (cell !== NO_CELL && this.#staysWithin(cell, points, at, clearances[cell]))
        for (let axis = 0; axis < 3; axis++) points[at + axis] += step[axis];
      else slide(this.#walls, points, velocities, at, step, SKIN * size);
    }
  }

  /** Whether a point is within `reach` of its cell's middle, before the step and after it. */
  #staysWithin(cell: number, points: Float64Array, at: number, reach: number): boolean {
    const { middles } = this.#lattice;
    let before = 0;
    let after = 0;
    for (let axis = 0; axis < 3; axis++) {
      const offset = points[at + axis] - middles[3 * cell + axis];
      before += offset * offset;
      after += (offset + this.#step[axis]) ** 2;
    }
    return Math.max(before, after) < reach * reach;
  }
}
