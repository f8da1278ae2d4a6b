import { clamp, dot, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Clip, Gait } from "./model.ts";
import { type Probes, pointsAt } from "./probes.ts";

// What the feet of a loop that plays in place tell of its gait. Height alone does not tell which foot is planted: in
// real clips a swinging toe often dips below the planted heel. Lengths are parts of the character's height.

/** A foot that moves backwards this near to its lowest is planted. */
const CONTACT = 0.015;
/** How far planted feet may be from the floor of the rest pose. Further off, the character swims or flies. */
const GROUND_GAP = 0.05;
/** A stepping foot swings at least this far, and is this much higher on its way forwards than on its way back. */
const LEAST_SWING = 0.08;
const LEAST_LIFT = 0.001;
/** A stepping foot never rests, since the ground runs under it. One that lunges or shuffles rests for longer. */
const MOST_REST = 0.25;
const SAMPLES_PER_SECOND = 60;
const MOST_STRIDES_PER_SECOND = 6;

/** A foot during one of the even steps into which a clip is cut. */
interface FootSample {
  centre: Vec3;
  centreVelocity: Vec3;
  /** The height and velocity of the lowest point of its sole, which a foot that rolls turns about. */
  low: number;
  lowVelocity: Vec3;
}

/** The velocity over the ground at which planted feet stand still; undefined if the feet do not step. */
export function plantedVelocity(probes: Probes, clip: Clip): Vec3 | undefined {
  const feet = sampleFeet(probes, clip);
  const forwards = headingOf(feet);
  const stepping = feet.filter((foot) => steps(foot, forwards, probes.height));
  if (stepping.length <= feet.length / 2) return undefined;

  const planted = stepping.flatMap((foot) => foot.filter(plantTest(foot, forwards, probes.height)));
  if (!(Math.abs(mean(planted.map(({ low }) => low)) - probes.floor) < GROUND_GAP * probes.height)) return undefined;
  // The middle half leaves out the moments at which a foot lands and lifts.
  const speeds = planted.map(({ lowVelocity }) => -dot(lowVelocity, forwards)).sort((a, b) => a - b);
  const quarter = speeds.length >> 2;
  const speed = mean(speeds.slice(quarter, speeds.length - quarter));
  return [forwards[0] * speed, 0, forwards[2] * speed];
}

/** The number of strides is the strongest harmonic of the left foot's swing along Z. */
export function rhythmOf(probes: Probes, clip: Clip): Omit<Gait, "speed"> {
  const oneStride = { period: clip.duration, plant: 0 };
  if (clip.duration === 0) return oneStride;
  const [foot] = sampleFeet(probes, clip);
  const swing = foot.map(({ centre }) => centre[2]);
  if (rangeOf(swing) <= CONTACT * probes.height) return oneStride;

  const mostStrides = clamp(Math.ceil(clip.duration * MOST_STRIDES_PER_SECOND), 1, foot.length >> 2);
  const strengths = Array.from({ length: mostStrides }, (_, i) => harmonic(swing, i + 1).strength);
  const strides = strengths.indexOf(Math.max(...strengths)) + 1;
  const period = clip.duration / strides;
  const planted = foot.map(plantTest(foot, [0, 0, 1], probes.height)).map(Number);
  return { period, plant: harmonic(planted, strides).peak * period };
}

function sampleFeet({ soles, feet, skeleton }: Probes, clip: Clip): FootSample[][] {
  const count = clamp(Math.round(clip.duration * SAMPLES_PER_SECOND), 64, 2400);
  const step = clip.duration / count;
  const frames = Array.from({ length: count + 1 }, (_, i) => pointsAt(soles, skeleton, clip, i * step));
  const velocityOf = (from: Vec3, to: Vec3): Vec3 => {
    const move = subtract(to, from);
    return [move[0] / step, move[1] / step, move[2] / step];
  };

  return feet.map((sole) => {
    const middleOf = (points: Float32Array, axis: number) =>
      sole.reduce((sum, vertex) => sum + points[vertex * 3 + axis], 0) / sole.length;
    const centres = frames.map((points): Vec3 => [middleOf(points, 0), middleOf(points, 1), middleOf(points, 2)]);
    return frames.slice(1).map((after, i) => {
      const before = frames[i];
      const heightOf = (vertex: number) => (before[vertex * 3 + 1] + after[vertex * 3 + 1]) / 2;
      const lowest = sole.reduce((best, vertex) => (heightOf(vertex) < heightOf(best) ? vertex : best));
      return {
        centre: centres[i],
        centreVelocity: velocityOf(centres[i], centres[i + 1]),
        low: heightOf(lowest),
        lowVelocity: velocityOf(vec3At(before, lowest * 3), vec3At(after, lowest * 3)),
      };
    });
  });
}

/** The level axis along which the feet move most, pointing the way that they go while they are lifted. */
function headingOf(feet: FootSample[][]): Vec3 {
  const velocities = feet.flat().map(({ centreVelocity }) => centreVelocity);
  const moment = (a: number, b: number) => mean(velocities.map((velocity) => velocity[a] * velocity[b]));
  const angle = Math.atan2(2 * moment(0, 2), moment(2, 2) - moment(0, 0)) / 2;
  const axis: Vec3 = [Math.sin(angle), 0, Math.cos(angle)];
  return mean(feet.map((foot) => liftOf(foot, axis))) >= 0 ? axis : [-axis[0], 0, -axis[2]];
}

/** How much higher a foot is on its way forwards than on its way back. */
function liftOf(foot: FootSample[], forwards: Vec3): number {
  const speeds = foot.map(({ centreVelocity }) => dot(centreVelocity, forwards));
  const level = mean(foot.map(({ centre }) => centre[1]));
  return (2 * mean(foot.map(({ centre }, i) => (centre[1] - level) * speeds[i]))) / (mean(speeds.map(Math.abs)) || 1);
}

function steps(foot: FootSample[], forwards: Vec3, height: number): boolean {
  const speeds = foot.map(({ centreVelocity }) => Math.abs(dot(centreVelocity, forwards)));
  const slow = 0.2 * mean(speeds);
  return (
    rangeOf(foot.map(({ centre }) => dot(centre, forwards))) > LEAST_SWING * height &&
    liftOf(foot, forwards) > LEAST_LIFT * height &&
    speeds.filter((speed) => speed < slow).length < MOST_REST * speeds.length
  );
}

function plantTest(foot: FootSample[], forwards: Vec3, height: number): (sample: FootSample) => boolean {
  const movesBack = ({ lowVelocity }: FootSample) => dot(lowVelocity, forwards) < 0;
  const lows = foot.filter(movesBack).map(({ low }) => low);
  // A few samples may be lower still, where a toe digs in.
  const ground = lows.sort((a, b) => a - b)[Math.floor(lows.length / 5)];
  return (sample) => movesBack(sample) && sample.low <= ground + CONTACT * height;
}

/** One term of a Fourier series. `peak` is where it is greatest, as a part of its own cycle. */
function harmonic(values: number[], cycles: number): { strength: number; peak: number } {
  const angleAt = (i: number) => (2 * Math.PI * cycles * (i + 0.5)) / values.length;
  const cosine = mean(values.map((value, i) => value * Math.cos(angleAt(i))));
  const sine = mean(values.map((value, i) => value * Math.sin(angleAt(i))));
  return { strength: Math.hypot(cosine, sine), peak: (Math.atan2(sine, cosine) / (2 * Math.PI) + 1) % 1 };
}

function rangeOf(values: number[]): number {
  return Math.max(...values) - Math.min(...values);
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
