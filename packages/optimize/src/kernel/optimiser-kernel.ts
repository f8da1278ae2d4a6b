import type { Mesh } from "@crowdfarm/character";
import { vertexCount } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import type { Floats, Rect } from "@crowdfarm/geometry";
import { Kernel } from "@crowdfarm/kernels";
import { code, type Exports } from "@crowdfarm/kernels/optimiser";

// Bytes that things take in the kernel. A number that is named `…At` is an address there.
export const VECTOR = 16;
export const MATRIX = 4 * VECTOR;
/** The lowest corner and the highest. */
export const BOUNDS = 2 * VECTOR;
/** A rectangle, and then the least depth. */
export const FOOTPRINT = 2 * VECTOR;

export interface KernelMesh {
  at: number;
  vertices: number;
}

/** The memory and the functions that one job's poses, skinning and raster share. */
export class OptimiserKernel extends Kernel<Exports> {
  constructor() {
    super(code);
  }

  /** An object of an `@unmanaged` class whose fields are all whole numbers and addresses, in their order there. */
  record(...fields: number[]): number {
    return this.copy(Uint32Array.from(fields)).byteOffset;
  }

  rect({ left, top, right, bottom }: Rect): number {
    return this.copy(Float32Array.of(left, top, right, bottom)).byteOffset;
  }

  /** Each is copied in once. */
  readonly mesh = remembering((mesh: Mesh): KernelMesh => {
    const { positions, normals, uvs, colors, joints, weights, indices, influences, shapes = [] } = mesh;
    const at = (values?: Float32Array | Uint16Array) => (values ? this.copy(values).byteOffset : 0);
    // Triangles are read in fours.
    const padded = this.make(Uint32Array, indices.length + 9);
    padded.set(indices);
    const shapesAt = this.record(...shapes.flatMap((own) => [own.shape, at(own.offsets), at(own.normals)]));
    const vertices = vertexCount(mesh);
    const arrays = [at(positions), at(normals), at(uvs), at(colors), padded.byteOffset, at(joints), at(weights)];
    return { at: this.record(vertices, indices.length / 3, influences, ...arrays, shapes.length, shapesAt), vertices };
  });
}

/** Room for one thing after another, which grows to the largest. */
export class Scratch {
  readonly #kernel: OptimiserKernel;
  #floats: Float32Array;

  constructor(kernel: OptimiserKernel) {
    this.#kernel = kernel;
    this.#floats = kernel.make(Float32Array, 0);
  }

  holding(bytes: number): Float32Array {
    if (bytes > this.#floats.byteLength) this.#floats = this.#kernel.make(Float32Array, Math.ceil(bytes / 2));
    return this.#floats;
  }
}

/** Writes an affine matrix as the kernel holds one, with its translation counted from `origin`. */
export function writeMatrix(affine: Floats, from: number, origin: Floats, out: Float32Array, at: number): void {
  for (let axis = 0; axis < 3; axis++) {
    out[at + axis] = affine[from + axis];
    out[at + 4 + axis] = affine[from + 3 + axis];
    out[at + 8 + axis] = affine[from + 6 + axis];
    out[at + 12 + axis] = affine[from + 9 + axis] - origin[axis];
  }
}
