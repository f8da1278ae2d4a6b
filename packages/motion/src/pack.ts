import type { Clip, Skeleton } from "@crowdfarm/character";
import { normalizeQuat, ROTATION, TRANSFORM } from "@crowdfarm/geometry";

/** A clip as it is stored in a library: only the floats that leave the rest pose, in 16 bits each. */
export interface PackedClip extends Omit<Clip, "poses"> {
  /** Where in a pose each stored float goes, and the least and greatest value that it takes. */
  channels: Uint32Array;
  lows: Float32Array;
  highs: Float32Array;
  /** Key by key, one for each channel whose low and high differ. */
  levels: Uint16Array;
}

const LEVELS = 65_535;
/** A float that changes by less than this does not change. */
const NOISE = 1e-6;

export function packClip({ restPose }: Skeleton, { poses, ...clip }: Clip): PackedClip {
  const size = restPose.length;
  const ranges = Array.from(restPose, (_, channel) => {
    let low = Infinity;
    let high = -Infinity;
    for (let at = channel; at < poses.length; at += size) {
      low = Math.min(low, poses[at]);
      high = Math.max(high, poses[at]);
    }
    return { channel, low, high: high - low > NOISE ? high : low };
  }).filter(({ channel, low, high }) => high > low || Math.abs(low - restPose[channel]) > NOISE);

  const moving = ranges.filter(({ low, high }) => high > low);
  const levels = new Uint16Array(moving.length * clip.times.length);
  moving.forEach(({ channel, low, high }, column) => {
    for (let key = 0; key < clip.times.length; key++) {
      levels[key * moving.length + column] = Math.round(((poses[key * size + channel] - low) / (high - low)) * LEVELS);
    }
  });
  return {
    ...clip,
    channels: Uint32Array.from(ranges, ({ channel }) => channel),
    lows: Float32Array.from(ranges, ({ low }) => low),
    highs: Float32Array.from(ranges, ({ high }) => high),
    levels,
  };
}

export function unpackClip({ restPose }: Skeleton, { channels, lows, highs, levels, ...clip }: PackedClip): Clip {
  const poses = new Float32Array(clip.times.length * restPose.length);
  for (let at = 0, level = 0; at < poses.length; at += restPose.length) {
    poses.set(restPose, at);
    for (let i = 0; i < channels.length; i++) {
      poses[at + channels[i]] =
        highs[i] > lows[i] ? lows[i] + ((highs[i] - lows[i]) * levels[level++]) / LEVELS : lows[i];
    }
  }
  for (let at = ROTATION; at < poses.length; at += TRANSFORM) normalizeQuat(poses, at);
  return { ...clip, poses };
}

/** A clip with nothing lost: its first pose, and key by key the floats that ever leave it. */
export interface SparseClip extends Omit<Clip, "poses"> {
  first: Float32Array;
  /** Where in a pose each of a key's `values` goes. */
  moving: Uint32Array;
  values: Float32Array;
}

export function sparseClip({ poses, ...clip }: Clip): SparseClip {
  const size = poses.length / clip.times.length;
  const channels: number[] = [];
  for (let channel = 0; channel < size; channel++) {
    let at = channel + size;
    while (at < poses.length && Object.is(poses[at], poses[channel])) at += size;
    if (at < poses.length) channels.push(channel);
  }
  const values = new Float32Array(channels.length * clip.times.length);
  for (let at = 0, value = 0; at < poses.length; at += size) {
    for (let i = 0; i < channels.length; i++) values[value++] = poses[at + channels[i]];
  }
  return { ...clip, first: poses.slice(0, size), moving: new Uint32Array(channels), values };
}

export function denseClip({ first, moving, values, ...clip }: SparseClip): Clip {
  const poses = new Float32Array(clip.times.length * first.length);
  for (let at = 0, value = 0; at < poses.length; at += first.length) {
    poses.set(first, at);
    for (let i = 0; i < moving.length; i++) poses[at + moving[i]] = values[value++];
  }
  return { ...clip, poses };
}
