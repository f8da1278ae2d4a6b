import type { SetPiece } from "@crowdfarm/crowd";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import { shapeFrom } from "./doll.ts";
import type { Jolt } from "./jolt.ts";
import type { World } from "./world.ts";

/** No agent has this id. */
const SET_GROUP = 0x7fffffff;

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

/** The triangles of the set that are near a tile, as bodies in its world. */
export class Scenery {
  readonly #world: World;
  readonly #pieces: SetPiece[];
  readonly #bodies = new Map<SetPiece, Jolt.Body>();
  /** Within these, the still pieces' bodies have every triangle. */
  #covered = emptyBounds();

  constructor(world: World, pieces: SetPiece[]) {
    this.#world = world;
    this.#pieces = pieces;
  }

  /** For a step between two times on the shot's frames, which takes so many seconds, with the tile within `bounds`. */
  update(bounds: Float64Array, from: number, to: number, seconds: number): void {
    const isCovered = bounds.every((value, i) => (i < 3 ? value >= this.#covered[i] : value <= this.#covered[i]));
    if (!isCovered) this.#covered = bounds.map((value, i) => value + (i < 3 ? -4 : 4) * this.#world.unit);
    for (const piece of this.#pieces) {
      if (piece.isStill && isCovered) continue;
      const old = this.#bodies.get(piece);
      if (old) this.#world.remove(old);
      this.#bodies.delete(piece);
      this.#add(piece, piece.isStill ? this.#covered : bounds, from, to, seconds);
    }
  }

  /** A piece that deforms is rigid within a step, and moves as its near triangles do on average. */
  #add(piece: SetPiece, bounds: Float64Array, from: number, to: number, seconds: number): void {
    const world = this.#world;
    const { origin, unit } = world;
    const { meshes, bounds: own } = meshesOf(piece, from);
    if (!overlap(own, bounds)) return;
    const next = meshesOf(piece, to).meshes;
    const corners: number[] = [];
    const travel = [0, 0, 0];
    const box = emptyBounds();
    meshes.forEach(({ mesh: { indices }, positions }, mesh) => {
      for (let at = 0; at < indices.length; at += 3) {
        const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
        for (let axis = 0; axis < 3; axis++) {
          box[axis] = Math.min(positions[a + axis], positions[b + axis], positions[c + axis]);
          box[3 + axis] = Math.max(positions[a + axis], positions[b + axis], positions[c + axis]);
        }
        if (!overlap(box, bounds)) continue;
        for (const point of [a, b, c]) {
          for (let axis = 0; axis < 3; axis++) {
            corners.push((positions[point + axis] - origin[axis]) / unit);
            travel[axis] += next[mesh].positions[point + axis] - positions[point + axis];
          }
        }
      }
    });
    const shape = meshShape(world, corners);
    if (!shape) return;
    world.aim([origin[0], origin[1], origin[2], 0, 0, 0, 1], 0);
    try {
      const body = world.add(shape, false, SET_GROUP);
      const [x, y, z] = travel.map((sum) => (3 * sum) / (corners.length * unit * seconds));
      world.vector.Set(x, y, z);
      body.SetLinearVelocity(world.vector);
      this.#bodies.set(piece, body);
    } finally {
      shape.Release();
    }
  }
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
