import {
  addScaled,
  cross,
  dot,
  dotAt,
  lerpVec3,
  magnitude,
  normalize,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { store, tangentTo, transported } from "../turning.ts";
import type { Body } from "./room.ts";
import { slide } from "./slide.ts";
import type { Spot, Surface } from "./surface.ts";

/** Seconds in which a back comes round to the normal, so that a crease in a fine mesh does not jolt it. */
const LEAN = 0.08;

/** Agents on a surface. Where each is, is its spot. The vectors follow from it, and have three floats an agent. */
export class Creepers {
  readonly surface: Surface;
  /** Of those born so far. */
  readonly spots: Spot[] = [];
  readonly shells: Uint8Array;
  /** In the world: over the spot, by its shell's height. */
  readonly places: Float64Array;
  /** Unit vectors: the surface's smoothed normal, the heading across it, and the agent's own up. */
  readonly normals: Float64Array;
  readonly headings: Float64Array;
  readonly ups: Float64Array;
  readonly shellGap: number;
  /** Nine floats for the face in hand, and then for each agent's before the surface moved. */
  readonly #axes: Float64Array;

  constructor(surface: Surface, count: number, shellGap: number) {
    this.surface = surface;
    this.shells = new Uint8Array(count);
    [this.places, this.normals, this.headings, this.ups] = [0, 1, 2, 3].map(() => new Float64Array(3 * count));
    this.shellGap = shellGap;
    this.#axes = new Float64Array(9 + 9 * count);
  }

  /** Of an agent that would stand on a spot. */
  bodyOn(spot: Spot, shell: number, normal = this.surface.normalOf(spot)): Body {
    const place = addScaled(this.surface.placeOf(spot), normal, shell * this.shellGap);
    return { place, normal, shell, guide: this.surface.guideOf[spot.face] };
  }

  bodyOf(agent: number): Body {
    return {
      place: vec3At(this.places, 3 * agent),
      normal: vec3At(this.normals, 3 * agent),
      shell: this.shells[agent],
      guide: this.surface.guideOf[this.spots[agent].face],
    };
  }

  add(spot: Spot, shell: number, heading: Vec3): void {
    const agent = this.spots.push(spot) - 1;
    const normal = this.surface.normalOf(spot);
    this.shells[agent] = shell;
    store(normal, this.ups, agent);
    this.#settle(agent, normal, heading);
  }

  /** Along a unit tangent, by metres at its own height. The result is that of `slide`. */
  move(agent: number, direction: Vec3, metres: number): Vec3 | undefined {
    const normal = vec3At(this.normals, 3 * agent);
    const onSurface = this.shells[agent] > 0 ? metres / this.#leverage(agent, direction, metres) : metres;
    const away = slide(this.surface, this.spots[agent], direction, normal, onSurface);
    this.#settle(agent, normal, vec3At(this.headings, 3 * agent));
    return away;
  }

  /** Takes the surface to a frame. Each agent turns as its face does. */
  rideTo(frame: number): void {
    const count = this.spots.length;
    const axes = this.#axes;
    for (let agent = 0; agent < count; agent++) this.#readAxes(agent, 9 + 9 * agent);
    this.surface.moveTo(frame);
    for (let agent = 0, before = 9; agent < count; agent++, before += 9) {
      this.#readAxes(agent, 0);
      // A face that folds over in one step does not take the agent with it.
      if (dotAt(axes, before + 6, axes, 6) > 0) {
        this.#carry(this.ups, 3 * agent, before);
        this.#carry(this.normals, 3 * agent, before);
        this.#carry(this.headings, 3 * agent, before);
      }
      this.#settle(agent, vec3At(this.normals, 3 * agent), vec3At(this.headings, 3 * agent));
    }
  }

  lean(seconds: number): void {
    const share = 1 - Math.exp(-seconds / LEAN);
    for (let agent = 0; agent < this.spots.length; agent++) {
      const normal = vec3At(this.normals, 3 * agent);
      const up = lerpVec3(vec3At(this.ups, 3 * agent), normal, share);
      store(dot(up, up) > 1e-6 ? normalize(up) : normal, this.ups, agent);
    }
  }

  /** How many times as far as its spot an agent in an upper shell would go, as its normal swings round a bend. */
  #leverage(agent: number, direction: Vec3, metres: number): number {
    const { place, normal, shell } = this.bodyOf(agent);
    const spot = { ...this.spots[agent] };
    slide(this.surface, spot, direction, normal, metres);
    const gone = magnitude(subtract(this.bodyOn(spot, shell, this.surface.normalOf(spot, normal)).place, place));
    return gone > metres && metres > 0 ? gone / metres : 1;
  }

  /** An edge of an agent's face, the direction across it, and the face's normal. */
  #readAxes(agent: number, at: number): void {
    const { face } = this.spots[agent];
    const edge = normalize(this.surface.edgeAt(3 * face));
    const normal = vec3At(this.surface.faceNormals, 3 * face);
    store(edge, this.#axes, at / 3);
    store(cross(normal, edge), this.#axes, at / 3 + 1);
    store(normal, this.#axes, at / 3 + 2);
  }

  /** Gives a vector the coordinates in the first axes that it has in those at `before`. */
  #carry(vectors: Float64Array, at: number, before: number): void {
    const axes = this.#axes;
    const x = dotAt(vectors, at, axes, before);
    const y = dotAt(vectors, at, axes, before + 3);
    const z = dotAt(vectors, at, axes, before + 6);
    for (let i = 0; i < 3; i++) vectors[at + i] = x * axes[i] + y * axes[3 + i] + z * axes[6 + i];
  }

  /** After its spot has moved from where it had this normal and this heading. */
  #settle(agent: number, was: Vec3, heading: Vec3): void {
    const spot = this.spots[agent];
    const normal = this.surface.normalOf(spot, was);
    store(normal, this.normals, agent);
    store(tangentTo(normal, transported(heading, was, normal)), this.headings, agent);
    store(addScaled(this.surface.placeOf(spot), normal, this.shells[agent] * this.shellGap), this.places, agent);
  }
}
