import { srgbToLinear, type Vec3, vec3At } from "@crowdfarm/geometry";
import { withLods } from "../lods.ts";
import { combineByMaterial } from "../mesh.ts";
import { type Mesh, type Model, makeMaterial } from "../model.ts";
import { withNormals } from "../normals.ts";
import { firstEqual } from "../weld.ts";
import { bodyShapes } from "./body.ts";
import { humanClips } from "./clips.ts";
import { headShapes } from "./head.ts";
import type { Shape, Surface } from "./loft.ts";
import { AVERAGE_ADULT } from "./proportions.ts";
import { bonesOf, skeletonOf } from "./skeleton.ts";

/** Colours are sRGB. The shirt is near white, so that a tint is its colour. */
const SURFACES: { name: Surface; color: number; roughness: number }[] = [
  { name: "skin", color: 0xd39c78, roughness: 0.6 },
  { name: "hair", color: 0x3b2a20, roughness: 0.7 },
  { name: "shirt", color: 0xf5f5f5, roughness: 0.9 },
  { name: "trousers", color: 0x3d4c68, roughness: 0.9 },
  { name: "shoes", color: 0x4a3a32, roughness: 0.6 },
  { name: "white", color: 0xe8e4dc, roughness: 0.6 },
];

const SHIRT_COLORS = [
  0xc8453c, 0xe58a3a, 0xe9c450, 0x7fa650, 0x2f7d5d, 0x3aa6a6, 0x7db4e0, 0x3565b0, 0x7a5aa6, 0xe59aa8, 0xf0ece2,
  0x55585e,
];

/** Hems and soles keep their edges, and all else is smooth. */
const CREASE_DEGREES = 70;

/** A person 1.75 m tall, with the looping clips `idle`, `walk`, `run` and `cheer`. */
export function buildHuman(): Model {
  const body = AVERAGE_ADULT;
  const skeleton = skeletonOf(bonesOf(body));
  const shapes = [...bodyShapes(body), ...headShapes(body)];
  return withLods({
    skeleton,
    clips: humanClips(body, skeleton),
    lods: [combineByMaterial(shapes.map((shape) => meshOf(shape, skeleton.joints)))],
    materials: SURFACES.map(({ name, color, roughness }) =>
      makeMaterial(name, { color: linearRgb(color), roughness, tinted: name === "shirt" }),
    ),
    textures: [],
    palette: SHIRT_COLORS.map(linearRgb),
  });
}

function linearRgb(hex: number): Vec3 {
  return vec3At(
    [16, 8, 0].map((shift) => srgbToLinear(((hex >> shift) & 0xff) / 0xff)),
    0,
  );
}

function meshOf({ surface, rings, weightsAt }: Shape, jointNames: string[]): Mesh {
  const points = rings.flat();
  // To a micrometre, so that the points of a closed end are one.
  const positions = Float32Array.from(points.flat(), (value) => Math.round(value * 1e6) / 1e6);
  const first = firstEqual(points.length, [positions]);
  const segments = rings[0].length;
  const triangles = points.slice(segments).flatMap((_, a) => {
    const b = a - (a % segments) + ((a + 1) % segments);
    return [
      [a, b, b + segments],
      [a, b + segments, a + segments],
    ].map((corners) => corners.map((corner) => first[corner]));
  });

  const pulls = points.map(weightsAt);
  const influences = Math.max(...pulls.map((weights) => weights.length));
  const slots = pulls.flatMap((weights) => Array.from({ length: influences }, (_, slot) => weights.at(slot)));
  const mesh = {
    material: SURFACES.findIndex(({ name }) => name === surface),
    positions,
    indices: Uint32Array.from(triangles.filter((corners) => new Set(corners).size === 3).flat()),
    influences,
    joints: Uint16Array.from(slots, (slot) => (slot ? jointNames.indexOf(slot[0]) : 0)),
    weights: Float32Array.from(slots, (slot) => slot?.[1] ?? 0),
  };
  return withNormals(mesh, CREASE_DEGREES);
}
