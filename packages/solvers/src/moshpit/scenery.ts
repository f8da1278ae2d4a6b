import type { SetPiece } from "@crowdfarm/crowd";
import { addPointsToBounds, clearBounds, emptyBounds } from "@crowdfarm/geometry";
import type { Jolt } from "./jolt.ts";
import { shapeFrom } from "./shapes.ts";
import { type Body, CAPACITY, Overflow, type World } from "./world.ts";

type Meshes = { meshes: ReturnType<SetPiece["meshes"]>; bounds: Float64Array };

/** A still piece is posed once for all the tiles of a job. */
const stillMeshes = new WeakMap<SetPiece, Meshes>();

function meshesOf(piece: SetPiece, time: number): Meshes {
  const known = stillMeshes.get(piece);
  if (known) return known;
  const meshes = piece.meshes(Math.floor(time), time - Math.floor(time));
  const bounds = emptyBounds();
  for (const { positions } of meshes) addPointsToBounds(positions, bounds);
  if (piece.isStill) stillMeshes.set(piece, { meshes, bounds });
  return { meshes, bounds };
}

/** In the world's units: how far agents may go before the still pieces' triangles are gathered again. */
const ROOM = 1.5;
/** Triangles that lie together in a file mostly lie together in space, so so many are passed over at once. */
const RUN = 256;

export function grownBounds(bounds: Float64Array, metres: number): Float64Array {
  return bounds.map((value, i) => value + (i < 3 ? -metres : metres));
}

/** The triangles of the set that are near a tile's agents, as bodies in its world. */
export class Scenery {
  readonly #world: World;
  readonly #pieces: SetPiece[];
  readonly #bodies = new Map<SetPiece, { body: Body; triangles: number }>();
  /** By row. Within these, the still pieces' bodies have every triangle. */
  #covered = new Map<number, Float64Array>();

  constructor(world: World, pieces: SetPiece[]) {
    this.#world = world;
    this.#pieces = pieces;
  }

  get isEmpty(): boolean {
    return this.#pieces.length === 0;
  }

  /** For a step between two times, in frames, that takes so many seconds. `boxes` bound the agents, by row. */
  update(boxes: Map<number, Float64Array>, from: number, to: number, seconds: number): void {
    const isCovered = [...boxes].every(([row, box]) => {
      const covered = this.#covered.get(row);
      return covered && box.every((value, i) => (i < 3 ? value >= covered[i] : value <= covered[i]));
    });
    if (!isCovered)
      this.#covered = new Map([...boxes].map(([row, box]) => [row, grownBounds(box, ROOM * this.#world.unit)]));
    const [own, roomy] = [boxes, this.#covered].map((byRow) => [...byRow.values()]);
    for (const piece of this.#pieces) {
      if (piece.isStill && isCovered) continue;
      const old = this.#bodies.get(piece);
      if (old) this.#world.remove(old.body);
      this.#bodies.delete(piece);
      this.#add(piece, piece.isStill ? roomy : own, from, to, seconds);
    }
  }

  /** A piece that deforms is rigid within a step, and moves as its near triangles do on average. */
  #add(piece: SetPiece, boxes: Float64Array[], from: number, to: number, seconds: number): void {
    const world = this.#world;
    const { origin, unit } = world;
    const { meshes, bounds } = meshesOf(piece, from);
    if (!boxes.some((box) => overlap(box, bounds))) return;
    const next = meshesOf(piece, to).meshes;
    const room = CAPACITY.triangles - [...this.#bodies.values()].reduce((sum, { triangles }) => sum + triangles, 0);
    const corners: number[] = [];
    const travel = [0, 0, 0];
    meshes.forEach(({ mesh: { indices }, positions }, mesh) => {
      for (const point of cornersWithin(positions, indices, boxes)) {
        for (let at = 3 * point, axis = 0; axis < 3; at++, axis++) {
          corners.push((positions[at] - origin[axis]) / unit);
          travel[axis] += next[mesh].positions[at] - positions[at];
        }
      }
      if (corners.length > 9 * room)
        throw new Overflow(`${CAPACITY.triangles} triangles of the set. Name a lighter, hidden piece in moshpit.set`);
    });
    const shape = meshShape(world, corners);
    if (!shape) return;
    world.aim(Float64Array.of(...origin, 0, 0, 0, 1), 0);
    const body = world.add(shape, false);
    const velocity = travel.map((sum) => (3 * sum) / (corners.length * unit * seconds));
    world.setVelocities(body, Float64Array.of(...velocity, 0, 0, 0));
    this.#bodies.set(piece, { body, triangles: corners.length / 9 });
  }
}

/** Of the triangles whose bounds meet any of the boxes. */
function cornersWithin(positions: Float32Array, indices: Uint32Array, boxes: Float64Array[]): number[] {
  const bounds = emptyBounds();
  function fit(from: number, to: number): void {
    clearBounds(bounds);
    for (let corner = from; corner < to; corner++) {
      for (let axis = 0; axis < 3; axis++) {
        bounds[axis] = Math.min(bounds[axis], positions[3 * indices[corner] + axis]);
        bounds[3 + axis] = Math.max(bounds[3 + axis], positions[3 * indices[corner] + axis]);
      }
    }
  }
  const meets = (box: Float64Array) => overlap(box, bounds);
  const within: number[] = [];
  for (let first = 0; first < indices.length; first += 3 * RUN) {
    const end = Math.min(indices.length, first + 3 * RUN);
    fit(first, end);
    const near = boxes.filter(meets);
    for (let at = first; at < end && near.length > 0; at += 3) {
      fit(at, at + 3);
      if (near.some(meets)) within.push(indices[at], indices[at + 1], indices[at + 2]);
    }
  }
  return within;
}

function overlap(a: Float64Array, b: Float64Array): boolean {
  return a[0] <= b[3] && a[1] <= b[4] && a[2] <= b[5] && b[0] <= a[3] && b[1] <= a[4] && b[2] <= a[5];
}

/** From nine floats a triangle. Undefined where none has any area. */
function meshShape({ jolt }: World, corners: number[]): Jolt.Shape | undefined {
  const list = new jolt.TriangleList();
  list.resize(corners.length / 9);
  for (let at = 0; at < corners.length; at += 9) {
    // A Triangle begins with its three corners.
    jolt.HEAPF32.set(corners.slice(at, at + 9), jolt.getPointer(list.at(at / 9)) / 4);
  }
  const settings = new jolt.MeshShapeSettings(list);
  jolt.destroy(list);
  if (settings.mIndexedTriangles.size() > 0) return shapeFrom({ jolt }, settings);
  jolt.destroy(settings);
  return undefined;
}
