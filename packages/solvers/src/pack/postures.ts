import { pointsAt, skinningMatrices, skinPositions } from "@crowdfarm/character";
import { addPointsToBounds, emptyBounds, type Vec3 } from "@crowdfarm/geometry";
import type { CastClip, CastMember } from "../solver.ts";

const POSES = 6;
/** A body is upright when it is this many times as tall as it is long. */
const UPRIGHT = 1.25;

/** How a character holds itself in a clip, at a scale of 1. */
export interface Posture {
  /** Where its sphere is. */
  middle: Vec3;
  isUpright: boolean;
  /** Metres a second that the clip travels. */
  speed: number;
}

/** Without a clip, in the rest pose. */
export function postureOf({ model: { skeleton, lods } }: CastMember, cast: CastClip | undefined): Posture {
  const bounds = emptyBounds();
  for (const mesh of lods[lods.length - 1]) {
    if (!cast) addPointsToBounds(skinPositions(mesh, skinningMatrices(skeleton, skeleton.restPose)), bounds);
    for (let pose = 0; cast && pose < POSES; pose++)
      addPointsToBounds(pointsAt(mesh, skeleton, cast.clip, (cast.clip.duration * pose) / POSES), bounds);
  }
  return {
    middle: [0, 1, 2].map((axis) => (bounds[axis] + bounds[3 + axis]) / 2) as Vec3,
    isUpright: bounds[4] - bounds[1] > UPRIGHT * (bounds[5] - bounds[2]),
    speed: cast?.gait?.speed ?? 0,
  };
}
