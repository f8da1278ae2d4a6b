import { pointsAt, skinningMatrices, skinPositions } from "@crowdfarm/character";
import { addPointsToBounds, emptyBounds } from "@crowdfarm/geometry";
import type { CastMember } from "./solver.ts";

const POSES_A_CLIP = 12;
/** Metres, for a model that has no size. */
const LEAST_SIZE = 0.01;

/** The room that a character takes at a scale of 1, in metres. */
export interface Body {
  /** Along Z at rest, and how far its middle lies ahead of its origin. */
  length: number;
  middle: number;
  /** From its origin to its farther side and to its top, at rest. */
  halfWidth: number;
  height: number;
  /** From its origin to its farthest point as it plays its clips: in space, and seen from above. */
  radius: number;
  girth: number;
}

export function bodyOf({ model: { skeleton, lods }, clips }: CastMember): Body {
  const bounds = emptyBounds();
  addPointsToBounds([0, 0, 0], bounds);
  const atRest = skinningMatrices(skeleton, skeleton.restPose);
  let [radius, girth] = [LEAST_SIZE, LEAST_SIZE];
  const reachOut = (points: Float32Array) => {
    for (let i = 0; i < points.length; i += 3) {
      const square = points[i] ** 2 + points[i + 2] ** 2;
      girth = Math.max(girth, Math.sqrt(square));
      radius = Math.max(radius, Math.sqrt(square + points[i + 1] ** 2));
    }
  };
  for (const mesh of lods[0]) {
    const points = skinPositions(mesh, atRest);
    addPointsToBounds(points, bounds);
    if (clips.length === 0) reachOut(points);
    for (const { clip } of clips) {
      for (let i = 0; i < POSES_A_CLIP; i++)
        reachOut(pointsAt(mesh, skeleton, clip, (clip.duration * i) / POSES_A_CLIP));
    }
  }
  return {
    length: Math.max(LEAST_SIZE, bounds[5] - bounds[2]),
    middle: (bounds[5] + bounds[2]) / 2,
    halfWidth: Math.max(LEAST_SIZE, -bounds[0], bounds[3]),
    height: Math.max(LEAST_SIZE, bounds[4] - bounds[1]),
    radius,
    girth,
  };
}
