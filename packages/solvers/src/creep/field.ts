import { InputError, quote } from "@crowdfarm/common";
import {
  addScaled,
  flattened,
  lerpVec3,
  magnitude,
  normalize,
  scaled,
  smoothstep,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";
import { lengthOf } from "../path.ts";
import type { Curve } from "../solver.ts";
import { store, tangentTo, transported } from "../turning.ts";
import type { Graph, Way } from "./graph.ts";
import { ratesOf } from "./slide.ts";
import type { Spot, Surface } from "./surface.ts";

const SMOOTHING_PASSES = 8;
const MOST_SAMPLES = 20_000;
/** The pull is at its strongest from this many steps off a curve. */
const FULL_PULL = 3;
/** A curve's say starts to fade at this share of its reach. */
const FADE = 0.7;

export interface Flow {
  curves: Curve[];
  /** Metres between the places at which a curve is tied. */
  step: number;
  reach: number;
  pull: number;
}

/** Which way to go on each part of a surface. It is kept in the faces' own coordinates, so it bends as they do. */
export class Field {
  readonly #surface: Surface;
  /** What a unit step adds to u and v, at each corner. */
  readonly #rates: Float32Array;
  /** By fan, from 0 to 1: it falls beyond the curves' reach, and where they disagree. */
  readonly #strengths: Float32Array;

  constructor(surface: Surface, graph: Graph, flow: Flow) {
    const directions = smoothed(graph, spread(surface, graph, flow));
    this.#surface = surface;
    this.#strengths = Float32Array.from(graph.neighbours, (_, fan) => magnitude(vec3At(directions, 3 * fan)));
    this.#rates = new Float32Array(2 * surface.fans.length);
    surface.fans.forEach((fan, corner) => {
      const face = Math.floor(corner / 3);
      if (!surface.hasArea(face)) return;
      const flat = vec3At(surface.faceNormals, 3 * face);
      const direction = transported(vec3At(directions, 3 * fan), graph.normalOf(fan), flat);
      this.#rates.set(ratesOf(surface, face, direction), 2 * corner);
    });
  }

  /** Across `normal`, and as long as the field is strong. */
  at({ face, u, v }: Spot, normal: Vec3): Vec3 {
    const surface = this.#surface;
    let du = 0;
    let dv = 0;
    let strength = 0;
    for (let i = 0, corner = 3 * face; i < 3; i++, corner++) {
      const weight = i === 0 ? 1 - u - v : i === 1 ? u : v;
      du += weight * this.#rates[2 * corner];
      dv += weight * this.#rates[2 * corner + 1];
      strength += weight * this.#strengths[surface.fans[corner]];
    }
    const inFace = addScaled(scaled(surface.edgeAt(3 * face), du), surface.edgeAt(3 * face + 2), -dv);
    return scaled(normalize(transported(inFace, vec3At(surface.faceNormals, 3 * face), normal)), strength);
  }
}

/** Places along a curve, each with the curve's direction there. */
function samplesOf(curve: Curve, step: number): { point: Vec3; direction: Vec3 }[] {
  const { points, closed, name = "" } = curve;
  const length = lengthOf(curve);
  if (length === 0) throw new InputError(`the curve ${quote(name)} has no length, so it points nowhere. Move a point`);
  return (closed ? points : points.slice(0, -1)).flatMap((from, i) => {
    const to = points[(i + 1) % points.length];
    const count = Math.ceil(magnitude(subtract(to, from)) / Math.max(step, length / MOST_SAMPLES));
    const direction = normalize(subtract(to, from));
    return Array.from({ length: count }, (_, k) => ({ point: lerpVec3(from, to, (k + 0.5) / count), direction }));
  });
}

/**
 * Gives each fan the direction of the curve that is nearest over the surface, carried to it from edge to edge. The way
 * back to the curve is carried with it, as in Schmidt et al.'s discrete exponential map (2006).
 */
function spread(surface: Surface, graph: Graph, { curves, step, reach, pull }: Flow): Float64Array {
  const samples = curves.flatMap((curve) => samplesOf(curve, step));
  const nearest = surface.finder();
  const spots = samples.map(({ point }) => nearest(point));
  const ways = graph.waysFrom(spots, reach);
  const directions = new Float64Array(surface.fanNormals.length);
  const carried = new Map<number, { point: Vec3; normal: Vec3; along: Vec3; back: Vec3 }>();
  const startOf = ({ source }: Way) => {
    const normal = surface.normalOf(spots[source]);
    const along = normalize(flattened(samples[source].direction, normal));
    return { point: surface.placeOf(spots[source]), normal, along, back: [0, 0, 0] as Vec3 };
  };
  for (const [fan, way] of [...ways].sort(([, a], [, b]) => a.metres - b.metres)) {
    const from = carried.get(way.before ?? -1) ?? startOf(way);
    const point = graph.pointOf(fan);
    const normal = magnitude(graph.normalOf(fan)) > 0 ? graph.normalOf(fan) : from.normal;
    const edge = subtract(from.point, point);
    const along = transported(from.along, from.normal, normal);
    const back = addScaled(transported(from.back, from.normal, normal), tangentTo(normal, edge), magnitude(edge));
    carried.set(fan, { point, normal, along, back });

    const aside = flattened(back, along);
    const direction = normalize(addScaled(along, aside, pull / Math.max(magnitude(aside), FULL_PULL * step)));
    const say = Number.isFinite(reach) ? 1 - smoothstep(FADE * reach, reach, way.metres) : 1;
    store(scaled(direction, say), directions, fan);
  }
  return directions;
}

/** Blurs the seams at which one curve's say ends and another's begins. */
function smoothed(graph: Graph, directions: Float64Array): Float64Array {
  let from = directions;
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    const to = new Float64Array(from.length);
    graph.neighbours.forEach((others, fan) => {
      const normal = graph.normalOf(fan);
      let sum = vec3At(from, 3 * fan);
      for (const other of others)
        sum = addScaled(sum, transported(vec3At(from, 3 * other), graph.normalOf(other), normal), 1);
      store(scaled(sum, 1 / (others.length + 1)), to, fan);
    });
    from = to;
  }
  return from;
}
