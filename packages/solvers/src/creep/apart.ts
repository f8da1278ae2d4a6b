import { dotAt, flattened, magnitude, normalize, smoothstep, vec3At } from "@crowdfarm/geometry";
import { Neighbours } from "../neighbours.ts";
import type { Creepers } from "./creepers.ts";
import { areLevel, BACK_TO_BACK } from "./room.ts";

/** Agents heed those within this many spacings. */
export const SIGHT = 1.7;
const PASSES = 3;
/** Spacings. A smaller shove is not worth its cost. */
const SLACK = 0.003;
/** The share of an overlap that each of two free agents gives way by in a pass. */
const GIVE = 0.45;
/** Seconds in which a shove builds up to its most. Round a limb, a neighbour may come level when it is already close. */
const BUILDING = 0.5;

/** Who is near whom, and the shoves that part those whom steering has not. */
export class Apart {
  /** Two agents each, who are level and in sight of each other. */
  readonly pairs: number[] = [];
  readonly #creepers: Creepers;
  readonly #spacing: number;
  readonly #shoves: Float64Array;
  /** Vectors, in metres a second: how each was shoved in the last step. */
  readonly #rates: Float64Array;
  #grid: Neighbours | undefined;

  constructor(creepers: Creepers, spacing: number) {
    this.#creepers = creepers;
    this.#spacing = spacing;
    this.#shoves = new Float64Array(creepers.places.length);
    this.#rates = new Float64Array(creepers.places.length);
  }

  findPairs(): void {
    const creepers = this.#creepers;
    const count = creepers.spots.length;
    const sight = SIGHT * this.#spacing;
    if (this.#grid?.found.length === count) this.#grid.update();
    else this.#grid = new Neighbours(creepers.places.subarray(0, 3 * count), sight);
    const grid: Neighbours = this.#grid;
    this.pairs.length = 0;
    const bodies = creepers.spots.map((_, agent) => creepers.bodyOf(agent));
    for (let agent = 0; agent < count; agent++) {
      for (let i = grid.near(agent, sight) - 1; i >= 0; i--) {
        const other = grid.found[i];
        if (other > agent && areLevel(bodies[agent], bodies[other], creepers.shellGap)) this.pairs.push(agent, other);
      }
    }
  }

  /** `freedoms` run from 0, for an agent that holds its spot, to 1. Nobody is shoved faster than `fastest` metres a second. */
  shove(freedoms: Float64Array, fastest: number, seconds: number): void {
    const { pairs } = this;
    const creepers = this.#creepers;
    const { places, normals } = creepers;
    const [shoves, rates] = [this.#shoves, this.#rates];
    const before = rates.slice();
    const gain = (fastest * seconds) / BUILDING;
    rates.fill(0);
    for (let pass = 0; pass < PASSES; pass++) {
      shoves.fill(0);
      for (let pair = 0; pair < pairs.length; pair += 2) {
        const a = pairs[pair];
        const b = pairs[pair + 1];
        const gap = Math.sqrt(
          (places[3 * a] - places[3 * b]) ** 2 +
            (places[3 * a + 1] - places[3 * b + 1]) ** 2 +
            (places[3 * a + 2] - places[3 * b + 2]) ** 2,
        );
        if (gap >= this.#spacing || gap === 0) continue;
        // It fades as they come to be back to back, or else one that walks round a limb is knocked back again and again.
        const give = GIVE * smoothstep(BACK_TO_BACK, 1, dotAt(normals, 3 * a, normals, 3 * b)) ** 2;
        const share = (2 * give * (this.#spacing - gap)) / gap / Math.max(1, freedoms[a] + freedoms[b]);
        for (let axis = 0; axis < 3; axis++) {
          const shove = share * (places[3 * a + axis] - places[3 * b + axis]);
          shoves[3 * a + axis] += freedoms[a] * shove;
          shoves[3 * b + axis] -= freedoms[b] * shove;
        }
      }
      for (let agent = 0; agent < creepers.spots.length; agent++) {
        if (dotAt(shoves, 3 * agent, shoves, 3 * agent) < (SLACK * this.#spacing) ** 2) continue;
        const shove = flattened(vec3At(shoves, 3 * agent), vec3At(creepers.normals, 3 * agent));
        const way = normalize(shove);
        const most = Math.min(fastest, Math.max(0, dotAt(before, 3 * agent, way, 0)) + gain);
        const metres = Math.min(magnitude(shove), (most * seconds) / PASSES);
        if (!(metres > 0)) continue;
        creepers.move(agent, way, metres);
        for (let axis = 0; axis < 3; axis++) rates[3 * agent + axis] += (way[axis] * metres) / seconds;
      }
    }
  }
}
