import type { Pose } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import {
  addPointsToBounds,
  type Camera,
  emptyBounds,
  growRect,
  pictureRect,
  type Rect,
  shutterOffsets,
  type View,
  viewAt,
} from "@crowdfarm/geometry";
import { AgentOnScreen } from "./agent-on-screen.ts";
import { JointBoxes, skeletonFamilies } from "./joint-boxes.ts";
import { LeaderPool, NO_LEADER } from "./leader-pool.ts";
import { PoseError } from "./pose-error.ts";
import { ShapeGap } from "./shape-bounds.ts";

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
  boxes: JointBoxes;
  /** One for each level of detail, since a posed body is one prototype for each level that uses it. */
  pools: LeaderPool[];
  bounds: Float64Array;
  framePose: Pose;
  pose: Pose;
  /** The boxes of the agent in hand, at each moment in turn. */
  posedBoxes: Float32Array;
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
  readonly #errors: PoseError[];
  /** The picture, and all that could be moved into it. */
  readonly #rect: Rect;
  readonly #onScreen = new AgentOnScreen();

  constructor(crowd: Crowd, lods: Uint8Array, camera: Camera, tolerancePx: number) {
    this.#crowd = crowd;
    this.#lods = lods;
    this.#camera = camera;
    this.#tolerancePx = tolerancePx;
    this.#offsets = shutterOffsets(camera.shutter);
    this.#errors = this.#offsets.map(() => new PoseError());
    this.#rect = growRect(pictureRect(camera), 2 * tolerancePx);
    const familyOf = skeletonFamilies(crowd.models);
    for (const first of familyOf) {
      this.families.push(this.families.at(first) ?? this.#makeFamily((character) => familyOf[character] === first));
    }
  }

  #makeFamily(isMember: (character: number) => boolean): Family {
    const models = this.#crowd.models.filter((_, character) => isMember(character));
    const boxes = new JointBoxes(models);
    const moments = this.#offsets.length;
    const levels = Math.max(...models.map(({ lods }) => lods.length));
    return {
      boxes,
      pools: Array.from({ length: levels }, (_, level) => {
        const meshes = models.flatMap(({ lods }) => lods[level] ?? []);
        return new LeaderPool(boxes, moments, new ShapeGap(meshes, boxes.size - boxes.weightsAt));
      }),
      bounds: emptyBounds(),
      framePose: models[0].skeleton.restPose.slice(),
      pose: models[0].skeleton.restPose.slice(),
      posedBoxes: new Float32Array(moments * boxes.size),
    };
  }

  share(frame: number, previous: Int32Array | undefined): Int32Array {
    const crowd = this.#crowd;
    const views = this.#offsets.map((offset) => viewAt(this.#camera, frame + offset));
    const leaders = new Int32Array(crowd.count).fill(NO_LEADER);
    for (const { pools } of this.families) for (const pool of pools) pool.clear();

    const { order, distances } = this.#nearToFar(frame, views[0], this.#leadTwins(frame, leaders));
    for (const agent of order) {
      const { pools, posedBoxes } = this.families[crowd.agents.character[agent]];
      const pool = pools[this.#lods[agent]];
      const size = this.#poseBoxes(agent, frame, views, distances[agent]);
      const leadsTwins = leaders[agent] === agent;
      leaders[agent] = agent;
      if (this.#tolerancePx === 0) continue;

      const phase = crowd.mainClipPhase(agent, frame);
      const leader =
        leadsTwins || crowd.agents.promoted?.[agent] || size > UNIQUE_ABOVE * this.#camera.resolution[1]
          ? NO_LEADER
          : pool.find(previous?.[agent] ?? NO_LEADER, phase, posedBoxes, this.#errors, this.#tolerancePx);
      if (leader === NO_LEADER) {
        pool.add(agent, phase, posedBoxes);
      } else {
        leaders[agent] = leader;
        if (size > 0) this.maxErrorPx = Math.max(this.maxErrorPx, pool.errorPx);
      }
    }
    return leaders;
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

  /** Sorts some agents. Those that stand outside the picture come last: most will be culled, and should not lead. */
  #nearToFar(frame: number, view: View, order: Uint32Array): { order: Uint32Array; distances: Float64Array } {
    const crowd = this.#crowd;
    const { positions } = crowd.frame(frame);
    const [x, y, z] = view.position;
    const surroundings = pictureRect(this.#camera, 0.25);
    const root = new Float64Array(6);
    const distances = new Float64Array(crowd.count);
    const outside = new Uint8Array(crowd.count);
    for (const agent of order) {
      const at = 3 * agent;
      distances[agent] = Math.hypot(positions[at] - x, positions[at + 1] - y, positions[at + 2] - z);
      outside[agent] = this.#onScreen.place(crowd, agent, frame, 0, root, view).isIn(view, surroundings) ? 0 : 1;
    }
    order.sort((a, b) => outside[a] - outside[b] || distances[a] - distances[b] || a - b);
    return { order, distances };
  }

  /** Poses an agent's boxes and aims the errors at it, for each moment. Returns its size in the picture, or 0. */
  #poseBoxes(agent: number, frame: number, views: View[], distance: number): number {
    const crowd = this.#crowd;
    const { boxes, bounds, framePose, pose, posedBoxes } = this.families[crowd.agents.character[agent]];
    let size = 0;
    crowd.pose(agent, frame, 0, framePose);
    for (let moment = 0; moment < views.length; moment++) {
      const view = views[moment];
      const offset = this.#offsets[moment];
      pose.set(framePose);
      crowd.advancePose(agent, frame, offset, pose);
      boxes.pose(pose, posedBoxes, moment * boxes.size);
      addPointsToBounds(boxes.bounds, bounds);
      if (this.#onScreen.place(crowd, agent, frame, offset, boxes.bounds, view).isIn(view, this.#rect)) {
        this.#errors[moment].aimAt(this.#onScreen, this.#rect);
        size = Math.max(size, this.#onScreen.size);
      } else {
        this.#errors[moment].aimOutside(view, distance, crowd.agents.scale[agent]);
      }
    }
    return size;
  }
}
