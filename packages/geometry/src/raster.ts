import type { Rect } from "./camera.ts";
import type { ScreenMesh } from "./screen-mesh.ts";

export const NOTHING = -1;

/** Surfaces whose depths differ by less than this share count as level, so rounding never hides anything. */
const LEVEL = 1 + 1e-5;

/** Neighbouring triangles overlap by a rounding error, so that no crack opens along their edge. */
const OVERLAP = 1e-9;

/** The least of two numbers and 0, without a branch: on small triangles, mispredicting those is most of the cost. */
function least(a: number, b: number): number {
  const twiceLower = a + b - Math.abs(a - b);
  return (twiceLower - Math.abs(twiceLower)) / 4;
}

/** The first of `count` columns or rows at or after a position; `count` if there is none. */
function firstIndexFrom(position: number, count: number): number {
  return position <= 0 ? 0 : position >= count ? count : Math.ceil(position) | 0;
}

/** A depth buffer with ids, sampled at pixel centres over a whole-numbered region of the picture plane. */
export class Raster {
  readonly rect: Rect;
  readonly width: number;
  readonly height: number;
  /** 1 / depth, row by row. */
  readonly nearness: Float32Array;
  /** What was drawn at each pixel, or `NOTHING`. */
  readonly ids: Int32Array;
  /** Which triangle of its mesh that was. */
  readonly triangles: Int32Array | undefined;

  constructor(rect: Rect, { triangles = false } = {}) {
    this.rect = rect;
    this.width = rect.right - rect.left;
    this.height = rect.bottom - rect.top;
    this.nearness = new Float32Array(this.width * this.height);
    this.ids = new Int32Array(this.nearness.length);
    this.triangles = triangles ? new Int32Array(this.nearness.length) : undefined;
  }

  clear(far: number): void {
    this.nearness.fill(1 / far);
    this.ids.fill(NOTHING);
  }

  draw(mesh: ScreenMesh, id: number, bothSides: boolean): void {
    const { vertices: v, indices, sources } = mesh;
    const { nearness, ids, triangles, width, height } = this;
    // From the picture plane to columns and rows, with pixel centres on whole numbers.
    const originX = this.rect.left + 0.5;
    const originY = this.rect.top + 0.5;
    // With y downwards, a counter-clockwise triangle has a negative area.
    const backSign = bothSides ? 0 : mesh.mirrored ? -1 : 1;
    for (let i = 0; i < indices.length; i += 3) {
      const a = 3 * indices[i];
      const b = 3 * indices[i + 1];
      const c = 3 * indices[i + 2];
      const abX = v[b] - v[a];
      const abY = v[b + 1] - v[a + 1];
      const acX = v[c] - v[a];
      const acY = v[c + 1] - v[a + 1];
      const area = abX * acY - acX * abY;
      if (area * backSign > 0 || area === 0) continue;

      const aX = v[a] - originX;
      const aY = v[a + 1] - originY;
      const left = firstIndexFrom(aX + least(abX, acX), width);
      const right = firstIndexFrom(aX - least(-abX, -acX) + OVERLAP, width);
      if (left === right) continue;
      const top = firstIndexFrom(aY + least(abY, acY), height);
      const bottom = firstIndexFrom(aY - least(-abY, -acY) + OVERLAP, height);
      if (top === bottom) continue;

      // The weights of corners b and c, and the nearness, all change evenly along a row.
      const perArea = 1 / area;
      const stepB = acY * perArea;
      const stepC = -abY * perArea;
      const abNearness = v[b + 2] - v[a + 2];
      const acNearness = v[c + 2] - v[a + 2];
      const stepNearness = stepB * abNearness + stepC * acNearness;
      for (let y = top; y < bottom; y++) {
        let weightB = (left - aX) * stepB - (y - aY) * acX * perArea;
        let weightC = (left - aX) * stepC + (y - aY) * abX * perArea;
        let from = 0;
        let to = right - left;
        if (to > WIDE) {
          const [weightA, stepA] = [1 - weightB - weightC, -stepB - stepC];
          from = Math.max(entry(weightA, stepA), entry(weightB, stepB), entry(weightC, stepC));
          to = Math.min(to, exit(weightA, stepA), exit(weightB, stepB), exit(weightC, stepC));
          if (from >= to) continue;
          weightB += from * stepB;
          weightC += from * stepC;
        }
        let here = v[a + 2] + weightB * abNearness + weightC * acNearness;
        for (let pixel = y * width + left + from, end = y * width + left + to; pixel < end; pixel++) {
          if (here > nearness[pixel] && weightB > -OVERLAP && weightC > -OVERLAP && weightB + weightC < 1 + OVERLAP) {
            nearness[pixel] = here;
            ids[pixel] = id;
            if (triangles) triangles[pixel] = sources ? sources[i / 3] : i / 3;
          }
          weightB += stepB;
          weightC += stepC;
          here += stepNearness;
        }
      }
    }
  }

  /**
   * Whether something that covers a region, grown by a pixel, could show at a nearness: false only when every pixel of
   * `within` that it touches holds something nearer.
   */
  couldShow(left: number, top: number, right: number, bottom: number, nearness: number, within: Rect): boolean {
    const { rect, width } = this;
    const fromX = Math.max(within.left, Math.floor(left) - 1) - rect.left;
    const toX = Math.min(within.right - 1, Math.floor(right) + 1) - rect.left;
    const fromY = Math.max(within.top, Math.floor(top) - 1) - rect.top;
    const toY = Math.min(within.bottom - 1, Math.floor(bottom) + 1) - rect.top;
    const limit = nearness * LEVEL;
    for (let y = fromY; y <= toY; y++) {
      for (let x = fromX; x <= toX; x++) if (this.nearness[y * width + x] <= limit) return true;
    }
    return false;
  }

  /** Whether any triangle could show, however small it is and whichever way it faces. */
  couldShowMesh({ vertices: v, indices }: ScreenMesh, within: Rect): boolean {
    for (let i = 0; i < indices.length; i += 3) {
      const a = 3 * indices[i];
      const b = 3 * indices[i + 1];
      const c = 3 * indices[i + 2];
      const left = Math.min(v[a], v[b], v[c]);
      const right = Math.max(v[a], v[b], v[c]);
      const top = Math.min(v[a + 1], v[b + 1], v[c + 1]);
      const bottom = Math.max(v[a + 1], v[b + 1], v[c + 1]);
      if (this.couldShow(left, top, right, bottom, Math.max(v[a + 2], v[b + 2], v[c + 2]), within)) return true;
    }
    return false;
  }
}

/** Pixels. Across a wider triangle it pays to work out where each row enters and leaves it. */
const WIDE = 16;

/** A number of steps, before which a corner's weight is outside the triangle. */
function entry(weight: number, step: number): number {
  return step > 0 ? Math.max(0, Math.floor((-OVERLAP - weight) / step)) : 0;
}

/** A number of steps, from which on it is outside. */
function exit(weight: number, step: number): number {
  return step < 0 ? Math.ceil((-OVERLAP - weight) / step) + 1 : Number.POSITIVE_INFINITY;
}
