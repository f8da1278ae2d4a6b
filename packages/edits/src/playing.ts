// What an agent plays once its clip, its character or its size has been changed.
import { loopTime, type Model, timeStep } from "@crowdfarm/character";
import { quote, type Warn } from "@crowdfarm/common";
import type { CrowdFrame } from "@crowdfarm/crowd";
import { type CastClip, gaitsOf, LOCOMOTION_STACK_DEPTH, Locomotion, sideOfTurn } from "@crowdfarm/solvers";

/** A character that an edited agent may have. */
export interface Role {
  name: string;
  model: Model;
  /** What it plays in this layer, by the layer's names for them. */
  clips: ReadonlyMap<string, CastClip>;
  /** Those that clip edits and the layer's motion tree name, where it has them. */
  named: ReadonlyMap<string, CastClip>;
}

export interface Part {
  row: number;
  stackDepth: number;
  was: Role;
  role: Role;
  clip?: CastClip;
  /** Its size, and how many times larger that is than it was. */
  scale: number;
  growth: number;
  /** Whether it goes anywhere in the shot. */
  travels: boolean;
  /** From 0 to 1. */
  phase: number;
  fps: number;
}

/** Rewrites the agent's stack, on each frame in turn. `time` is the simulated one, and `metres` how far it has just gone. */
export type Player = (frame: CrowdFrame, time: number, metres: number) => void;

export function playerOf(part: Part, warn: Warn): Player | undefined {
  const { was, role, clip, travels, growth } = part;
  if (clip || role !== was) {
    const clips = clip ? [clip] : [...role.clips.values()].filter((own) => sideOfTurn(own) < 0);
    if (travels && gaitsOf(clips).length > 0) return clip ? walking(part, clips) : recastWalker(part, clips, warn);
    if (travels) warn(`${clip ? `the clip ${quote(clip.clip.name)}` : quote(role.name)} does not travel, so it slides`);
    return clip ? looping(part, clip) : recast(part, warn);
  }
  return travels && growth !== 1 ? withStrides(part) : undefined;
}

function entriesOf({ row, stackDepth }: Part): number[] {
  return Array.from({ length: stackDepth }, (_, i) => row * stackDepth + i);
}

/** It takes strides of its own, in the share of the pose that a motion tree leaves them. */
function recastWalker(part: Part, clips: CastClip[], warn: Warn): Player {
  const entries = entriesOf(part);
  const [own, sequenced] = [entries.slice(0, LOCOMOTION_STACK_DEPTH), entries.slice(LOCOMOTION_STACK_DEPTH)];
  const [walk, perform] = [walking(part, clips, own), recast(part, warn, sequenced)];
  const turns = [...part.was.clips.values()].filter((clip) => sideOfTurn(clip) >= 0).map(({ index }) => index);
  return (frame, time, metres) => {
    // A turn clip was in step with the strides that these replace.
    for (const at of sequenced.slice(0, 1)) if (turns.includes(frame.clips[at])) frame.weights[at] = 0;
    walk(frame, time, metres);
    perform(frame, time, metres);
    const left = sequenced.reduce((share, at) => share - frame.weights[at], 1);
    for (const at of own) frame.weights[at] *= Math.max(0, left);
  };
}

function walking(part: Part, clips: CastClip[], entries = entriesOf(part)): Player {
  const { row, phase, scale, fps } = part;
  const idle = clips.find(({ gait }) => !gait);
  const locomotion = new Locomotion(idle, gaitsOf(clips), phase);
  return (frame, _time, metres) => {
    for (const at of entries) frame.weights[at] = 0;
    locomotion.step(1 / fps, metres / scale, (metres / scale) * fps, frame, row);
  };
}

function looping(part: Part, { index, clip }: CastClip): Player {
  const entries = entriesOf(part);
  return ({ clips, times, weights }, time) => {
    for (const at of entries) weights[at] = at === entries[0] ? 1 : 0;
    clips[entries[0]] = index;
    times[entries[0]] = loopTime(clip, part.phase * clip.duration + time / part.fps);
  };
}

/** Each clip gives way to its namesake, which goes on at the same pace however long it is. */
function recast(part: Part, warn: Warn, entries = entriesOf(part)): Player {
  const { was, role } = part;
  const played = entries.map((at) => ({ at, clip: -1, seen: 0, time: 0 }));
  const namesake = (index: number): CastClip | undefined => {
    const [name = was.model.clips[index].name] =
      [...was.clips, ...was.named].find(([, clip]) => clip.index === index) ?? [];
    const same = role.clips.get(name) ?? role.named.get(name);
    if (same) return same;
    const clips = [...role.clips.values()];
    const other = clips.find(({ gait }) => !gait) ?? clips.at(0);
    warn(
      `${quote(role.name)} has no clip ${quote(name)}, so it ${other ? `plays ${quote(other.clip.name)}` : "rests"}`,
    );
    return other;
  };
  return ({ clips, times, weights }) => {
    for (const entry of played) {
      const { at } = entry;
      const before = weights[at] > 0 ? clips[at] : -1;
      const isGoingOn = before >= 0 && before === entry.clip;
      entry.time = isGoingOn
        ? entry.time + timeStep(entry.seen, times[at], was.model.clips[before].duration)
        : times[at];
      entry.clip = before;
      entry.seen = times[at];
      const next = before < 0 ? undefined : namesake(before);
      clips[at] = next?.index ?? 0;
      times[at] = entry.time;
      if (!next) weights[at] = 0;
    }
  };
}

/** A larger body takes fewer strides over the same ground, or its feet would slide. */
function withStrides(part: Part): Player {
  const gaits = gaitsOf([...part.role.clips.values()]);
  const entries = entriesOf(part);
  return ({ clips, times }) => {
    for (const at of entries) {
      const gait = gaits.find(({ index }) => index === clips[at])?.gait;
      if (gait) times[at] = gait.plant + (times[at] - gait.plant) / part.growth;
    }
  };
}
