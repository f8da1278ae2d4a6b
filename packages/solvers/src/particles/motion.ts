import { clamp, DEGREES, shortestTurn } from "@crowdfarm/geometry";
import { type Particles, type Track, valueAt } from "./tracks.ts";

/** Seconds on each side of a frame over which velocity is steadied. */
const STEADYING = 0.125;
/** Below this many metres a second, a particle's direction is noise. */
const STANDING_SPEED = 0.05;
/** Radians a second. */
const FASTEST_TURN = 540 * DEGREES;

/** Follows one particle from frame to frame. */
export class Motion {
  x = 0;
  y = 0;
  z = 0;
  /** Over the ground, since the frame before. */
  distance = 0;
  /** Over the ground, in metres a second. */
  speed = 0;
  /** Radians. */
  heading: number;
  readonly #particles: Particles;
  readonly #track: Track;
  readonly #fps: number;
  #direction = 0;

  /** One that stands at first faces the way that it will set off, or else +Z. */
  constructor(particles: Particles, track: Track, fps: number, firstFrame: number) {
    this.#particles = particles;
    this.#track = track;
    this.#fps = fps;
    const setsOff = [firstFrame, ...track.frames.filter((frame) => frame > firstFrame)].some((frame) => {
      this.#measure(frame);
      return this.speed >= STANDING_SPEED;
    });
    this.heading = setsOff ? this.#direction : 0;
  }

  moveTo(frame: number): void {
    const track = this.#track;
    const { position, heading } = this.#particles;
    this.x = valueAt(track, position[0], frame);
    this.y = valueAt(track, position[1], frame);
    this.z = valueAt(track, position[2], frame);
    this.distance = Math.hypot(
      this.x - valueAt(track, position[0], frame - 1),
      this.z - valueAt(track, position[2], frame - 1),
    );
    this.#measure(frame);
    if (heading) {
      this.heading = DEGREES * valueAt(track, heading, frame, mixDegrees);
    } else if (this.speed >= STANDING_SPEED) {
      const most = FASTEST_TURN / this.#fps;
      this.heading += clamp(shortestTurn(this.#direction - this.heading), -most, most);
    }
  }

  #measure(frame: number): void {
    const track = this.#track;
    const { position } = this.#particles;
    const reach = STEADYING * this.#fps;
    const alongX = valueAt(track, position[0], frame + reach) - valueAt(track, position[0], frame - reach);
    const alongZ = valueAt(track, position[2], frame + reach) - valueAt(track, position[2], frame - reach);
    this.speed = Math.hypot(alongX, alongZ) / (2 * STEADYING);
    this.#direction = Math.atan2(alongX, alongZ);
  }
}

function mixDegrees(from: number, to: number, t: number): number {
  return from + (t * shortestTurn((to - from) * DEGREES)) / DEGREES;
}
