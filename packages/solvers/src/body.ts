import { pointsAt, skinningMatrices, skinPositions } from "@crowdfarm/character";
import { addPointsToBounds } from "@crowdfarm/geometry";
import type { CastMember } from "./solver.ts";

const POSES_A_CLIP = 12;
/** Metres, for a model that has no size. */
const LEAST_SIZE = 0.01;

/** The box round a character and its origin, at a scale of 1, as it plays its clips. In metres. */
export interface Body {
  /** Along Z, and how far its middle lies ahead of the origin. */
  length: number;
  middle: number;
  /** From the origin to its farther side. */
  halfWidth: number;
  height: number;
  /** From the origin to its farthest corner: in space, and seen from above. */
  radius: number;
  girth: number;
}

export function bodyOf({ model: { skeleton, lods }, clips }: CastMember): Body {
  const bounds = new Float64Array(6);
  for (const mesh of lods[0]) {
    if (clips.length === 0)
      addPointsToBounds(skinPositions(mesh, skinningMatrices(skeleton, skeleton.restPose)), bounds);
    for (const { clip } of clips) {
      for (let pose = 0; pose < POSES_A_CLIP; pose++) {
        addPointsToBounds(pointsAt(mesh, skeleton, clip, (clip.duration * pose) / POSES_A_CLIP), bounds);
      }
    }
  }
  const [x, y, z] = [0, 1, 2].map((axis) => Math.max(LEAST_SIZE, -bounds[axis], bounds[3 + axis]));
  return {
    length: Math.max(LEAST_SIZE, bounds[5] - bounds[2]),
    middle: (bounds[5] + bounds[2]) / 2,
    halfWidth: x,
    height: Math.max(LEAST_SIZE, bounds[4] - bounds[1]),
    radius: Math.hypot(x, y, z),
    girth: Math.hypot(x, z),
  };
}
