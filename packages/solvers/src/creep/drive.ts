import type { Stream } from "@crowdfarm/common";
import {
  addScaled,
  clamp,
  cross,
  DEGREES,
  dot,
  dotAt,
  lerp,
  magnitude,
  normalize,
  scaled,
  smoothstep,
  subtract,
  vec3At,
} from "@crowdfarm/geometry";
import type { SolverInput } from "../solver.ts";
import { angleBetween, store, turned } from "../turning.ts";
import { Apart, SIGHT } from "./apart.ts";
import type { Creepers } from "./creepers.ts";
import type { Field } from "./field.ts";
import type { CreepParams } from "./plan.ts";
import type { Tasks } from "./tasks.ts";

/** Seconds: to face the way that it wishes, to change its rate of turn or its speed, and to reach the one ahead. */
const AIM = 0.25;
const TURN_EASING = 0.08;
const SPEED_EASING = 0.15;
const HEADWAY = 0.2;
/** Seconds from one whim to the next, and for which a border puts an agent off. */
const WHIM = 1.2;
const SHYNESS = 0.5;
/** Against the field's 1, how much an agent wishes to be away from a neighbour that it touches. */
const DISLIKE = 0.6;
/** One ahead is in the way if it is less than this many spacings to the side. */
const IN_THE_WAY = 0.8;
/** Even one that is hemmed in presses on at this share of its speed, so that two who meet head on get by. */
const PRESSING = 0.1;
/** Spacings a second, beyond its own speed, at which an agent may be shoved. */
const SHOVING = 2;

/** Steers agents by the field, their whims and their neighbours, and walks them on. */
export class Drive {
  /** Metres a second at which each gets on over the surface, eased; and eased again, so that its clips blend gently. */
  readonly #rawPaces: Float64Array;
  readonly paces: Float64Array;
  /** Metres, in all. */
  readonly distances: Float64Array;
  /** Radians a second, to the left. */
  readonly turns: Float64Array;
  readonly #creepers: Creepers;
  readonly #field: Field | undefined;
  readonly #tasks: Tasks;
  readonly #apart: Apart;
  readonly #params: CreepParams;
  readonly #spacing: number;
  readonly #whimOf: Stream;
  /** Metres a second: what each likes, what it tries for, and what those ahead allow it. */
  readonly #cruises: Float64Array;
  readonly #speeds: Float64Array;
  readonly #limits: Float64Array;
  readonly #freedoms: Float64Array;
  /** How much each wishes to go left, round those ahead. */
  readonly #dislikes: Float64Array;
  /** Vectors: away from the last border, and where each was before the step. */
  readonly #borders: Float64Array;
  readonly #before: Float64Array;

  constructor(
    { params, random }: SolverInput<CreepParams>,
    world: { creepers: Creepers; field: Field | undefined; tasks: Tasks; spacing: number },
    cruises: Float64Array,
  ) {
    const floats = (each: number) => new Float64Array(each * cruises.length);
    [this.#creepers, this.#field, this.#tasks, this.#spacing] = [
      world.creepers,
      world.field,
      world.tasks,
      world.spacing,
    ];
    [this.distances, this.turns, this.#limits, this.#freedoms, this.#dislikes] = [1, 1, 1, 1, 1].map(floats);
    [this.#borders, this.#before] = [3, 3].map(floats);
    [this.#cruises, this.#speeds, this.#rawPaces, this.paces] = [0, 1, 2, 3].map(() => cruises.slice());
    this.#apart = new Apart(world.creepers, world.spacing);
    this.#params = params;
    this.#whimOf = random("whim");
  }

  /** `now` is in seconds from frame 0. */
  step(now: number, seconds: number): void {
    const creepers = this.#creepers;
    const count = creepers.spots.length;
    this.#before.set(creepers.places);
    this.#tasks.step(creepers.spots, seconds);
    this.#apart.findPairs();
    this.#heed();
    let fastest = 0;
    for (let agent = 0; agent < count; agent++) {
      this.#freedoms[agent] = 1 - this.#tasks.weightOf(agent);
      this.#walk(agent, now, seconds);
      fastest = Math.max(fastest, this.#cruises[agent]);
    }
    this.#apart.shove(this.#freedoms, fastest + SHOVING * this.#spacing, seconds);
    creepers.lean(seconds);

    const easing = 1 - Math.exp(-seconds / SPEED_EASING);
    for (let agent = 0; agent < count; agent++) {
      const moved = subtract(vec3At(creepers.places, 3 * agent), vec3At(this.#before, 3 * agent));
      const metres = Math.max(0, dot(moved, vec3At(creepers.headings, 3 * agent)));
      this.distances[agent] += metres;
      this.#rawPaces[agent] = lerp(this.#rawPaces[agent], metres / seconds, easing);
      this.paces[agent] = lerp(this.paces[agent], this.#rawPaces[agent], easing);
    }
  }

  #heed(): void {
    const { pairs } = this.#apart;
    this.#dislikes.fill(0);
    this.#limits.set(this.#cruises);
    for (let pair = 0; pair < pairs.length; pair += 2) {
      this.#notice(pairs[pair], pairs[pair + 1]);
      this.#notice(pairs[pair + 1], pairs[pair]);
    }
  }

  #notice(agent: number, other: number): void {
    const { places, headings, normals } = this.#creepers;
    const at = 3 * agent;
    const x = places[3 * other] - places[at];
    const y = places[3 * other + 1] - places[at + 1];
    const z = places[3 * other + 2] - places[at + 2];
    const ahead = x * headings[at] + y * headings[at + 1] + z * headings[at + 2];
    if (!(ahead > 0)) return;
    const left =
      x * (normals[at + 1] * headings[at + 2] - normals[at + 2] * headings[at + 1]) +
      y * (normals[at + 2] * headings[at] - normals[at] * headings[at + 2]) +
      z * (normals[at] * headings[at + 1] - normals[at + 1] * headings[at]);
    const gap = Math.sqrt(x * x + y * y + z * z);
    const nearness = 1 - smoothstep(this.#spacing, SIGHT * this.#spacing, gap);
    this.#dislikes[agent] += ((left < 0 ? 1 : -1) * nearness * ahead) / gap;
    if (Math.abs(left) > IN_THE_WAY * this.#spacing) return;
    const leaving = Math.max(0, this.#rawPaces[other] * dotAt(headings, at, headings, 3 * other));
    const allowed = Math.max(PRESSING * this.#cruises[agent], leaving + (gap - this.#spacing) / HEADWAY);
    this.#limits[agent] = Math.min(this.#limits[agent], allowed);
  }

  #walk(agent: number, now: number, seconds: number): void {
    const creepers = this.#creepers;
    const freedom = this.#freedoms[agent];
    const normal = vec3At(creepers.normals, 3 * agent);
    const heading = vec3At(creepers.headings, 3 * agent);
    const border = vec3At(this.#borders, 3 * agent);
    const flow = this.#field?.at(creepers.spots[agent], normal) ?? [0, 0, 0];
    // Where no curve has a say, an agent keeps on as it goes, and turns back at a border.
    const own = addScaled(heading, border, 3);
    const say = Math.min(1, magnitude(flow));
    // With no field to come back to, whims add up. So each is spread over the time that it lasts.
    const whim = this.#params.wander * DEGREES * this.#whim(agent, now) * lerp(AIM / WHIM, 1, say);
    const course = turned(addScaled(flow, own, 1 - say), normal, whim);
    const wish = addScaled(course, cross(normal, heading), DISLIKE * this.#dislikes[agent]);

    const angle = angleBetween(heading, wish, normal);
    const most = this.#params.turnRate * DEGREES;
    const turn = freedom * clamp(angle / AIM, -most, most);
    this.turns[agent] = lerp(this.turns[agent], turn, 1 - Math.exp(-seconds / TURN_EASING));
    const speed = this.#limits[agent] * lerp(PRESSING, 1, (1 + Math.cos(angle)) / 2);
    this.#speeds[agent] = lerp(this.#speeds[agent], freedom * speed, 1 - Math.exp(-seconds / SPEED_EASING));

    const direction = turned(heading, normal, freedom * this.turns[agent] * seconds);
    store(direction, creepers.headings, agent);
    const away = creepers.move(agent, direction, freedom * this.#speeds[agent] * seconds);
    const shyness = away ? normalize(addScaled(border, away, 0.5)) : scaled(border, Math.exp(-seconds / SHYNESS));
    store(shyness, this.#borders, agent);
  }

  /** Smooth noise from -1 to 1. */
  #whim(agent: number, now: number): number {
    const time = now / WHIM + this.#whimOf(agent);
    const whole = Math.floor(time);
    return 2 * lerp(this.#whimOf(agent, whole), this.#whimOf(agent, whole + 1), smoothstep(0, 1, time - whole)) - 1;
  }
}
