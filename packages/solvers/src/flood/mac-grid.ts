import { clamp } from "@crowdfarm/geometry";
import { type Lattice, SIDES, WALL, withRoom } from "./lattice.ts";
import { Pressure } from "./pressure.ts";

/** Markers in a full cell. */
export const MARKERS = 8;

/** What a face holds: how much it counts, the velocity through it, what pressure added, and the flow that evens the fill. */
const WEIGHT = 0;
const VELOCITY = 1;
const CHANGE = 2;
const DRIFT = 3;
const FACE = 4;
/** The share of a cell's excess or lack that a step takes away. */
const EVENING = 0.3;
/** Where fluid faces weigh less than this at a point, it is spray. */
const LEAST_WEIGHT = 0.02;

/** Velocities on the faces of a lattice: taken from markers, made incompressible, and given back. */
export class MacGrid {
  /** By cell: 1 at rest. */
  fills = new Float64Array(0);
  readonly #lattice: Lattice;
  readonly #pressure: Pressure;
  #faces = new Float64Array(0);

  constructor(lattice: Lattice) {
    this.#lattice = lattice;
    this.#pressure = new Pressure(lattice);
  }

  /** After every particle has been located. */
  clear(): void {
    const { count } = this.#lattice;
    this.fills = withRoom(this.fills, count).fill(0, 0, count);
    this.#faces = withRoom(this.#faces, FACE * SIDES * count).fill(0, 0, FACE * SIDES * count);
  }

  addMarker(cell: number, points: Float64Array, velocities: Float64Array, at: number): void {
    const { corners } = this.#lattice;
    const { fills } = this;
    const x = this.#offsetOf(cell, 0, points[at]);
    const y = this.#offsetOf(cell, 1, points[at + 1]);
    const z = this.#offsetOf(cell, 2, points[at + 2]);
    const first = octantOf(cell, x, y, z);
    const s = Math.abs(x);
    const t = Math.abs(y);
    const u = Math.abs(z);
    this.#scatter(first, 0, 2, 4, 0.5 + x, t, u, velocities[at]);
    this.#scatter(first, 2, 1, 4, 0.5 + y, s, u, velocities[at + 1]);
    this.#scatter(first, 4, 1, 2, 0.5 + z, s, t, velocities[at + 2]);
    for (let corner = 0; corner < 4; corner++) {
      const weight = (corner & 1 ? s : 1 - s) * (corner & 2 ? t : 1 - t);
      fills[corners[first + corner]] += weight * (1 - u);
      fills[corners[first + corner + 4]] += weight * u;
    }
  }

  /** Takes the divergence out of the fluid's velocity. Afterwards only the fluid's faces have weight. */
  project(seconds: number): void {
    const { count, room, neighbours, faces: faceOf, size } = this.#lattice;
    const { fills } = this;
    const faces = this.#faces;
    const pressure = this.#pressure;
    for (let cell = 0; cell < count; cell++) if (fills[cell] > 0) fills[cell] /= MARKERS * room[cell];
    for (let at = 0; at < FACE * SIDES * count; at += FACE) {
      if (faces[at + WEIGHT] > 0) faces[at + VELOCITY] /= faces[at + WEIGHT];
      faces[at + WEIGHT] = 0;
    }
    pressure.assemble(fills);
    const { cells, sources, isDeep } = pressure;
    for (let row = 0; row < pressure.count; row++) {
      sources[row] = 0;
      for (let side = 0, at = SIDES * cells[row]; side < SIDES; side++, at++) {
        faces[FACE * faceOf[at] + WEIGHT] = 1;
        if (neighbours[at] !== WALL) sources[row] += (side & 1 ? -1 : 1) * faces[FACE * faceOf[at] + VELOCITY];
      }
    }
    pressure.solve(faces, CHANGE, FACE);

    // Markers bunch as they move, and volume is lost. This flow moves them but gives no speed (Kugelstadt et al., 2019).
    for (let row = 0; row < pressure.count; row++) {
      const excess = clamp(fills[cells[row]] - 1, isDeep[row] ? -1 : 0, 1);
      sources[row] = (EVENING * excess * room[cells[row]] * size) / seconds;
      for (let at = SIDES * cells[row]; at < SIDES * cells[row] + SIDES; at++) {
        if (neighbours[at] === WALL) faces[FACE * faceOf[at] + CHANGE] = -faces[FACE * faceOf[at] + VELOCITY];
      }
    }
    pressure.solve(faces, DRIFT, FACE);
  }

  /**
   * Gives a particle the grid's change of velocity (FLIP), and a share `pic` of the grid's velocity itself. `flow` becomes
   * the velocity to move it by. Along an axis on which it is spray, both stay as they are.
   */
  sample(cell: number, points: Float64Array, velocities: Float64Array, at: number, pic: number, flow: Float64Array) {
    const x = this.#offsetOf(cell, 0, points[at]);
    const y = this.#offsetOf(cell, 1, points[at + 1]);
    const z = this.#offsetOf(cell, 2, points[at + 2]);
    const first = octantOf(cell, x, y, z);
    const { corners, faces: faceOf } = this.#lattice;
    const faces = this.#faces;
    for (let axis = 0; axis < 3; axis++) {
      const high = 0.5 + (axis === 0 ? x : axis === 1 ? y : z);
      const s = Math.abs(axis === 0 ? y : x);
      const t = Math.abs(axis === 2 ? y : z);
      const alongS = axis === 0 ? 2 : 1;
      const alongT = axis === 2 ? 2 : 4;
      let total = 0;
      let velocity = 0;
      let change = 0;
      let drift = 0;
      for (let corner = 0; corner < 4; corner++) {
        const side = SIDES * corners[first + (corner & 1) * alongS + (corner >> 1) * alongT] + 2 * axis;
        const weight = (corner & 1 ? s : 1 - s) * (corner & 2 ? t : 1 - t);
        const lower = FACE * faceOf[side];
        const upper = FACE * faceOf[side + 1];
        const ofLower = weight * (1 - high) * faces[lower + WEIGHT];
        const ofUpper = weight * high * faces[upper + WEIGHT];
        total += ofLower + ofUpper;
        velocity += ofLower * faces[lower + VELOCITY] + ofUpper * faces[upper + VELOCITY];
        change += ofLower * faces[lower + CHANGE] + ofUpper * faces[upper + CHANGE];
        drift += ofLower * faces[lower + DRIFT] + ofUpper * faces[upper + DRIFT];
      }
      if (total < LEAST_WEIGHT) continue;
      velocities[at + axis] = (1 - pic) * velocities[at + axis] + (pic * velocity + change) / total;
      flow[axis] = (velocity + change + drift) / total;
    }
  }

  /** From a cell's middle, in cells. */
  #offsetOf(cell: number, axis: number, value: number): number {
    const offset = (value - this.#lattice.middles[3 * cell + axis]) / this.#lattice.size;
    return clamp(offset, -0.5, 0.5);
  }

  /**
   * Trilinear, over the two faces from the side `low` of each of four cells. `high`, `s` and `t` are shares of the way
   * along that axis and the other two, whose corners lie `alongS` and `alongT` on in the octant's list.
   */
  #scatter(
    first: number,
    low: number,
    alongS: number,
    alongT: number,
    high: number,
    s: number,
    t: number,
    speed: number,
  ) {
    const { corners, faces: faceOf } = this.#lattice;
    const faces = this.#faces;
    for (let corner = 0; corner < 4; corner++) {
      const side = SIDES * corners[first + (corner & 1) * alongS + (corner >> 1) * alongT] + low;
      const weight = (corner & 1 ? s : 1 - s) * (corner & 2 ? t : 1 - t);
      const lower = FACE * faceOf[side];
      const upper = FACE * faceOf[side + 1];
      faces[lower + WEIGHT] += weight * (1 - high);
      faces[lower + VELOCITY] += weight * (1 - high) * speed;
      faces[upper + WEIGHT] += weight * high;
      faces[upper + VELOCITY] += weight * high * speed;
    }
  }
}

/** Where a lattice's `corners` list the eight cells round an offset from a cell's middle. */
function octantOf(cell: number, x: number, y: number, z: number): number {
  return 64 * cell + 8 * Number(x > 0) + 16 * Number(y > 0) + 32 * Number(z > 0);
}
