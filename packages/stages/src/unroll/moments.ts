import type { Camera } from "@crowdfarm/geometry";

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
