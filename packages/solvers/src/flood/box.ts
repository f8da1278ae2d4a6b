import type { Floats } from "@crowdfarm/geometry";

/** Three numbers a point, and three points a triangle. */
export interface Soup {
  points: Floats;
  corners: Uint32Array;
}

/** A box round some triangles. It is split when it is first entered, so a city costs only where it is asked about. */
export class Box {
  readonly bounds = new Float64Array(6);
  readonly triangles: Uint32Array;
  first: Box | undefined;
  second: Box | undefined;

  constructor(soup: Soup, triangles: Uint32Array) {
    this.triangles = triangles;
    this.fit(soup);
  }

  fit(soup: Soup): void {
    const { bounds, first, second } = this;
    if (first && second) {
      first.fit(soup);
      second.fit(soup);
      for (let i = 0; i < 6; i++) bounds[i] = (i < 3 ? Math.min : Math.max)(first.bounds[i], second.bounds[i]);
      return;
    }
    bounds.fill(Number.POSITIVE_INFINITY, 0, 3).fill(Number.NEGATIVE_INFINITY, 3);
    for (const triangle of this.triangles) {
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        for (let axis = 0, at = 3 * soup.corners[corner]; axis < 3; axis++, at++) {
          bounds[axis] = Math.min(bounds[axis], soup.points[at]);
          bounds[3 + axis] = Math.max(bounds[3 + axis], soup.points[at]);
        }
      }
    }
  }

  /** In halves, along the axis on which its triangles' middles are most spread. */
  split(soup: Soup): void {
    const { triangles } = this;
    const { points, corners } = soup;
    const middle = (at: number, axis: number) =>
      points[3 * corners[at] + axis] + points[3 * corners[at + 1] + axis] + points[3 * corners[at + 2] + axis];
    const spreads = [0, 1, 2].map((axis) => {
      const mean = triangles.reduce((sum, own) => sum + middle(3 * own, axis), 0) / triangles.length;
      return triangles.reduce((sum, own) => sum + Math.abs(middle(3 * own, axis) - mean), 0);
    });
    const axis = spreads.indexOf(Math.max(...spreads));
    triangles.sort((a, b) => middle(3 * a, axis) - middle(3 * b, axis) || a - b);
    this.first = new Box(soup, triangles.subarray(0, triangles.length >> 1));
    this.second = new Box(soup, triangles.subarray(triangles.length >> 1));
  }

  squaredTo(x: number, y: number, z: number): number {
    const { bounds } = this;
    const dx = Math.max(bounds[0] - x, 0, x - bounds[3]);
    const dy = Math.max(bounds[1] - y, 0, y - bounds[4]);
    const dz = Math.max(bounds[2] - z, 0, z - bounds[5]);
    return dx * dx + dy * dy + dz * dz;
  }
}
