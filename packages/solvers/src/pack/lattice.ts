import { addPointsToBounds, emptyBounds, type Floats } from "@crowdfarm/geometry";

export const MOST_NODES = 4_000_000;
/** Cells left free on each side. */
const BORDER = 4;
/** Shares of a cell that keep the nodes off the round coordinates at which modellers put faces and edges. */
const OFF_ROUND = [0.3183, 0.4142, 0.5772];

/** Of the box around some points. */
export function sidesOf(points: Floats): number[] {
  const bounds = emptyBounds();
  addPointsToBounds(points, bounds);
  return [0, 1, 2].map((axis) => bounds[3 + axis] - bounds[axis]);
}

/** Nodes in a box around some points. They are numbered along X first, then Y, then Z. */
export class Lattice {
  readonly cell: number;
  readonly origin: number[];
  readonly size: number[];
  readonly strides: number[];
  readonly count: number;

  /** Its cells are larger than asked where there would be too many. `margin` is in metres. */
  constructor(points: Floats, wanted: number, margin: number) {
    const bounds = emptyBounds();
    addPointsToBounds(points, bounds);
    const sizeFor = (cell: number) =>
      [0, 1, 2].map((axis) => Math.ceil((bounds[3 + axis] - bounds[axis] + 2 * margin) / cell) + 2 * BORDER + 2);
    let cell = wanted;
    while (sizeFor(cell).reduce((a, b) => a * b) > MOST_NODES) cell *= 1.1;
    this.cell = cell;
    this.size = sizeFor(cell);
    // Cells stay where they are as the guide moves, or its still parts would shimmer.
    this.origin = OFF_ROUND.map((shift, axis) => (Math.floor((bounds[axis] - margin) / cell) - BORDER + shift) * cell);
    this.strides = [1, this.size[0], this.size[0] * this.size[1]];
    this.count = this.strides[2] * this.size[2];
  }

  /** A node's number along an axis. */
  indexOf(node: number, axis: number): number {
    return Math.floor(node / this.strides[axis]) % this.size[axis];
  }

  coordinateOf(node: number, axis: number): number {
    return this.origin[axis] + this.cell * this.indexOf(node, axis);
  }

  /** The lowest node of the cell that holds a point, or -1. `within` takes where in the cell it is, from 0 to 1. */
  locate(points: Floats, at: number, within: Floats): number {
    let node = 0;
    for (let axis = 0; axis < 3; axis++) {
      const along = (points[at + axis] - this.origin[axis]) / this.cell;
      if (!(along >= 0 && along < this.size[axis] - 1)) return -1;
      const index = Math.floor(along);
      within[axis] = along - index;
      node += index * this.strides[axis];
    }
    return node;
  }

  /** A corner of the cell whose lowest node is given: 1 adds a step along X, 2 along Y and 4 along Z. */
  corner(node: number, corner: number): number {
    return node + (corner & 1) + (corner & 2 ? this.strides[1] : 0) + (corner & 4 ? this.strides[2] : 0);
  }
}
