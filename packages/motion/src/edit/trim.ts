import { type Clip, samplePose } from "@crowdfarm/character";
import { clipOfPoses, poseOfKey } from "./poses.ts";

/** The part between two times in seconds, which are held within the clip. A gait keeps its beat. */
export function trimClip(clip: Clip, start: number, end: number): Clip {
  const to = Math.min(end, clip.duration);
  const from = Math.min(start, to);
  const sampled = (time: number) => {
    const pose = poseOfKey(clip, 0).slice();
    samplePose(clip, time, pose);
    return pose;
  };
  const inner = [...clip.times.keys()].filter((key) => clip.times[key] > from && clip.times[key] < to);
  const last = to > from ? [to] : [];
  const trimmed = clipOfPoses(
    clip.name,
    [from, ...inner.map((key) => clip.times[key]), ...last].map((time) => time - from),
    [sampled(from), ...inner.map((key) => poseOfKey(clip, key)), ...last.map(sampled)],
  );
  if (!clip.gait || to === from) return trimmed;
  const { speed, period, plant } = clip.gait;
  const strides = Math.max(1, Math.round(trimmed.duration / period));
  return {
    ...trimmed,
    gait: { speed, period: trimmed.duration / strides, plant: (((plant - from) % period) + period) % period },
  };
}
