import { clamp, DEGREES, dotAt, type Floats, quatFromAxes, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import type { Carrots } from "./plan.ts";

/** Metres a second at which an agent may shift without turning. It turns freely from four times this. */
const SHUFFLE = 0.05;
/** Seconds in which pitch, and the heading of one who is jostled, go most of the way to their aims. */
const EASING = 0.1;
/** Metres a second. One who climbs or falls much more slowly than this stays level. */
const LEVELLING = 0.5;

/**
 * What a step makes of the error e and its rate, under e'' = -ω² e - 2 ζ ω e'. It is the exponential of that
 * system's matrix, by scaling and squaring, so it is exact and stable at any frequency and damping.
 */
function transitionOf({ frequency, damping }: Carrots, seconds: number): number[] {
  const SQUARINGS = 24;
  const omega = 2 * Math.PI * frequency;
  const dt = seconds / 2 ** SQUARINGS;
  let [a, b, c, d] = [1, dt, -omega * omega * dt, 1 - 2 * damping * omega * dt];
  for (let i = 0; i < SQUARINGS; i++) [a, b, c, d] = [a * a + b * c, b * (a + d), c * (a + d), d * d + b * c];
  return [a, b, c, d];
}

/** Agents that chase carrots through a PD controller. Every array has three numbers an agent. */
export class Follower {
  readonly positions: Float64Array;
  readonly velocities: Float64Array;
  /** Unit vectors at right angles, before the pitch. */
  readonly #forwards: Float64Array;
  readonly #ups: Float64Array;
  readonly #pitches: Float64Array;
  readonly #settings: Carrots;
  readonly #seconds: number;
  readonly #transition: number[];
  readonly #jostle: number;
  readonly #easing: number;
  readonly #wanted = new Float64Array(3);

  /** Agents who are jostled go where they are pushed, and do not turn for less than `jostle` metres a second. */
  constructor(count: number, settings: Carrots, fps: number, jostle = 0) {
    this.positions = new Float64Array(3 * count);
    this.velocities = new Float64Array(3 * count);
    this.#forwards = new Float64Array(3 * count);
    this.#ups = new Float64Array(3 * count);
    this.#pitches = new Float64Array(count);
    this.#settings = settings;
    this.#seconds = 1 / fps;
    this.#transition = transitionOf(settings, 1 / fps);
    this.#jostle = jostle;
    this.#easing = 1 - Math.exp(-1 / (EASING * fps));
  }

  start(agent: number, positions: Floats, velocities: Floats, ups: Floats, forwards: Floats): void {
    for (let at = 3 * agent; at < 3 * agent + 3; at++) {
      this.positions[at] = positions[at];
      this.velocities[at] = velocities[at];
      this.#forwards[at] = forwards[at];
    }
    shorten(this.velocities, 3 * agent, this.#settings.speed);
    this.#stand(3 * agent, ups);
  }

  /** One frame, in which its carrot goes straight `from` one place `to` another. It shows a share `tilt` of its climb. */
  step(agent: number, from: Floats, to: Floats, ups: Floats, tilt: number): void {
    const { positions, velocities } = this;
    const { speed, acceleration } = this.#settings;
    const transition = this.#transition;
    const seconds = this.#seconds;
    const wanted = this.#wanted;
    const at = 3 * agent;
    for (let axis = 0, i = at; axis < 3; axis++, i++) {
      const pace = (to[i] - from[i]) / seconds;
      wanted[axis] = pace + transition[2] * (positions[i] - from[i]) + transition[3] * (velocities[i] - pace);
    }
    this.#stand(at, ups);
    const isTooFast = shorten(wanted, 0, speed);
    const isTooSharp = this.#turn(at);
    for (let axis = 0; axis < 3; axis++) wanted[axis] -= velocities[at + axis];
    const isLimited = shorten(wanted, 0, acceleration && acceleration * seconds) || isTooFast || isTooSharp;
    for (let axis = 0, i = at; axis < 3; axis++, i++) {
      const pace = (to[i] - from[i]) / seconds;
      const free = to[i] + transition[0] * (positions[i] - from[i]) + transition[1] * (velocities[i] - pace);
      positions[i] = isLimited ? positions[i] + (velocities[i] + wanted[axis] / 2) * seconds : free;
      velocities[i] += wanted[axis];
    }
    this.#pitch(agent, tilt);
  }

  orient(agent: number, out: Floats): void {
    const f = this.#forwards;
    const u = this.#ups;
    const [x, y, z] = [3 * agent, 3 * agent + 1, 3 * agent + 2];
    const sine = Math.sin(this.#pitches[agent]);
    const cosine = Math.cos(this.#pitches[agent]);
    const left: Vec3 = [u[y] * f[z] - u[z] * f[y], u[z] * f[x] - u[x] * f[z], u[x] * f[y] - u[y] * f[x]];
    const up: Vec3 = [cosine * u[x] - sine * f[x], cosine * u[y] - sine * f[y], cosine * u[z] - sine * f[z]];
    const ahead: Vec3 = [cosine * f[x] + sine * u[x], cosine * f[y] + sine * u[y], cosine * f[z] + sine * u[z]];
    const turn = quatFromAxes(left, up, ahead);
    // Of the two quaternions for a rotation, the one nearer to that in `out`.
    const sign = turn.reduce((sum, value, i) => sum + value * out[4 * agent + i], 0) < 0 ? -1 : 1;
    for (let i = 0; i < 4; i++) out[4 * agent + i] = sign * turn[i];
  }

  /** Takes a new up, and lays its forward flat. */
  #stand(at: number, ups: Floats): void {
    const forwards = this.#forwards;
    for (let i = at; i < at + 3; i++) this.#ups[i] = ups[i];
    for (let axis = 2; ; axis--) {
      const along = dotAt(forwards, at, this.#ups, at);
      for (let i = at; i < at + 3; i++) forwards[i] -= along * ups[i];
      const length = Math.sqrt(dotAt(forwards, at, forwards, at));
      for (let i = at; i < at + 3; i++) forwards[i] = length > 1e-6 ? forwards[i] / length : Number(i === at + axis);
      if (length > 1e-6 || axis === 0) return;
    }
  }

  /** Turns about its up towards the velocity that it wants. Returns whether it had to give up some of that. */
  #turn(at: number): boolean {
    const f = this.#forwards;
    const u = this.#ups;
    const wanted = this.#wanted;
    const leftX = u[at + 1] * f[at + 2] - u[at + 2] * f[at + 1];
    const leftY = u[at + 2] * f[at] - u[at] * f[at + 2];
    const leftZ = u[at] * f[at + 1] - u[at + 1] * f[at];
    const ahead = dotAt(wanted, 0, f, at);
    const aside = wanted[0] * leftX + wanted[1] * leftY + wanted[2] * leftZ;
    const speed = Math.sqrt(ahead * ahead + aside * aside);
    const bearing = Math.atan2(aside, ahead);
    const least = this.#jostle / 2 || SHUFFLE;
    const most = this.#settings.turnRate * DEGREES * this.#seconds;
    const turn = clamp(bearing * (this.#jostle ? this.#easing : 1), -most, most) * smoothstep(least, 4 * least, speed);
    const sine = Math.sin(turn);
    const cosine = Math.cos(turn);
    const back = Math.min(0, speed * Math.cos(bearing - turn) + SHUFFLE);
    const sideways = speed * Math.sin(bearing - turn);
    const slip = sideways - clamp(sideways, -SHUFFLE, SHUFFLE);
    for (let axis = 0; axis < 3; axis++) {
      const left = axis === 0 ? leftX : axis === 1 ? leftY : leftZ;
      const forward = f[at + axis];
      f[at + axis] = cosine * forward + sine * left;
      if (!this.#jostle) wanted[axis] -= back * f[at + axis] + slip * (cosine * left - sine * forward);
    }
    return !this.#jostle && (back !== 0 || slip !== 0);
  }

  #pitch(agent: number, tilt: number): void {
    const { velocities } = this;
    const at = 3 * agent;
    const climb = dotAt(velocities, at, this.#ups, at);
    const level = Math.sqrt(dotAt(velocities, at, velocities, at) - climb * climb + (this.#jostle || LEVELLING) ** 2);
    const most = this.#settings.turnRate * DEGREES * this.#seconds;
    this.#pitches[agent] += clamp(this.#easing * (tilt * Math.atan2(climb, level) - this.#pitches[agent]), -most, most);
  }
}

/** Returns whether the vector was longer than `most`. */
function shorten(vector: Float64Array, at: number, most = Number.POSITIVE_INFINITY): boolean {
  const length = Math.sqrt(dotAt(vector, at, vector, at));
  for (let i = at; length > most && i < at + 3; i++) vector[i] *= most / length;
  return length > most;
}
