import { addScaled, DEGREES, lerp, smoothstep } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { FORWARD, quantile } from "../maths.ts";
import type { Footing } from "../rig/sole.ts";

// Lengths are metres on a standard leg.

/** Seconds. */
export type Plant = [from: number, to: number];

export interface Step extends Footing {
  /** The yaw, but constant through a plant even if the foot pivots. */
  heading: number;
}

interface Timing {
  duration: number;
  /** Of the ground under a clip that plays in place. */
  speed: number;
  loops: boolean;
}

/** A foot that is this low and this slow for this long is planted. The floors of captures are a few centimetres off. */
const MOST_HEIGHT = 0.07;
const MOST_SPEED = 0.35;
const LEAST_SECONDS = 0.06;
const MOST_ROLL = 40 * DEGREES;
/** A plant reaches on for as long as the foot stays this near, and joins another that is this near. */
const SETTLE = 0.025;
const SAME_SPOT = 0.05;
/** A planted foot that turns further than this is pivoting on its ball, with its heel at least this far up. */
const PIVOT = 25 * DEGREES;
const PIVOT_PITCH = 7 * DEGREES;
/** A foot clears the ground by this much between plants, which captured feet often seem not to. */
const CLEARANCE = 0.025;
const FADE_SECONDS = 0.25;

/** Finds when a foot stands, and holds it still and on the ground there. The footings are evenly spaced in time. */
export function plantFoot(footings: Footing[], { duration, speed, loops }: Timing): { steps: Step[]; plants: Plant[] } {
  const last = footings.length - 1;
  const interval = duration / last || 1;
  // A loop is worked on between two copies of itself, so that a plant across its seam is one plant.
  const before = loops ? footings.slice(0, -1) : [];
  const travelled = <T extends Footing>(footing: T, keys: number): T => ({
    ...footing,
    place: addScaled(footing.place, FORWARD, speed * interval * keys),
  });
  const raw = unwound([...before, ...before, ...footings].map(travelled));
  const spans = findSpans(raw, interval);
  const steps = [...raw];
  for (const span of spans) hold(raw, span, steps);
  for (let i = 0; i <= spans.length; i++) swing(raw, spans[i - 1]?.[1], spans[i]?.[0], FADE_SECONDS / interval, steps);

  const first = before.length;
  const kept = footings.map((_, key) => first + (loops && key === last ? 0 : key));
  return {
    steps: kept.map((key) => travelled(steps[key], -key)),
    plants: spans
      .filter(([from, to]) => to >= first && from <= first + last)
      .map(([from, to]) => [Math.max(0, from - first) * interval, Math.min(last, to - first) * interval]),
  };
}

/** Without jumps of a whole turn in the yaw. */
function unwound(footings: Footing[]): Step[] {
  let yaw = 0;
  return footings.map((footing) => {
    yaw = footing.yaw + 2 * Math.PI * Math.round((yaw - footing.yaw) / (2 * Math.PI));
    return { ...footing, yaw, heading: yaw };
  });
}

/** The first and last key of each plant. */
function findSpans(raw: Step[], interval: number): [number, number][] {
  const apart = (a: number, b: number) => (raw[a] && raw[b] ? vec3.distance(raw[a].place, raw[b].place) : Infinity);
  const isLow = (key: number) => raw[key].place[1] < MOST_HEIGHT && Math.abs(raw[key].roll) < MOST_ROLL;
  const least = Math.ceil(LEAST_SECONDS / interval);
  const isStill = (key: number) => apart(key, key + least) < MOST_SPEED * least * interval && isLow(key);

  const spans: [number, number][] = [];
  for (let key = 0; key < raw.length; key++) {
    if (!isStill(key)) continue;
    const start = key;
    while (isStill(key + 1)) key++;
    key += least;
    const [previous, end] = [spans.at(-1), key];
    let from = start;
    while (from - 1 > (previous?.[1] ?? -1) && apart(from - 1, start) < SETTLE) from--;
    while (apart(key + 1, end) < SETTLE && !isStill(key + 1)) key++;
    const stayed =
      previous && raw.slice(previous[1], from + 1).every((_, i) => apart(previous[1] + i, from) < SAME_SPOT);
    if (stayed) previous[1] = key;
    else spans.push([from, key]);
  }
  return spans;
}

function hold(raw: Step[], [from, to]: [number, number], steps: Step[]): void {
  const held = raw.slice(from, to + 1);
  const usual = (value: (step: Step) => number) => quantile(held.map(value), 0.5);
  const [x, z, heading] = [usual(({ place }) => place[0]), usual(({ place }) => place[2]), usual(({ yaw }) => yaw)];
  for (let key = from; key <= to; key++) {
    const turned = raw[key].yaw - heading;
    const pivoted = Math.sign(turned) * Math.max(0, Math.abs(turned) - PIVOT);
    const heelUp = smoothstep(0.7 * PIVOT, PIVOT, Math.abs(turned));
    // A foot that is nearly flat is flat.
    const pitch = raw[key].pitch * smoothstep(2 * DEGREES, 9 * DEGREES, Math.abs(raw[key].pitch));
    const raised = lerp(pitch, Math.max(pitch, PIVOT_PITCH), heelUp);
    steps[key] = { place: [x, 0, z], yaw: heading + pivoted, heading, roll: 0, pitch: raised };
  }
}

/** Between the key at which a foot lifts and that at which it lands, the corrections made there fade out. */
function swing(
  raw: Step[],
  lifts: number | undefined,
  lands: number | undefined,
  fadeKeys: number,
  steps: Step[],
): void {
  const ends = [lifts, lands].filter((key) => key !== undefined);
  const fade = Math.min(fadeKeys, (lands ?? Infinity) - (lifts ?? -Infinity));
  for (let key = (lifts ?? -1) + 1; key < (lands ?? raw.length); key++) {
    const step = { ...raw[key] };
    for (const end of ends) {
      const share = 1 - smoothstep(0, fade, Math.abs(key - end));
      step.place = addScaled(addScaled(step.place, steps[end].place, share), raw[end].place, -share);
      for (const angle of ["yaw", "heading", "roll", "pitch"] as const) {
        step[angle] += share * (steps[end][angle] - raw[end][angle]);
      }
    }
    const [x, y, z] = step.place;
    const away = ends.map((end) => Math.hypot(x - steps[end].place[0], z - steps[end].place[2]));
    const clearance = ends.length > 0 ? Math.min(CLEARANCE, ...away) : 0;
    steps[key] = { ...step, place: [x, Math.max(y, clearance), z] };
  }
}
