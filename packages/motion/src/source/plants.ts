import { addScaled, DEGREES, smoothstep } from "@crowdfarm/geometry";
import { vec3 } from "gl-matrix";
import { FORWARD, quantile } from "../maths.ts";
import type { Footing } from "../rig/sole.ts";

// Lengths are metres on a standard leg.

/** Seconds. */
export type Plant = [from: number, to: number];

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
/** A foot that turns further than this where it stands takes a small step to do so, of twice this many seconds. */
const MOST_TURN = 30 * DEGREES;
const TURN_SECONDS = 0.07;
const FOOT_LENGTH = 0.2;
/** A foot clears the ground by this much between plants, which captured feet often seem not to. */
export const CLEARANCE = 0.025;
const FADE_SECONDS = 0.25;

/** Finds when a foot stands, and holds it still and on the ground there. The footings are evenly spaced in time. */
export function plantFoot(
  footings: Footing[],
  { duration, speed, loops }: Timing,
): { steps: Footing[]; plants: Plant[] } {
  const last = footings.length - 1;
  const interval = duration / last || 1;
  // A loop is worked on between two copies of itself, so that a plant across its seam is one plant.
  const before = loops ? footings.slice(0, -1) : [];
  const travelled = <T extends Footing>(footing: T, keys: number): T => ({
    ...footing,
    place: addScaled(footing.place, FORWARD, speed * interval * keys),
  });
  const raw = unwound([...before, ...before, ...footings].map(travelled));
  const spans = findSpans(raw, interval).flatMap((span) => splitAtTurns(raw, span, Math.ceil(TURN_SECONDS / interval)));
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
function unwound(footings: Footing[]): Footing[] {
  let yaw = 0;
  return footings.map((footing) => {
    yaw = footing.yaw + 2 * Math.PI * Math.round((yaw - footing.yaw) / (2 * Math.PI));
    return { ...footing, yaw };
  });
}

/** The first and last key of each plant. */
function findSpans(raw: Footing[], interval: number): [number, number][] {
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

/** Leaves `margin` keys unplanted on either side of each turn. */
function splitAtTurns(raw: Footing[], [from, to]: [number, number], margin: number): [number, number][] {
  const spans: [number, number][] = [];
  let start = from;
  for (let key = from; key <= to; key++) {
    if (Math.abs(raw[key].yaw - raw[start].yaw) < MOST_TURN) continue;
    if (key - margin > start) spans.push([start, key - margin]);
    start = key + margin;
    key = start;
  }
  return to > start ? [...spans, [start, to]] : spans;
}

function hold(raw: Footing[], [from, to]: [number, number], steps: Footing[]): void {
  const held = raw.slice(from, to + 1);
  const usual = (value: (step: Footing) => number) => quantile(held.map(value), 0.5);
  const [x, z, yaw] = [usual(({ place }) => place[0]), usual(({ place }) => place[2]), usual((step) => step.yaw)];
  for (let key = from; key <= to; key++) {
    // A foot that is nearly flat is flat.
    const pitch = raw[key].pitch * smoothstep(2 * DEGREES, 9 * DEGREES, Math.abs(raw[key].pitch));
    steps[key] = { place: [x, 0, z], yaw, roll: 0, pitch };
  }
}

/** Between the key at which a foot lifts and that at which it lands, the corrections made there fade out. */
function swing(
  raw: Footing[],
  lifts: number | undefined,
  lands: number | undefined,
  fadeKeys: number,
  steps: Footing[],
): void {
  const ends = [lifts, lands].filter((key) => key !== undefined);
  const fade = Math.min(fadeKeys, (lands ?? Infinity) - (lifts ?? -Infinity));
  for (let key = (lifts ?? -1) + 1; key < (lands ?? raw.length); key++) {
    const step = { ...raw[key] };
    for (const end of ends) {
      const share = 1 - smoothstep(0, fade, Math.abs(key - end));
      step.place = addScaled(addScaled(step.place, steps[end].place, share), raw[end].place, -share);
      for (const angle of ["yaw", "roll", "pitch"] as const) {
        step[angle] += share * (steps[end][angle] - raw[end][angle]);
      }
    }
    const [x, y, z] = step.place;
    const away = ends.map((end) =>
      Math.hypot(x - steps[end].place[0], z - steps[end].place[2], FOOT_LENGTH * (step.yaw - steps[end].yaw)),
    );
    const clearance = ends.length > 0 ? Math.min(CLEARANCE, ...away) : 0;
    steps[key] = { ...step, place: [x, Math.max(y, clearance), z] };
  }
}
