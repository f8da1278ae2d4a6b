import { AFFINE, type Rect, type View } from "@crowdfarm/geometry";
import type { AgentOnScreen } from "./agent-on-screen.ts";

/**
 * Bounds how far any vertex of one agent would move on screen, at one moment, if it took another pose.
 *
 * A point at pixel p and depth z that moves by d, in the space of `View.toScreen`, moves on screen by
 * (d.xy - p d.z) / (z + d.z). With p within `radius` of the agent's centre c, that is at most
 * (|d.xy - c d.z| + radius |d.z|) / (nearest - |d.z|). The numerator is convex in d, and a vertex's d is a weighted
 * mean of its joints' box corners' d, so the worst corner bounds every vertex.
 */
export class PoseError {
  /** Three rows that take a move in the model's space to d.xy - c d.z and d.z. */
  readonly #rows = new Float64Array(9);
  readonly #moves = new Float64Array(AFFINE);
  #radius = 0;
  #nearest = 0;

  /** For the part of an agent that is in `rect`. */
  aimAt({ toScreen: m, footprint }: AgentOnScreen, rect: Rect): void {
    const left = Math.max(footprint.left, rect.left);
    const right = Math.min(footprint.right, rect.right);
    const top = Math.max(footprint.top, rect.top);
    const bottom = Math.min(footprint.bottom, rect.bottom);
    for (let axis = 0; axis < 3; axis++) {
      this.#rows[axis] = m[3 * axis] - ((left + right) / 2) * m[3 * axis + 2];
      this.#rows[3 + axis] = m[3 * axis + 1] - ((top + bottom) / 2) * m[3 * axis + 2];
      this.#rows[6 + axis] = m[3 * axis + 2];
    }
    this.#radius = Math.hypot(right - left, bottom - top) / 2;
    this.#nearest = footprint.nearest;
  }

  /** For an agent out of the picture, whose shadow may be in it: as if the camera turned to it, from any side. */
  aimOutside({ focalPixels }: View, distance: number, scale: number): void {
    this.#rows.fill(0);
    this.#rows[0] = this.#rows[4] = focalPixels * scale;
    this.#rows[8] = scale;
    this.#radius = focalPixels;
    this.#nearest = distance;
  }

  /** In pixels, between two posings of one joint box, whose vertices blend shapes may part by `slack` metres more. */
  between(own: Float32Array, ownAt: number, other: Float32Array, otherAt: number, slack: number): number {
    const rows = this.#rows;
    const d = this.#moves;
    let depthMove = slack && slack * Math.sqrt(rows[6] * rows[6] + rows[7] * rows[7] + rows[8] * rows[8]);
    for (let i = 0; i < AFFINE; i += 3) {
      const x = other[otherAt + i] - own[ownAt + i];
      const y = other[otherAt + i + 1] - own[ownAt + i + 1];
      const z = other[otherAt + i + 2] - own[ownAt + i + 2];
      d[i] = rows[0] * x + rows[1] * y + rows[2] * z;
      d[i + 1] = rows[3] * x + rows[4] * y + rows[5] * z;
      depthMove += Math.abs(rows[6] * x + rows[7] * y + rows[8] * z);
    }
    if (depthMove >= this.#nearest) return Number.POSITIVE_INFINITY;

    let squared = 0;
    // Of two opposite corners, the worse is the one whose move lies along the centre's.
    for (let pair = 0; pair < 4; pair++) {
      const b = pair & 1 ? 1 : -1;
      const c = pair & 2 ? 1 : -1;
      const x = d[0] + b * d[3] + c * d[6];
      const y = d[1] + b * d[4] + c * d[7];
      squared = Math.max(squared, x * x + y * y + 2 * Math.abs(x * d[9] + y * d[10]));
    }
    const acrossMove = Math.sqrt(squared + d[9] * d[9] + d[10] * d[10]) + (slack && slack * this.#mostAcross());
    return (acrossMove + this.#radius * depthMove) / (this.#nearest - depthMove);
  }

  /** The most that the first two rows stretch any move: the larger singular value of a 2 by 3 matrix. */
  #mostAcross(): number {
    const r = this.#rows;
    const a = r[0] * r[0] + r[1] * r[1] + r[2] * r[2];
    const b = r[0] * r[3] + r[1] * r[4] + r[2] * r[5];
    const c = r[3] * r[3] + r[4] * r[4] + r[5] * r[5];
    return Math.sqrt((a + c) / 2 + Math.sqrt(((a - c) / 2) ** 2 + b * b));
  }
}
