import { type Clip, type Gait, loopTime, timeStep } from "@crowdfarm/character";
import { type CrowdFrame, stackDepthOf } from "@crowdfarm/crowd";
import { lerp, smoothstep } from "@crowdfarm/geometry";
import { DEPTH, LAND_X, LAND_Z, PLANT, type Plants, TO_LAND } from "./plants.ts";

export interface KnownClip {
  clip: Clip;
  gait: Gait | undefined;
  /** For the left foot and the right. */
  plants: Plants[];
}

/** With this share of a pose, gaits say when its feet are down. */
const LEAST_GAIT = 0.12;
/** Of a clip's own pace. Strides are shortened no further than takes them to the second. */
const SLOWEST = 0.05;
const FASTEST = 1.5;
/** Between these rises for each metre, strides shorten to about a tread a step. */
const STEEP = [0.15, 0.5] as const;
const SHORTEST = 0.45;
/** Seconds over which they do. */
const EASING = 0.2;

/** When one agent's clips put its feet down, and how its strides shorten and quicken on steep ground. */
export class Pace {
  /** Whether it plays no gait. */
  stands = true;
  /** The length of its strides, against its clips'. */
  stride = 1;
  /** Of the foot that was last read: whether it is down, and else the seconds until it lands, and where in the model. */
  isDown = true;
  toLand = 0;
  landX = 0;
  landZ = 0;
  readonly #known: (clip: number) => KnownClip;
  readonly #row: number;
  /** The weightiest clip that times the feet, its time, and its seconds for each of the shot's. */
  #leader = -1;
  #time = 0;
  #rate = 1;
  /** The strides that it has taken beyond its solver's. */
  #extra = 0;

  constructor(known: (clip: number) => KnownClip, row: number) {
    this.#known = known;
    this.#row = row;
  }

  /** Moves on by `seconds`, and moves the times of its gaits on by the extra strides. */
  step(state: CrowdFrame, seconds: number, steepness: number): void {
    const { clips, times, weights } = state;
    const first = this.#row * stackDepthOf(state);
    const end = first + stackDepthOf(state);
    let total = 0;
    let gaits = 0;
    for (let at = first; at < end; at++) {
      total += weights[at];
      if (weights[at] > 0 && this.#known(clips[at]).gait) gaits += weights[at];
    }
    this.stands = gaits <= LEAST_GAIT * total;
    let main = -1;
    for (let at = first; at < end; at++) {
      if (this.#hasSay(state, at) && (main < 0 || weights[at] > weights[main])) main = at;
    }
    if (main < 0) return;
    const { clip, gait } = this.#known(clips[main]);
    if (clips[main] === this.#leader) this.#rate = timeStep(this.#time, times[main], clip.duration) / seconds;
    this.#leader = clips[main];
    this.#time = times[main];

    const wanted = gait
      ? Math.max(lerp(1, SHORTEST, smoothstep(STEEP[0], STEEP[1], steepness)), this.#rate / FASTEST)
      : 1;
    this.stride = lerp(this.stride, Math.min(1, wanted), Math.min(1, seconds / EASING));
    if (gait) this.#extra += ((this.#rate * seconds) / gait.period) * (1 / this.stride - 1);
    for (let at = first; this.#extra !== 0 && at < end; at++) {
      if (weights[at] > 0) times[at] += this.#extra * (this.#known(clips[at]).gait?.period ?? 0);
    }
  }

  readFoot(state: CrowdFrame, side: number): void {
    const { clips, times, weights } = state;
    const entries = stackDepthOf(state);
    let total = 0;
    let say = 0;
    let depth = 0;
    this.toLand = this.landX = this.landZ = 0;
    for (let at = this.#row * entries; at < (this.#row + 1) * entries; at++) {
      const weight = weights[at];
      if (weight <= 0) continue;
      const { clip, plants } = this.#known(clips[at]);
      const own = plants[side];
      const count = own.length / PLANT;
      const nearest = Math.round((count * loopTime(clip, times[at])) / (clip.duration || 1)) | 0;
      const sample = nearest < count ? PLANT * nearest : 0;
      total += weight;
      this.landX += weight * own[sample + LAND_X];
      this.landZ += weight * own[sample + LAND_Z];
      if (!this.#hasSay(state, at)) continue;
      say += weight;
      depth += weight * own[sample + DEPTH];
      this.toLand += weight * own[sample + TO_LAND];
    }
    this.isDown = depth >= 0;
    if (this.isDown) return;
    this.toLand = Math.min(1, (this.stride * Math.max(0, this.toLand)) / (say * Math.max(this.#rate, SLOWEST)));
    this.landX /= total;
    this.landZ *= this.stride / total;
  }

  #hasSay({ clips, weights }: CrowdFrame, at: number): boolean {
    return weights[at] > 0 && (this.#known(clips[at]).gait === undefined) === this.stands;
  }
}
