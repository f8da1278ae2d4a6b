import { joinMeshes, pickVertices, vertexCount } from "./mesh.ts";
import type { Clip, Mesh, Model, Skeleton } from "./model.ts";
import { samplePose } from "./pose.ts";
import { skinningMatrices, skinPositions } from "./skin.ts";

/** Soles are the vertices that rest within this part of the height from the lowest one. */
const SOLE_HEIGHT = 0.04;
const MOST_PROBES = 160;

/** A few vertices that stand for a character while its motion is measured. */
export interface Probes {
  skeleton: Skeleton;
  /** Of the rest pose. */
  height: number;
  floor: number;
  /** From all over the body. */
  body: Mesh;
  soles: Mesh;
  /** The vertices of `soles` that belong to each foot, the leftmost (+X) foot first. */
  feet: number[][];
}

export function probesOf({ skeleton, lods }: Model): Probes {
  const whole = joinMeshes(lods[0]);
  const rest = skinPositions(whole, skinningMatrices(skeleton, skeleton.restPose));
  const vertices = Array.from({ length: vertexCount(whole) }, (_, vertex) => vertex);
  const heightOf = (vertex: number) => rest[vertex * 3 + 1];
  const floor = vertices.reduce((low, vertex) => Math.min(low, heightOf(vertex)), Infinity);
  const height = vertices.reduce((high, vertex) => Math.max(high, heightOf(vertex)), -Infinity) - floor;
  const soles = thinOut(vertices.filter((vertex) => heightOf(vertex) <= floor + SOLE_HEIGHT * height));

  // A foot is a chain of joints that carry soles, such as an ankle and its toes, and goes by the highest of them.
  const carriers = soles.map((vertex) => heaviestJoint(whole, vertex));
  const footOf = carriers.map((carrier) => {
    let foot = carrier;
    while (carriers.includes(skeleton.parents[foot])) foot = skeleton.parents[foot];
    return foot;
  });
  const feet = [...new Set(footOf)].map((foot) => [...footOf.keys()].filter((i) => footOf[i] === foot));
  const reachOf = (foot: number[]) => Math.max(...foot.map((i) => rest[soles[i] * 3]));

  return {
    skeleton,
    height,
    floor,
    body: pickVertices(whole, thinOut(vertices), new Uint32Array()),
    soles: pickVertices(whole, soles, new Uint32Array()),
    feet: feet.sort((a, b) => reachOf(b) - reachOf(a)),
  };
}

export function pointsAt(mesh: Mesh, skeleton: Skeleton, clip: Clip, time: number): Float32Array {
  const pose = new Float32Array(skeleton.restPose.length);
  samplePose(clip, time, pose);
  return skinPositions(mesh, skinningMatrices(skeleton, pose));
}

function thinOut(vertices: number[]): number[] {
  const count = Math.min(vertices.length, MOST_PROBES);
  return Array.from({ length: count }, (_, i) => vertices[Math.floor((i * vertices.length) / count)]);
}

export function heaviestJoint({ influences, joints, weights }: Mesh, vertex: number): number {
  const own = weights.subarray(vertex * influences, (vertex + 1) * influences);
  return joints[vertex * influences + own.indexOf(Math.max(...own))];
}
