import { addScaled, clamp, dot, lerpVec3, subtract, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Curve } from "../solver.ts";
import type { Current } from "./fluid.ts";
import { withRoom } from "./lattice.ts";

/** The level direction in which a place is drawn, as x and z. It is shorter than 1 close to the goal. */
export type Course = (place: Vec3) => [x: number, z: number];

/** Seconds. A flood makes for the place on its curve that lies this far ahead. */
const LOOK_AHEAD = 2.5;
/** Surges are this many cells long, and come this many radians a second. */
const SURGE_LENGTH = 11;
const SURGE_RATE = 2;

/** Along the nearest curve; then, or without any, to the goal. `size` is a cell's. */
export function courseOf(curves: Curve[], goal: Vec3 | undefined, speed: number, size: number): Course | undefined {
  if (curves.length === 0 && !goal) return undefined;
  const lines = curves.map(({ points, closed }) => {
    const corners = closed ? [...points, points[0]] : points;
    const legs = corners.slice(1).map((to, i) => {
      const span = subtract(to, corners[i]);
      return { from: corners[i], to, span, length: Math.hypot(...span) };
    });
    return { closed, legs: legs.filter(({ length }) => length > 0) };
  });

  function aimFrom(place: Vec3): Vec3 {
    let nearest = { line: lines[0], leg: 0, along: 0, distance: Number.POSITIVE_INFINITY };
    for (const line of lines) {
      line.legs.forEach(({ from, span, length }, leg) => {
        const offset = subtract(place, from);
        const along = clamp(dot(offset, span) / length, 0, length);
        const distance = Math.hypot(...addScaled(offset, span, -along / length));
        if (distance < nearest.distance) nearest = { line, leg, along, distance };
      });
    }
    const { legs, closed } = nearest.line;
    const whole = legs.reduce((sum, { length }) => sum + length, 0);
    let { leg, along } = nearest;
    along += Math.min(Math.max(LOOK_AHEAD * speed, 4 * size), closed ? whole / 6 : whole);
    for (; along > legs[leg].length && (closed || leg < legs.length - 1); leg = (leg + 1) % legs.length)
      along -= legs[leg].length;
    const { from, to, span, length } = legs[leg];
    if (along <= length) return lerpVec3(from, to, along / length);
    const beyond = Math.max(0, dot(subtract(place, to), span) / length);
    return beyond > 0 && goal ? goal : lerpVec3(from, to, (along + beyond) / length);
  }

  return (place) => {
    const [x, , z] = subtract(lines.length > 0 ? aimFrom(place) : (goal as Vec3), place);
    const distance = Math.max(Math.hypot(x, z), 2 * size);
    return [x / distance, z / distance];
  };
}

/** One simulation's: the course at a speed that surges and veers, in waves of its own. `seconds` tells the time. */
export function currentOf(
  course: Course,
  { speed, surge }: { speed: number; surge: number },
  random: (draw: number) => number,
  seconds: () => number,
): Current {
  /** By cell: the course, then the sine and cosine of the phase of each of two waves. */
  let known = new Float64Array(0);
  let wanted = new Float64Array(0);
  let count = 0;
  const phaseOf = (wave: number, x: number, z: number) => {
    const angle = 2 * Math.PI * random(4 * wave);
    const along = x * Math.cos(angle) + z * Math.sin(angle);
    const across = z * Math.cos(angle) - x * Math.sin(angle);
    return along + 1.5 * Math.sin(0.7 * across + 7 * random(4 * wave + 1)) + 7 * random(4 * wave + 2);
  };
  return ({ count: cells, middles, size }) => {
    known = withRoom(known, 6 * cells);
    wanted = withRoom(wanted, 2 * cells);
    for (const radians = (2 * Math.PI) / (SURGE_LENGTH * size); count < cells; count++) {
      const place = vec3At(middles, 3 * count);
      const phases = [0, 1].map((wave) => phaseOf(wave, radians * place[0], radians * place[2]));
      known.set([...course(place), ...phases.flatMap((phase) => [Math.sin(phase), Math.cos(phase)])], 6 * count);
    }
    const sine = surge * Math.sin(SURGE_RATE * seconds());
    const cosine = surge * Math.cos(SURGE_RATE * seconds());
    for (let cell = 0, at = 0; cell < cells; cell++, at += 6) {
      const ahead = speed * (1 + known[at + 2] * cosine + known[at + 3] * sine);
      const aside = speed * (known[at + 4] * cosine + known[at + 5] * sine);
      wanted[2 * cell] = ahead * known[at] + aside * known[at + 1];
      wanted[2 * cell + 1] = ahead * known[at + 1] - aside * known[at];
    }
    return wanted;
  };
}
