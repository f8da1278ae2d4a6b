import { addScaled, cross, dot, lerpVec3, normalize, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Body } from "./room.ts";
import { slide } from "./slide.ts";
import type { Spot, Surface } from "./surface.ts";
import { scaled, store, tangentTo, transported } from "./turning.ts";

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

  constructor(surface: Surface, count: number, shellGap: number) {
    this.surface = surface;
    this.shells = new Uint8Array(count);
    [this.places, this.normals, this.headings, this.ups] = [0, 1, 2, 3].map(() => new Float64Array(3 * count));
    this.shellGap = shellGap;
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

  /** Along a unit tangent. The result is that of `slide`. */
  move(agent: number, direction: Vec3, metres: number): Vec3 | undefined {
    const normal = vec3At(this.normals, 3 * agent);
    const away = slide(this.surface, this.spots[agent], direction, normal, metres);
    this.#settle(agent, normal, vec3At(this.headings, 3 * agent));
    return away;
  }

  /** Takes the surface to a frame. Each agent turns as its face does. */
  rideTo(frame: number): void {
    const before = this.spots.map(({ face }) => this.#axesOf(face));
    this.surface.moveTo(frame);
    this.spots.forEach(({ face }, agent) => {
      const from = before[agent];
      const to = this.#axesOf(face);
      const carried = (vectors: Float64Array): Vec3 => {
        const v = vec3At(vectors, 3 * agent);
        // A face that folds over in one step does not take the agent with it.
        if (!(dot(from[2], to[2]) > 0)) return v;
        return addScaled(addScaled(scaled(to[0], dot(v, from[0])), to[1], dot(v, from[1])), to[2], dot(v, from[2]));
      };
      store(carried(this.ups), this.ups, agent);
      this.#settle(agent, carried(this.normals), carried(this.headings));
    });
  }

  lean(seconds: number): void {
    const share = 1 - Math.exp(-seconds / LEAN);
    for (let agent = 0; agent < this.spots.length; agent++) {
      const normal = vec3At(this.normals, 3 * agent);
      const up = lerpVec3(vec3At(this.ups, 3 * agent), normal, share);
      store(dot(up, up) > 1e-6 ? normalize(up) : normal, this.ups, agent);
    }
  }

  #axesOf(face: number): Vec3[] {
    const edge = normalize(this.surface.edgeAt(3 * face));
    const normal = vec3At(this.surface.faceNormals, 3 * face);
    return [edge, cross(normal, edge), normal];
  }

  /** After its spot has moved from where it had this normal and this heading. */
  #settle(agent: number, was: Vec3, heading: Vec3): void {
    const spot = this.spots[agent];
    const normal = this.surface.normalOf(spot, was);
    store(normal, this.normals, agent);
    store(tangentTo(normal, transported(heading, was, normal)), this.headings, agent);
    store(this.bodyOn(spot, this.shells[agent], normal).place, this.places, agent);
  }
}
