import { loopTime, type Model } from "@crowdfarm/character";
import { groupBy } from "@crowdfarm/common";
import {
  type Agents,
  Crowd,
  type CrowdFrame,
  type Modifiers,
  makeFrame,
  OffsetList,
  stackDepthOf,
} from "@crowdfarm/crowd";
import { type Floats, makeTransform, multiplyQuatsAt, ROTATION, rotateVector, SCALE } from "@crowdfarm/geometry";
import type { Part } from "./blueprint.ts";
import { jointInModel } from "./joints.ts";
import type { Group, Instance, Mount, Population } from "./population.ts";
import { Sway } from "./sway.ts";
import { trailing } from "./trail.ts";

type Simulated = Extract<Group, { part: Part }>;
type Single = Exclude<Group, Simulated>;

/** Puts a position and a rotation under a transform with an even scale, in place. */
function carry(parent: Floats, position: Floats, at: number, rotation: Floats, rotationAt: number): void {
  rotateVector(parent, ROTATION, position, at, position, at);
  for (let axis = 0; axis < 3; axis++) position[at + axis] = parent[axis] + parent[SCALE] * position[at + axis];
  multiplyQuatsAt(parent, ROTATION, rotation, rotationAt, rotation, rotationAt);
}

/** Makes a population's frames from its parts' caches. It holds the frames that are asked for, and one chunk of one part. */
export class Animator {
  readonly #population: Population;
  readonly #agents: Agents;
  readonly #models: Model[];
  readonly #fps: number;
  /** The frame in hand, for the poses of carriers. */
  readonly #current = new Map<number, CrowdFrame>();
  readonly #crowd: Crowd;
  readonly #poses: Float32Array[];
  /** For a spawned agent that walks or rolls: where it last was, and the metres that it has gone. */
  readonly #travel = new Map<Group, { last: Float32Array; metres: number }>();

  constructor(population: Population, agents: Agents, models: Model[], fps: number, modifiers?: Modifiers[]) {
    this.#population = population;
    this.#agents = agents;
    this.#models = models;
    this.#fps = fps;
    this.#crowd = new Crowd(agents, models, this.#current, 0, modifiers);
    this.#poses = models.map(({ skeleton }) => skeleton.restPose.slice());
  }

  /** Runs of frames are asked for in turn. */
  async frames(first: number, last: number): Promise<CrowdFrame[]> {
    const { groups } = this.#population;
    const states = Array.from({ length: last - first + 1 }, () => makeFrame(this.#agents));
    const offsets = states.map(() => new OffsetList());
    const simulated = groups.filter((group): group is Simulated => group.part !== undefined);
    for (const [part, own] of groupBy(simulated, (group) => group.part)) {
      const byShift = groupBy(own, ({ shift }) => shift);
      const needed = new Set([...byShift.keys()].flatMap((shift) => states.map((_, i) => first + i + shift)));
      const sway = part.sway && new Sway(part.sway, part.recording.tracks, this.#fps);
      for await (const [frame, source] of part.recording.cache.read([...needed].sort((a, b) => a - b))) {
        states.forEach((state, i) => {
          for (const group of byShift.get(frame - first - i) ?? [])
            this.#copy(group, first + i, source, state, offsets[i], sway);
        });
      }
    }
    states.forEach((state, i) => {
      state.offsets = offsets[i].finish();
      this.#current.clear();
      this.#current.set(first + i, state);
      for (const group of groups) this.#putInWorld(group, first + i, state);
    });
    return states;
  }

  #hasState(row: number, frame: number): boolean {
    return this.#agents.born[row] - 1 <= frame && frame <= this.#agents.dies[row] + 1;
  }

  /** Leaves the agents in their element's space. */
  #copy(group: Simulated, frame: number, from: CrowdFrame, to: CrowdFrame, offsets: OffsetList, sway?: Sway): void {
    const { part, agents, firstRow, shift } = group;
    const source = part.recording.agents;
    const [fromDepth, toDepth] = [stackDepthOf(from), stackDepthOf(to)];
    const names = this.#agents.frameAttributes;
    const columns = source.frameAttributes.map((name) => names.indexOf(name));
    for (let i = 0, row = firstRow; i < agents.length; i++, row++) {
      if (!this.#hasState(row, frame)) continue;
      const agent = agents[i];
      const { character, isDetailed, sways } = this.#population.rows[row];
      const model = this.#models[character];
      const simulated = this.#models[part.cast[source.character[agent]].character];
      for (let k = 0; k < 3; k++) to.positions[3 * row + k] = from.positions[3 * agent + k];
      for (let k = 0; k < 4; k++) to.orientations[4 * row + k] = from.orientations[4 * agent + k];
      for (let k = 0, at = agent * fromDepth; k < fromDepth; k++, at++) {
        if (from.weights[at] <= 0) continue;
        const clip = from.clips[at];
        // A look-alike's clips may be longer or shorter.
        const stretch = model === simulated ? 1 : model.clips[clip].duration / simulated.clips[clip].duration || 1;
        to.clips[row * toDepth + k] = clip;
        to.times[row * toDepth + k] = from.times[at] * stretch;
        to.weights[row * toDepth + k] = from.weights[at];
      }
      for (let k = 0; k < columns.length; k++)
        to.attributes[row * names.length + columns[k]] = from.attributes[agent * columns.length + k];
      if (isDetailed) offsets.copy(from.offsets, agent, row);
      if (sways) sway?.add(offsets, row, model.skeleton, agent, frame + shift);
    }
  }

  #putInWorld(group: Group, frame: number, state: CrowdFrame): void {
    const { instance, firstRow } = group;
    if (frame < instance.life[0] - 1 || frame > instance.life[1] + 1) return;
    const toWorld = this.#toWorld(instance, frame);
    for (let row = firstRow, end = row + (group.part ? group.agents.length : 1); row < end; row++) {
      if (this.#hasState(row, frame)) carry(toWorld, state.positions, 3 * row, state.orientations, 4 * row);
    }
    if (!group.part) this.#play(group, frame, state);
  }

  #toWorld({ transform, mount, scale }: Instance, frame: number): Floats {
    if (!mount) return transform;
    const toWorld = [...transform];
    carry(this.#onCarrier(mount, frame), toWorld, 0, toWorld, ROTATION);
    carry(this.#crowd.transform(mount.row, frame, 0), toWorld, 0, toWorld, ROTATION);
    return toWorld.fill(scale, SCALE);
  }

  /** In the carrier's space. At rest a joint has the character's own axes, whichever way its rig has them. */
  #onCarrier({ row, joint, upright, trail }: Mount, frame: number): number[] {
    const mounted = makeTransform();
    if (trail) {
      const { part, agent, shift, metres, length } = trail;
      const { agents, tracks } = part.recording;
      trailing(tracks, agent, frame + shift, metres, length).forEach((value, i) => {
        mounted[i] = i < ROTATION ? value / agents.scale[agent] : value;
      });
    } else if (joint !== undefined) {
      const { skeleton } = this.#crowd.modelOf(row);
      const pose = this.#poses[this.#agents.character[row]];
      this.#crowd.pose(row, frame, 0, pose);
      jointInModel(skeleton, pose, joint, mounted);
      const [, , , x, y, z, w] = upright ? mounted : jointInModel(skeleton, skeleton.restPose, joint, makeTransform());
      multiplyQuatsAt(mounted, ROTATION, [-x, -y, -z, w], 0, mounted, ROTATION);
    }
    return mounted;
  }

  /** For what follows an agent, or goes on the ground beside it, a gait advances by distance, so that wheels roll. */
  #play(group: Single, frame: number, state: CrowdFrame): void {
    const { clip, phase, firstRow: row, instance } = group;
    if (!clip) return;
    let seconds = frame / this.#fps;
    const { mount, transform } = instance;
    if (clip.gait && mount && (mount.trail || (mount.joint === undefined && transform[1] === 0))) {
      const now = state.positions.slice(3 * row, 3 * row + 3);
      const { last, metres: before } = this.#travel.get(group) ?? { last: now, metres: 0 };
      const metres = before + Math.hypot(now[0] - last[0], now[1] - last[1], now[2] - last[2]);
      this.#travel.set(group, { last: now, metres });
      seconds = metres / (instance.scale * clip.gait.speed);
    }
    const at = row * stackDepthOf(state);
    state.clips[at] = clip.index;
    state.times[at] = loopTime(clip.clip, phase * clip.clip.duration + seconds);
    state.weights[at] = 1;
  }
}
