// Where the keys of a camera's or a set piece's file fall on the shot's frames.
import type { Placement } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
import { frameNumberOf, SEQUENCE_FPS } from "@crowdfarm/importers/numbering";
import { playingClips, type SetPieceSpec } from "@crowdfarm/spec";
import type { ShotPlan } from "../shot-plan.ts";

export function cameraStart(plan: ShotPlan): number | undefined {
  const { camera, fps } = plan.shot;
  if (camera.asset === undefined || camera.startFrame !== undefined) return camera.startFrame;
  const file = plan.summary(camera.asset);
  if (file.kind === "chan") return defaultStart(plan, ...file.frames);
  const { keyed = [0, 0] } =
    plan.summary(camera.asset, "model").cameras.find(({ name }) => name === (camera.name ?? name)) ?? {};
  return defaultStart(plan, keyed[0] * fps, keyed[1] * fps);
}

export function placementOf(plan: ShotPlan, piece: SetPieceSpec): Placement {
  const keys = (piece.keys ?? [{ frame: 0 }]).map((key) => {
    const { frame, position, rotation, scale } = { ...piece, ...key };
    return {
      frame,
      position,
      rotation,
      scale: typeof scale === "number" ? ([scale, scale, scale] satisfies Vec3) : scale,
    };
  });
  const played = playedKeys(plan, piece);
  if (!played) return { keys };
  const startFrame = piece.startFrame ?? defaultStart(plan, played.first, played.last);
  return { keys, clock: { startFrame, fps: played.fps / piece.speed, loop: piece.loop || undefined } };
}

/** The frames of the first and last key that a piece plays, as its file has them. */
export function playedKeys(plan: ShotPlan, piece: SetPieceSpec) {
  const file = piece.asset === undefined ? undefined : plan.summary(piece.asset, "model");
  const clips = playingClips(file, piece.animation);
  if (!file || clips.length === 0) return undefined;
  // An OBJ sequence has a file for each frame, whatever the shot's rate, and its numbers are its keys.
  const [fps, origin] = file.format === "obj" ? [SEQUENCE_FPS, frameNumberOf(file.file)] : [plan.shot.fps, 0];
  const first = origin + Math.min(...clips.map(({ start }) => start * fps));
  const last = origin + Math.max(...clips.map(({ start, duration }) => (start + duration) * fps));
  return { first, last, fps };
}

/** Keys that already lie on the shot's frames stay there. Any others start on its first frame. */
function defaultStart({ shot: { frames } }: ShotPlan, firstKey: number, lastKey: number): number {
  // Files keep seconds in single precision, which puts a key slightly off its frame.
  const [first, last] = [firstKey, lastKey].map((frame) => Math.round(frame * 100) / 100);
  return first <= frames[frames.length - 1] && last >= frames[0] ? first : frames[0];
}

/** A placement for a layer whose frames are the shot's plus `offset`. */
export function offsetPlacement({ keys, clock }: Placement, offset: number): Placement {
  return {
    keys: keys.length > 1 ? keys.map((key) => ({ ...key, frame: key.frame + offset })) : keys,
    ...(clock && { clock: { ...clock, startFrame: clock.startFrame + offset } }),
  };
}
