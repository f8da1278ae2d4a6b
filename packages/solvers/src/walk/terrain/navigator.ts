import { type NavMesh, nextEdge } from "./nav-mesh.ts";
import { norm, Search } from "./search.ts";

/** Somewhere on the mesh to make for. */
export interface Target {
  x: number;
  z: number;
  triangle: number;
}

/** A walker's berth at a corner is at most these shares of the gap there and of the way to its target. */
const SHARE_OF_GAP = 0.7;
const SHARE_OF_WAY = 0.2;
/** The sine of the most that it turns aside for one. */
const MOST_ASIDE = 0.8;

/** Says which way each walker should go next. It keeps their routes, and finds new ones when they stray. */
export class Navigator {
  /** The answer of `steer`: a unit vector, and the metres to the target or to the next corner. */
  x = 0;
  z = 1;
  distance = 0;
  isInSight = false;
  readonly #mesh: NavMesh;
  readonly #search: Search;
  readonly #ways: number[][] = [];
  readonly #widestBerth: number;

  constructor(mesh: NavMesh, widestBerth: number) {
    this.#mesh = mesh;
    this.#search = new Search(mesh);
    this.#widestBerth = widestBerth;
  }

  walkingDistance(from: Target, to: Target): number {
    this.#search.find(from.triangle, from.x, from.z, to.triangle, to.x, to.z, []);
    return this.#search.length;
  }

  /** `berth`, from 0 to 1, is how wide this walker takes corners. If all took the shortest way they would queue there. */
  steer(walker: number, triangle: number, x: number, z: number, to: Target, berth: number): void {
    const mesh = this.#mesh;
    this.isInSight = mesh.cast(triangle, x, z, to.x - x, to.z - z) === 1 && mesh.reached === to.triangle;
    if (this.isInSight) {
      this.#aim(to.x - x, to.z - z);
      return;
    }
    this.#ways[walker] ??= [];
    const way = this.#ways[walker];
    let next = way.length - 1;
    while (next >= 0 && Math.floor(way[next] / 3) !== triangle) next--;
    if (next >= 0 && mesh.neighbours[way[0]] === to.triangle) way.length = next + 1;
    else this.#search.find(triangle, x, z, to.triangle, to.x, to.z, way);
    this.#funnel(way, x, z, to, berth);
  }

  /** Narrows the view through each edge in turn. The corner that shuts it is the next one to go round. */
  #funnel(way: number[], x: number, z: number, to: Target, berth: number): void {
    const mesh = this.#mesh;
    let start = -1;
    let end = -1;
    const side = (corner: number, ofX: number, ofZ: number) =>
      (mesh.x[corner] - x) * (ofZ - z) - (mesh.z[corner] - z) * (ofX - x);
    const sideOf = (corner: number, other: number) => side(corner, mesh.x[other], mesh.z[other]);
    let turn = 0;
    for (let i = way.length - 1; i >= 0 && turn === 0; i--) {
      const newStart = way[i];
      const newEnd = nextEdge(newStart);
      if (start >= 0 && sideOf(start, newStart) >= 0 && sideOf(end, newStart) > 0) turn = -1;
      else if (start >= 0 && sideOf(end, newEnd) <= 0 && sideOf(start, newEnd) < 0) turn = 1;
      else {
        if (start < 0 || sideOf(start, newStart) >= 0) start = newStart;
        if (end < 0 || sideOf(end, newEnd) <= 0) end = newEnd;
      }
    }
    if (turn === 0 && start >= 0) {
      const pastStart = side(start, to.x, to.z) < 0;
      const pastEnd = side(end, to.x, to.z) > 0;
      if (pastStart || pastEnd) turn = pastStart ? 1 : -1;
    }
    if (turn === 0) {
      this.#aim(to.x - x, to.z - z);
      return;
    }
    const corner = turn > 0 ? start : end;
    this.#aim(mesh.x[corner] - x, mesh.z[corner] - z);
    // Along the tangent to a circle about the corner.
    const widest = Math.min(this.#widestBerth, SHARE_OF_WAY * norm(to.x - x, to.z - z));
    const clearance = berth * Math.min(widest, SHARE_OF_GAP * mesh.gapAt(corner));
    const sine = turn * Math.min(MOST_ASIDE, clearance / (this.distance + 1e-9));
    const cosine = Math.sqrt(1 - sine * sine);
    const aimX = this.x;
    this.x = aimX * cosine - this.z * sine;
    this.z = aimX * sine + this.z * cosine;
  }

  #aim(x: number, z: number): void {
    this.distance = norm(x, z);
    this.x = this.distance > 0 ? x / this.distance : 0;
    this.z = this.distance > 0 ? z / this.distance : 1;
  }
}
