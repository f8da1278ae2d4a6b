import type { Rect } from "./camera.ts";
import type { ScreenMesh } from "./screen-mesh.ts";

export const NOTHING = -1;

/** Surfaces whose depths differ by less than this share count as level, so rounding never hides anything. */
const LEVEL = 1 + 1e-5;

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
    const { nearness, ids, triangles, width, rect } = this;
    // With y downwards, a counter-clockwise triangle has a negative area.
    const backSign = mesh.mirrored ? -1 : 1;
    for (let i = 0; i < indices.length; i += 3) {
      const a = 3 * indices[i];
      const b = 3 * indices[i + 1];
      const c = 3 * indices[i + 2];
      const abX = v[b] - v[a];
      const abY = v[b + 1] - v[a + 1];
      const acX = v[c] - v[a];
      const acY = v[c + 1] - v[a + 1];
      const area = abX * acY - acX * abY;
      if (area === 0 || (!bothSides && area * backSign > 0)) continue;

      const left = Math.max(rect.left, Math.ceil(Math.min(v[a], v[b], v[c]) - 0.5));
      const right = Math.min(rect.right - 1, Math.floor(Math.max(v[a], v[b], v[c]) - 0.5));
      if (left > right) continue;
      const top = Math.max(rect.top, Math.ceil(Math.min(v[a + 1], v[b + 1], v[c + 1]) - 0.5));
      const bottom = Math.min(rect.bottom - 1, Math.floor(Math.max(v[a + 1], v[b + 1], v[c + 1]) - 0.5));

      const perArea = 1 / area;
      const abNearness = v[b + 2] - v[a + 2];
      const acNearness = v[c + 2] - v[a + 2];
      for (let y = top; y <= bottom; y++) {
        const toY = y + 0.5 - v[a + 1];
        let pixel = ((y - rect.top) * width + left - rect.left) | 0;
        for (let x = left; x <= right; x++, pixel++) {
          const toX = x + 0.5 - v[a];
          const weightB = (toX * acY - acX * toY) * perArea;
          const weightC = (abX * toY - toX * abY) * perArea;
          // Neighbours overlap by a rounding error, so that no crack opens along their edge.
          if (weightB < -1e-9 || weightC < -1e-9 || weightB + weightC > 1 + 1e-9) continue;
          const here = v[a + 2] + weightB * abNearness + weightC * acNearness;
          if (here <= nearness[pixel]) continue;
          nearness[pixel] = here;
          ids[pixel] = id;
          if (triangles) triangles[pixel] = sources ? sources[i / 3] : i / 3;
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
