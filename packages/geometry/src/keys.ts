import { clamp } from "./vector.ts";

/** The two of some ascending keys that a frame lies between, and how far along. Outside them, the nearest holds. */
export function keysAround<Key extends { frame: number }>(keys: Key[], frame: number): [Key, Key, t: number] {
  const index = Math.max(
    0,
    keys.findLastIndex((key) => key.frame <= frame),
  );
  const from = keys[index];
  const to = keys[index + 1] ?? from;
  return [from, to, from === to ? 0 : clamp((frame - from.frame) / (to.frame - from.frame), 0, 1)];
}
