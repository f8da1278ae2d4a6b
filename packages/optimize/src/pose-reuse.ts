import type { Model } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import {
  type Camera,
  emptyBounds,
  growRect,
  pictureRect,
  shutterOffsets,
  type View,
  viewAt,
} from "@crowdfarm/geometry";
import { skeletonFamilies } from "./joint-boxes.ts";
import { BOUNDS, OptimiserKernel } from "./kernel/optimiser-kernel.ts";
import { Placings } from "./kernel/placings.ts";
import { PosedBoxes } from "./kernel/posed-boxes.ts";
import { Poser } from "./kernel/poser.ts";
import { LeaderPool, NO_LEADER } from "./leader-pool.ts";

/** An agent that fills this share of the picture's height keeps its own pose, whatever the tolerance. */
const UNIQUE_ABOVE = 1 / 3;

/** So many twins at one level of detail are worth a prototype, and then need not be looked at one by one. */
const MANY_TWINS = 256;

export interface PoseSharing {
  /** For each frame and agent, the agent whose pose it takes through that frame's exposure; `NO_LEADER` when dead. */
  leaders: [frame: number, leaders: Int32Array][];
  /** A bound on how far that moves any vertex in the picture. */
  maxErrorPx: number;
  /** For each character, the bounds of every pose that it can be given. */
  bounds: Float64Array[];
}

/** What the characters on one skeleton have in common. */
interface Family {
  models: Model[];
  bounds: Float64Array;
  /** Made when an agent needs them. */
  boxes?: PosedBoxes;
  /** One for each level of detail, since a posed body is one prototype for each level that uses it. */
  pools: LeaderPool[];
}

/**
 * Lets agents take each other's poses wherever that moves no vertex by more than `tolerancePx`, from shutter open to
 * close. Agents are visited from near to far, so those with least room for error lead and the others follow.
 */
export function sharePoses(crowd: Crowd, lods: Uint8Array, camera: Camera, frames: number[], tolerancePx: number) {
  const sharer = new PoseSharer(crowd, lods, camera, tolerancePx);
  const leaders = new Map<number, Int32Array>();
  for (const frame of frames) leaders.set(frame, sharer.share(frame, leaders.get(frame - 1)));
  const sharing: PoseSharing = {
    leaders: [...leaders],
    maxErrorPx: sharer.maxErrorPx,
    bounds: sharer.families.map(({ bounds }) => bounds),
  };
  return sharing;
}

class PoseSharer {
  maxErrorPx = 0;
  /** By character. */
  readonly families: Family[] = [];
  readonly #crowd: Crowd;
  readonly #lods: Uint8Array;
  readonly #camera: Camera;
  readonly #tolerancePx: number;
  readonly #offsets: number[];
  readonly #kernel = new OptimiserKernel();
  readonly #poser: Poser;
  readonly #placings: Placings;
  /** The picture, and all that could be moved into it. */
  readonly #rectAt: number;
  readonly #surroundingsAt: number;
  /** Of the agent in hand, at one moment. */
  readonly #bounds = this.#kernel.make(Float32Array, BOUNDS / 4);
  readonly #pointAt = this.#kernel.reserve(BOUNDS);

  constructor(crowd: Crowd, lods: Uint8Array, camera: Camera, tolerancePx: number) {
    this.#crowd = crowd;
    this.#lods = lods;
    this.#camera = camera;
    this.#tolerancePx = tolerancePx;
    this.#offsets = shutterOffsets(camera.shutter);
    this.#poser = new Poser(this.#kernel, crowd);
    this.#placings = new Placings(this.#kernel, crowd.agents);
    this.#rectAt = this.#kernel.rect(growRect(pictureRect(camera), 2 * tolerancePx));
    this.#surroundingsAt = this.#kernel.rect(pictureRect(camera, 0.25));
    skeletonFamilies(crowd.models).forEach((first, character) => {
      this.families.push(this.families.at(first) ?? { models: [], bounds: emptyBounds(), pools: [] });
      this.families[character].models.push(crowd.models[character]);
    });
  }

  share(frame: number, previous: Int32Array | undefined): Int32Array {
    const crowd = this.#crowd;
    const views = this.#offsets.map((offset) => viewAt(this.#camera, frame + offset));
    const placingsAt = views.map((view, i) => this.#placings.aim(i, crowd, frame, this.#offsets[i], view));
    const leaders = new Int32Array(crowd.count).fill(NO_LEADER);
    for (const { pools } of this.families) for (const pool of pools) pool?.clear();

    const { order, distances } = this.#nearToFar(
      frame,
      views[0],
      placingsAt[0],
      this.#leadTwins(frame, leaders),
      previous,
    );
    for (const agent of order) {
      const family = this.families[crowd.agents.character[agent]];
      family.boxes ??= new PosedBoxes(this.#kernel, family.models);
      const pool = family.pools[this.#lods[agent]] ?? this.#makePool(family, family.boxes, this.#lods[agent]);
      const size = this.#poseBoxes(agent, frame, placingsAt, distances[agent], family.boxes, pool.inHandAt);
      const mustLead =
        leaders[agent] === agent || crowd.agents.promoted?.[agent] || size > UNIQUE_ABOVE * this.#camera.resolution[1];
      leaders[agent] = agent;
      if (this.#tolerancePx === 0) continue;

      const phase = crowd.mainClipPhase(agent, frame);
      const tolerancePx = mustLead ? 0 : this.#tolerancePx;
      leaders[agent] = pool.join(agent, previous?.[agent] ?? NO_LEADER, phase, tolerancePx, family.pools);
      if (leaders[agent] === agent || size === 0) continue;
      this.maxErrorPx = Math.max(this.maxErrorPx, this.#kernel.run.errorBound());
    }
    return leaders;
  }

  #makePool({ models, pools }: Family, boxes: PosedBoxes, level: number): LeaderPool {
    const meshes = models.flatMap(({ lods }) => lods[level] ?? []);
    const shapeCount = models[0].skeleton.shapes?.length ?? 0;
    pools[level] = new LeaderPool(this.#kernel, boxes, this.#offsets.length, meshes, shapeCount);
    return pools[level];
  }

  /** Has each large set of twins follow its first. Returns the living agents that follow none of those. */
  #leadTwins(frame: number, leaders: Int32Array): Uint32Array {
    const crowd = this.#crowd;
    const twins = this.#tolerancePx > 0 ? crowd.twins(frame) : undefined;
    const sets = new Map<number, number[]>();
    for (let agent = 0; twins && agent < crowd.count; agent++) {
      if (twins.counts[twins.first[agent]] < MANY_TWINS || crowd.agents.promoted?.[agent]) continue;
      const key = twins.first[agent] + crowd.count * this.#lods[agent];
      const set = sets.get(key);
      if (set) set.push(agent);
      else sets.set(key, [agent]);
    }
    for (const set of sets.values()) if (set.length >= MANY_TWINS) for (const agent of set) leaders[agent] = set[0];
    const left: number[] = [];
    for (let agent = 0; agent < crowd.count; agent++) {
      if (leaders[agent] === agent || (leaders[agent] === NO_LEADER && crowd.isAlive(agent, frame))) left.push(agent);
    }
    return Uint32Array.from(left);
  }

  /**
   * Sorts some agents. Those that stand outside the picture come last: most will be culled, and should not lead.
   * Those that led on the frame before come first, so that a newcomer does not take their followers.
   */
  #nearToFar(frame: number, view: View, placingAt: number, order: Uint32Array, previous?: Int32Array) {
    const { positions } = this.#crowd.frame(frame);
    const [x, y, z] = view.position;
    const distances = new Float32Array(this.#crowd.count);
    const bits = new Uint32Array(distances.buffer);
    // An agent, and above it the bits of its distance under bits for following and for being outside: one number.
    const keys = new Uint32Array(2 * order.length);
    order.forEach((agent, i) => {
      const at = 3 * agent;
      distances[agent] = Math.sqrt(
        (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2,
      );
      const isInside = this.#kernel.run.placeAgent(placingAt, agent, this.#pointAt, this.#surroundingsAt);
      keys[2 * i] = agent;
      keys[2 * i + 1] = (bits[agent] >>> 1) | (previous?.[agent] === agent ? 0 : 1 << 30) | (isInside ? 0 : 1 << 31);
    });
    new BigUint64Array(keys.buffer).sort();
    return { order: order.map((_, i) => keys[2 * i]), distances };
  }

  /** Poses an agent's boxes and aims the errors at it, for each moment. Returns its size in the picture, or 0. */
  #poseBoxes(agent: number, frame: number, placingsAt: number[], distance: number, boxes: PosedBoxes, outAt: number) {
    const crowd = this.#crowd;
    const { bounds } = this.families[crowd.agents.character[agent]];
    const rig = this.#poser.rigOf(crowd, agent);
    const own = this.#bounds;
    let size = 0;
    for (let moment = 0; moment < placingsAt.length; moment++) {
      const poseAt = this.#poser.at(crowd, agent, frame, this.#offsets[moment]);
      boxes.pose(rig, poseAt, outAt + moment * boxes.bytes, own.byteOffset);
      for (let axis = 0; axis < 3; axis++) {
        if (own[axis] < bounds[axis]) bounds[axis] = own[axis];
        if (own[4 + axis] > bounds[3 + axis]) bounds[3 + axis] = own[4 + axis];
      }
      const placingAt = placingsAt[moment];
      size = Math.max(
        size,
        this.#kernel.run.aimError(moment, placingAt, agent, own.byteOffset, this.#rectAt, distance),
      );
    }
    return size;
  }
}
