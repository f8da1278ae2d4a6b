import type { Crowd } from "@crowdfarm/crowd";
import {
  boxFromBounds,
  boxInView,
  type Floats,
  identityAffine,
  makeFootprint,
  multiplyAffines,
  projectBox,
  type Rect,
  type View,
} from "@crowdfarm/geometry";

/** Where one agent after another lands on the picture plane. */
export class AgentOnScreen {
  /** From the agent's model to the space of `View.toScreen`. */
  readonly toScreen = identityAffine();
  readonly footprint = makeFootprint();
  readonly #box = identityAffine();

  /** `bounds` are those of the agent's posed model. */
  place(crowd: Crowd, agent: number, frame: number, offset: number, bounds: Floats, view: View): this {
    crowd.matrix(agent, frame, offset, this.toScreen, 0);
    multiplyAffines(view.toScreen, 0, this.toScreen, 0, this.toScreen, 0);
    boxFromBounds(bounds, this.#box, 0);
    multiplyAffines(this.toScreen, 0, this.#box, 0, this.#box, 0);
    projectBox(this.#box, view, this.footprint);
    return this;
  }

  isIn(view: View, rect: Rect): boolean {
    return boxInView(this.#box, view, rect);
  }

  /** In pixels, within `rect`. It is that of the ellipsoid inside the bounds, which a body fills better than their corners. */
  heightIn({ top, bottom }: Rect): number {
    const box = this.#box;
    if (!Number.isFinite(this.footprint.top)) return bottom - top;
    const middle = box[10] / box[11];
    const squared = (box[1] - middle * box[2]) ** 2 + (box[4] - middle * box[5]) ** 2 + (box[7] - middle * box[8]) ** 2;
    const reach = Math.sqrt(squared) / box[11];
    return Math.min(middle + reach, bottom) - Math.max(middle - reach, top);
  }

  /** The longer side of the footprint, in pixels. */
  get size(): number {
    const { left, top, right, bottom } = this.footprint;
    return Math.max(right - left, bottom - top);
  }
}
