import type { Floats } from "@crowdfarm/geometry";

/** A place on a triangle abc: a + u (b - a) + v (c - a). */
export interface Nearest {
  triangle: number;
  u: number;
  v: number;
  x: number;
  y: number;
  z: number;
  /** The square of the distance to it. */
  squared: number;
}

export function makeNearest(): Nearest {
  return { triangle: -1, u: 0, v: 0, x: 0, y: 0, z: 0, squared: Number.POSITIVE_INFINITY };
}

/**
 * Writes a triangle's nearest place to `best`, if that is nearer than the one in it. The triangle may have no area.
 * By Voronoi regions, as in Ericson, Real-Time Collision Detection, 5.1.5.
 */
export function improveNearest(
  points: Floats,
  triangles: Uint32Array,
  triangle: number,
  x: number,
  y: number,
  z: number,
  best: Nearest,
): void {
  const a = 3 * triangles[3 * triangle];
  const b = 3 * triangles[3 * triangle + 1];
  const c = 3 * triangles[3 * triangle + 2];
  const abx = points[b] - points[a];
  const aby = points[b + 1] - points[a + 1];
  const abz = points[b + 2] - points[a + 2];
  const acx = points[c] - points[a];
  const acy = points[c + 1] - points[a + 1];
  const acz = points[c + 2] - points[a + 2];
  const px = x - points[a];
  const py = y - points[a + 1];
  const pz = z - points[a + 2];
  const abab = abx * abx + aby * aby + abz * abz;
  const abac = abx * acx + aby * acy + abz * acz;
  const acac = acx * acx + acy * acy + acz * acz;
  // Along ab and ac, from a, from b and from c.
  const d1 = abx * px + aby * py + abz * pz;
  const d2 = acx * px + acy * py + acz * pz;
  const d3 = d1 - abab;
  const d4 = d2 - abac;
  const d5 = d1 - abac;
  const d6 = d2 - acac;
  const forA = d3 * d6 - d5 * d4;
  const forB = d5 * d2 - d1 * d6;
  const forC = d1 * d4 - d3 * d2;
  let u = 0;
  let v = 0;
  if (d1 <= 0 && d2 <= 0) u = 0;
  else if (d3 >= 0 && d4 <= d3 && abab > 0) u = 1;
  else if (d6 >= 0 && d5 <= d6 && acac > 0) v = 1;
  else if (forC <= 0 && d1 >= 0 && d3 < 0) u = d1 / abab;
  else if (forB <= 0 && d2 >= 0 && d6 < 0) v = d2 / acac;
  else if (forA <= 0 && d4 >= d3 && d5 > d6) {
    v = (d4 - d3) / (d4 - d3 + d5 - d6);
    u = 1 - v;
  } else if (forA > 0 && forB > 0 && forC > 0) {
    u = forB / (forA + forB + forC);
    v = forC / (forA + forB + forC);
  }
  const dx = u * abx + v * acx - px;
  const dy = u * aby + v * acy - py;
  const dz = u * abz + v * acz - pz;
  const squared = dx * dx + dy * dy + dz * dz;
  if (!(squared < best.squared)) return;
  best.triangle = triangle;
  best.u = u;
  best.v = v;
  best.x = x + dx;
  best.y = y + dy;
  best.z = z + dz;
  best.squared = squared;
}

/** Where a segment meets a triangle. */
export interface Hit extends Pick<Nearest, "triangle" | "u" | "v"> {
  /** How much of the segment comes before it. */
  share: number;
  /** Of unit length, on the side that was hit. */
  normal: Float64Array;
  isBack: boolean;
}

export function makeHit(): Hit {
  return { triangle: -1, u: 0, v: 0, share: 1, normal: new Float64Array(3), isBack: false };
}

/** Metres. Triangles overlap by this much, so that nothing slips between two. */
const SEAM = 1e-5;
const onPlane = makeNearest();

/** Writes where a segment, as its start and its span, meets either side of a triangle to `best`, if that comes sooner. */
export function improveHit(points: Floats, triangles: Uint32Array, triangle: number, ray: Float64Array, best: Hit) {
  const a = 3 * triangles[3 * triangle];
  const b = 3 * triangles[3 * triangle + 1];
  const c = 3 * triangles[3 * triangle + 2];
  const abx = points[b] - points[a];
  const aby = points[b + 1] - points[a + 1];
  const abz = points[b + 2] - points[a + 2];
  const acx = points[c] - points[a];
  const acy = points[c + 1] - points[a + 1];
  const acz = points[c + 2] - points[a + 2];
  const nx = aby * acz - abz * acy;
  const ny = abz * acx - abx * acz;
  const nz = abx * acy - aby * acx;
  const height = nx * (ray[0] - points[a]) + ny * (ray[1] - points[a + 1]) + nz * (ray[2] - points[a + 2]);
  const rise = nx * ray[3] + ny * ray[4] + nz * ray[5];
  // It is NaN for a triangle with no area.
  const share = -height / rise;
  if (!(share >= 0 && share < best.share)) return;
  onPlane.squared = Number.POSITIVE_INFINITY;
  const x = ray[0] + share * ray[3];
  const y = ray[1] + share * ray[4];
  const z = ray[2] + share * ray[5];
  improveNearest(points, triangles, triangle, x, y, z, onPlane);
  if (onPlane.squared > SEAM * SEAM) return;
  const scale = -Math.sign(rise) / Math.sqrt(nx * nx + ny * ny + nz * nz);
  best.triangle = triangle;
  best.u = onPlane.u;
  best.v = onPlane.v;
  best.share = share;
  best.isBack = rise > 0;
  best.normal[0] = scale * nx;
  best.normal[1] = scale * ny;
  best.normal[2] = scale * nz;
}
