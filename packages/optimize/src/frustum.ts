import type { Crowd } from "@crowdfarm/crowd";
import type { Floats, Rect, View } from "@crowdfarm/geometry";

/** The sides of a view, to rule an agent out for a small part of what it costs to place it on the picture plane. */
export class Frustum {
  /** Four floats a side: a unit normal that leads inwards, and the signed distance of the world's origin. */
  readonly #sides: Float64Array;

  constructor({ toScreen: m }: View, { left, top, right, bottom }: Rect) {
    const onScreen = [
      [1, 0, -left],
      [-1, 0, right],
      [0, 1, -top],
      [0, -1, bottom],
    ];
    const sides = onScreen.flatMap(([x, y, z]) => {
      const side = [0, 3, 6, 9].map((column) => x * m[column] + y * m[column + 1] + z * m[column + 2]);
      return side.map((value) => value / Math.hypot(side[0], side[1], side[2]));
    });
    this.#sides = Float64Array.from(sides);
  }

  /** False only when no part of an agent's posed `bounds` is in view at a moment, however it is turned. */
  mayHold(crowd: Crowd, agent: number, frame: number, offset: number, bounds: Floats): boolean {
    const now = crowd.frame(frame).positions;
    const next = crowd.frame(frame + Math.sign(offset)).positions;
    const share = Math.abs(offset);
    const x = now[3 * agent] + share * (next[3 * agent] - now[3 * agent]);
    const y = now[3 * agent + 1] + share * (next[3 * agent + 1] - now[3 * agent + 1]);
    const z = now[3 * agent + 2] + share * (next[3 * agent + 2] - now[3 * agent + 2]);
    const sides = this.#sides;
    let outside = 0;
    for (let at = 0; at < sides.length; at += 4)
      outside = Math.max(outside, -(sides[at] * x + sides[at + 1] * y + sides[at + 2] * z + sides[at + 3]));
    if (outside === 0) return true;
    // The way to the farthest corner is at most the sum of its coordinates.
    let reach = 0;
    for (let axis = 0; axis < 3; axis++) reach += Math.max(-bounds[axis], bounds[3 + axis]);
    return outside <= reach * crowd.agents.scale[agent];
  }
}
