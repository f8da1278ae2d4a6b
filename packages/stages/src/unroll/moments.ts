import type { Camera } from "@crowdfarm/geometry";
import { NO_LEADER } from "@crowdfarm/optimize";

export interface Moment {
  /** Of the frame in its chunk. */
  index: number;
  frame: number;
  offset: number;
}

/**
 * The moments to sample so that every exposure is right. USD interpolates from frame to frame, which serves where the
 * next frame follows on and `continues` the motion. Anywhere else, the shutter's end needs a sample of its own.
 */
export function momentsOf(
  frames: number[],
  [open, close]: Camera["shutter"],
  continues = (_index: number, _other: number) => true,
): Moment[] {
  const moments: Moment[] = [];
  frames.forEach((frame, index) => {
    const isJoined = (step: number) => frames[index + step] === frame + step && continues(index, index + step);
    if (open !== 0 && !isJoined(-1)) moments.push({ index, frame, offset: open });
    moments.push({ index, frame, offset: 0 });
    if (close !== 0 && !isJoined(1)) moments.push({ index, frame, offset: close });
  });
  return moments;
}

/**
 * Those of a slot, which has one of `leaders` on each frame. `leading` has each frame's leaders in any slot. Where a leader
 * comes from or goes to another slot, and this one is idle then, its pose on that frame serves for the shutter's end. The
 * other slot has that pose too, so the file stores it once.
 */
export function slotMoments(
  frames: number[],
  shutter: Camera["shutter"],
  leaders: number[],
  leading: Set<number>[],
): Moment[] {
  const taken = new Set<number>();
  return momentsOf(frames, shutter, (a, b) => leaders[a] === leaders[b])
    .filter(({ index }) => leaders[index] !== NO_LEADER)
    .map((moment) => {
      const { index, frame, offset } = moment;
      const beside = index + Math.sign(offset);
      const isIdle =
        leaders[beside] === NO_LEADER && frames[beside] === frame + Math.sign(offset) && !taken.has(beside);
      if (!isIdle || !leading[beside].has(leaders[index])) return moment;
      taken.add(beside);
      return { index, frame: frames[beside], offset: 0 };
    });
}
