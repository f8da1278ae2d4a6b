import type { Mesh } from "@crowdfarm/character";
import { AFFINE, type Footprint, type Rect, type Vec3, type View } from "@crowdfarm/geometry";
import { type KernelMesh, MATRIX, type OptimiserKernel, Scratch, VECTOR, writeMatrix } from "./optimiser-kernel.ts";
import type { Skinning } from "./rig.ts";

export const NOTHING = -1;

/** Cells on a side of a cell of the level above. */
export const TILE = 8;

/** A level of the depth pyramid. */
export interface Level {
  width: number;
  height: number;
  /** Cells from one row to the next. */
  stride: number;
  /** 1 / depth. Above the pixels, the least of a cell's. */
  nearness: Float32Array;
}

/** Where the fields of the kernel's `Raster` are, in words. */
const [NEAR, ADDRESSES, WORDS] = [4, 5, 12];

/**
 * A depth buffer with ids, sampled at pixel centres over a whole-numbered region of the picture plane. A kernel has
 * only one.
 */
export class Raster {
  readonly kernel: OptimiserKernel;
  readonly rect: Rect;
  readonly rectAt: number;
  readonly pixels: Level;
  readonly tiles: Level;
  /** What was drawn at each pixel, or `NOTHING`. */
  readonly ids: Int32Array;
  /** Which triangle of its mesh that was. */
  readonly triangles: Int32Array | undefined;
  /** From the world's axes, with the camera at the origin. */
  readonly #toScreen: Float32Array;
  #eye: Vec3 = [0, 0, 0];
  readonly #footprint: Float32Array;
  readonly #skinning: Scratch;
  readonly #points: Scratch;
  readonly #projected: Scratch;

  constructor(kernel: OptimiserKernel, rect: Rect, { triangles = false } = {}) {
    const { left, top, right, bottom } = rect;
    const levels = [1, TILE, TILE ** 2].map((side) =>
      makeLevel(kernel, Math.ceil((right - left) / side), Math.ceil((bottom - top) / side)),
    );
    [this.pixels, this.tiles] = levels;
    this.kernel = kernel;
    this.rect = rect;
    this.rectAt = kernel.rect(rect);
    this.ids = kernel.make(Int32Array, this.pixels.nearness.length);
    this.triangles = triangles ? kernel.make(Int32Array, this.ids.length) : undefined;
    this.#toScreen = kernel.make(Float32Array, 16);
    this.#footprint = kernel.make(Float32Array, 5);
    [this.#skinning, this.#points, this.#projected] = [0, 1, 2].map(() => new Scratch(kernel));

    const levelsAt = levels.map(({ width, height, stride, nearness }, level) =>
      kernel.record(width, height, stride, nearness.byteOffset, level > 0 ? kernel.reserve(nearness.length) : 0),
    );
    const fields = kernel.make(Uint32Array, WORDS);
    new Float32Array(fields.buffer, fields.byteOffset, NEAR).set([left, top, left, top]);
    fields.set([...levelsAt, this.ids.byteOffset, this.triangles?.byteOffset ?? 0], ADDRESSES);
    kernel.run.useRaster(fields.byteOffset);
  }

  clear({ toScreen, position, near, far }: View): void {
    this.#eye = position;
    writeMatrix(toScreen, 0, toScreen.subarray(9), this.#toScreen, 0);
    this.kernel.run.clearRaster(near, far);
  }

  /** From `skinningMatrices` to the world, one to the world's axes at the camera. It is good until the next call. */
  skinningOf(matrices: Float64Array, joints: number): Skinning {
    const shapes = matrices.length - joints * AFFINE;
    const floats = this.#skinning.holding(MATRIX * joints + 4 * shapes);
    for (let joint = 0; joint < joints; joint++) writeMatrix(matrices, joint * AFFINE, this.#eye, floats, 16 * joint);
    for (let shape = 0; shape < shapes; shape++) floats[16 * joints + shape] = matrices[matrices.length - 1 - shape];
    return { at: floats.byteOffset, joints };
  }

  /** For a skinning to the world's axes at the camera. Returns the points, four floats each, until the next call. */
  draw(mesh: Mesh, skinning: Skinning, id: number, bothSides: boolean): Float32Array {
    const own = this.kernel.mesh(mesh);
    const points = this.#points.holding(VECTOR * own.vertices);
    this.kernel.run.skinMesh(own.at, skinning.at, skinning.joints, false, points.byteOffset);
    this.project(own, points.byteOffset, this.#toScreen.byteOffset);
    this.kernel.run.drawMesh(own.at, id, bothSides);
    return points;
  }

  /** Takes a skinned mesh in hand, for the kernel's `drawMesh` and `couldShowMesh`. */
  project({ vertices }: KernelMesh, pointsAt: number, toScreenAt: number): void {
    this.kernel.run.projectMesh(toScreenAt, pointsAt, vertices, this.#projected.holding(VECTOR * vertices).byteOffset);
  }

  /** False only when every pixel that a footprint touches, grown by a pixel, holds something nearer. */
  couldShow({ left, top, right, bottom, nearest }: Footprint): boolean {
    const floats = this.#footprint;
    floats[0] = left;
    floats[1] = top;
    floats[2] = right;
    floats[3] = bottom;
    floats[4] = nearest;
    return this.kernel.run.couldShow(floats.byteOffset, this.rectAt);
  }
}

/** Beyond its edges it is infinitely near, so nothing is drawn there and nothing shows. */
function makeLevel(kernel: OptimiserKernel, width: number, height: number): Level {
  // An odd number of cache lines, or a column's cells would all compete for one place in the cache.
  const stride = 16 * (Math.ceil(width / 16) | 1);
  const nearness = kernel.make(Float32Array, stride * TILE * Math.ceil(height / TILE));
  for (let row = 0; row < height; row++) nearness.fill(Infinity, row * stride + width, (row + 1) * stride);
  nearness.fill(Infinity, height * stride);
  return { width, height, stride, nearness };
}
