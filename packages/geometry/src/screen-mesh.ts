import { determinant } from "./affine.ts";
import type { Rect } from "./camera.ts";
import type { Floats } from "./vector.ts";

/** Triangles on the picture plane, cut off at the near plane. One of these is filled again for mesh after mesh. */
export class ScreenMesh {
  /** Three floats a vertex: x and y in pixels, and nearness, which is 1 / depth and linear across a triangle. */
  vertices = new Float64Array(0);
  indices: Uint32Array = new Uint32Array(0);
  /** Which of the mesh's triangles each one came from. Absent when none was cut. */
  sources: number[] | undefined;
  /** Whether the transform turned the triangles inside out. */
  mirrored = false;

  /** `m` at `at` takes `positions` to the space of `View.toScreen`. */
  project(m: Floats, at: number, positions: Float32Array, indices: Uint32Array, near: number): this {
    this.#reserve(positions.length);
    const { vertices } = this;
    let nearest = Number.POSITIVE_INFINITY;
    for (let i = 0; i < positions.length; i += 3) {
      const x = positions[i];
      const y = positions[i + 1];
      const z = positions[i + 2];
      const depth = m[at + 2] * x + m[at + 5] * y + m[at + 8] * z + m[at + 11];
      vertices[i] = m[at] * x + m[at + 3] * y + m[at + 6] * z + m[at + 9];
      vertices[i + 1] = m[at + 1] * x + m[at + 4] * y + m[at + 7] * z + m[at + 10];
      vertices[i + 2] = depth;
      if (depth < nearest) nearest = depth;
    }
    this.indices = indices;
    this.sources = undefined;
    this.mirrored = determinant(m, at) < 0;
    this.#divide(nearest < near ? this.#clip(positions.length, near) : positions.length);
    return this;
  }

  /** Around all its triangles. */
  extent(): Rect {
    const { vertices, indices } = this;
    const rect = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (let i = 0; i < indices.length; i++) {
      const at = 3 * indices[i];
      rect.left = Math.min(rect.left, vertices[at]);
      rect.right = Math.max(rect.right, vertices[at]);
      rect.top = Math.min(rect.top, vertices[at + 1]);
      rect.bottom = Math.max(rect.bottom, vertices[at + 1]);
    }
    return rect;
  }

  #reserve(floats: number): void {
    if (this.vertices.length >= floats) return;
    const grown = new Float64Array(2 * floats);
    grown.set(this.vertices);
    this.vertices = grown;
  }

  /** Sutherland-Hodgman against one plane. Returns how many floats the vertices now take. */
  #clip(used: number, near: number): number {
    const kept: number[] = [];
    const sources: number[] = [];
    const isInFront = (vertex: number) => this.vertices[3 * vertex + 2] >= near;
    let floats = used;
    for (let i = 0; i < this.indices.length; i += 3) {
      const polygon: number[] = [];
      for (let corner = 0; corner < 3; corner++) {
        const from = this.indices[i + corner];
        const to = this.indices[i + ((corner + 1) % 3)];
        if (isInFront(from)) polygon.push(from);
        if (isInFront(from) === isInFront(to)) continue;
        this.#reserve(floats + 3);
        const v = this.vertices;
        const t = (near - v[3 * from + 2]) / (v[3 * to + 2] - v[3 * from + 2]);
        polygon.push(floats / 3);
        for (let axis = 0; axis < 3; axis++) v[floats++] = v[3 * from + axis] * (1 - t) + v[3 * to + axis] * t;
      }
      for (let corner = 2; corner < polygon.length; corner++) {
        kept.push(polygon[0], polygon[corner - 1], polygon[corner]);
        sources.push(i / 3);
      }
    }
    this.indices = Uint32Array.from(kept);
    this.sources = sources;
    return floats;
  }

  #divide(floats: number): void {
    const { vertices } = this;
    for (let i = 0; i < floats; i += 3) {
      const nearness = 1 / vertices[i + 2];
      vertices[i] *= nearness;
      vertices[i + 1] *= nearness;
      vertices[i + 2] = nearness;
    }
  }
}
