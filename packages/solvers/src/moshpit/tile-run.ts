import type { Model } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { applyOffsets, type Crowd, type JointOffsets, OffsetList, type SetPiece } from "@crowdfarm/crowd";
import { type Floats, SCALE, subtract, vec3At } from "@crowdfarm/geometry";
import { hasState, SLACK } from "./balls.ts";
import type { Jointing } from "./joints.ts";
import type { JoltModule } from "./jolt.ts";
import { Pit } from "./pit.ts";
import { PLACE, pointOfPart } from "./places.ts";
import { Player } from "./player.ts";
import { Ragdoll, type Stance } from "./ragdoll.ts";
import { Scenery } from "./scenery.ts";
import { World } from "./world.ts";

/** A tile and its surroundings on some consecutive frames. */
export interface Stretch {
  /** Its frames are the simulated ones. */
  crowd: Crowd;
  frames: number[];
  /** For each of its agents: its row in the layer, and the row that it rides on or -1. */
  rows: Uint32Array;
  mounts: Int32Array;
}

export interface Physics extends Jointing {
  substeps: number;
  preRoll: number;
  fps: number;
  /** On the simulated frames. */
  set: SetPiece[];
}

/** An agent that was held further from its animation than its neighbours were looked for: from when, and how far. */
export interface Stray {
  id: number;
  frame: number;
  metres: number;
}

/** Jolt's tolerances suit a body of this many units. */
const PERSON = 1.75;
/** A rider goes with a part that is within this share of its mount's size. Any further off is only following. */
const HELD = 0.25;

const ragdolls = new WeakMap<Model, Ragdoll>();

function ragdollOf(model: Model): Ragdoll {
  const ragdoll = ragdolls.get(model) ?? new Ragdoll(model);
  ragdolls.set(model, ragdoll);
  return ragdoll;
}

/** One try at a tile: poses in and offsets out, a frame at a time. */
export class TileRun {
  /** Where each of the tile's agents was last. */
  readonly places: Float64Array;
  /** By row. */
  readonly strays = new Map<number, Stray>();
  readonly #jolt: JoltModule;
  readonly #physics: Physics;
  /** The tile's rows, and each one's place among them. */
  readonly #own: Map<number, number>;
  /** By a rider's row, the part of its mount that it goes with. */
  readonly #holds = new Map<number, number>();
  readonly #poseOf = remembering(({ skeleton }: Model) => skeleton.restPose.slice());
  #running: { world: World; pit: Pit } | undefined;

  constructor(jolt: JoltModule, rows: Uint32Array, physics: Physics) {
    this.#jolt = jolt;
    this.#physics = physics;
    this.#own = new Map([...rows].map((row, index) => [row, index]));
    this.places = new Float64Array(3 * rows.length);
  }

  /** Each frame in turn. `finished` are the offsets of its neighbours. */
  solve({ crowd, rows, mounts }: Stretch, frame: number, finished: JointOffsets | undefined): JointOffsets | undefined {
    const { first } = crowd.twins(frame, [frame]);
    const pushed = new Set(finished?.rows.filter((row, i) => row !== finished.rows[i - 1]));
    const shared: Stance[] = new Array(rows.length);
    const playerOf = (agent: number) => {
      const [row, model] = [rows[agent], crowd.modelOf(agent)];
      const ragdoll = ragdollOf(model);
      let stance = pushed.has(row) ? undefined : shared[first[agent]];
      if (!stance) {
        const pose = this.#poseOf(model);
        crowd.pose(agent, frame, 0, pose);
        if (finished) applyOffsets(finished, row, pose, true);
        stance = ragdoll.stanceOf(pose);
        if (!pushed.has(row)) shared[first[agent]] = stance;
      }
      return new Player(row, this.#own.has(row), ragdoll, stance, crowd.transform(agent, frame, 0).slice());
    };
    const living = [...rows.keys()].filter((agent) => hasState(crowd.agents, agent, frame));
    const standing = living.filter((agent) => mounts[agent] < 0);
    const players = standing.map(playerOf);
    const solved = new Map(players.filter(({ isOwn }) => isOwn).map((player) => [player.row, player]));
    for (const { row, root } of solved.values()) this.places.set(root, 3 * (this.#own.get(row) as number));
    const pit = this.#advance(players, frame);
    if (!pit) return undefined;

    const list = new OffsetList();
    players.forEach((player, i) => {
      if (!player.isOwn) return;
      player.ragdoll.addOffsets(player, pit.placesOf(player.row), list);
      this.#noteStray(player, pit.placesOf(player.row), crowd.agents.ids[standing[i]], frame);
    });
    for (const agent of living) {
      const mount = solved.get(mounts[agent]);
      if (!mount) continue;
      const rider = playerOf(agent);
      const part = this.#holds.get(rider.row) ?? holdingPart(mount, rider.transform);
      this.#holds.set(rider.row, part);
      if (part < 0) continue;
      const [from, to] = [mount.places, pit.placesOf(mount.row)].map((all) => all.subarray(part * PLACE));
      rider.ragdoll.addCarried(rider, from, to, list);
    }
    return list.finish();
  }

  /** Frees its world. Returns the most contacts that it had at once. */
  end(): number {
    this.#running?.world.destroy();
    return this.#running?.world.mostContacts ?? 0;
  }

  /** There is no world until one of the tile's own lives. */
  #advance(players: Player[], frame: number): Pit | undefined {
    const physics = this.#physics;
    if (this.#running) {
      this.#running.pit.advance(players, frame - 1, frame, 1 / physics.fps);
      return this.#running.pit;
    }
    const first = players.find(({ isOwn }) => isOwn);
    if (!first) return undefined;
    const world = new World(this.#jolt, first.root, first.ragdoll.sizeAt(first.transform) / PERSON);
    const pit = new Pit(world, new Scenery(world, physics.set), physics);
    this.#running = { world, pit };
    for (let held = 0; held <= physics.preRoll; held++) pit.advance(players, frame, frame, 1 / physics.fps);
    return pit;
  }

  #noteStray({ row, ragdoll, transform, places }: Player, reached: Float64Array, id: number, frame: number): void {
    const metres = Math.hypot(...subtract(vec3At(reached, 0), vec3At(places, 0)));
    const known = this.strays.get(row);
    if (metres > (known?.metres ?? 2 * SLACK * ragdoll.sizeAt(transform)))
      this.strays.set(row, { id, frame: known?.frame ?? frame, metres });
  }
}

/** The part that is nearest to a rider, or -1. */
function holdingPart({ ragdoll, places, transform }: Player, rider: Floats): number {
  const scale = transform[SCALE];
  const distances = ragdoll.parts.map(({ middle, radius }, part) => {
    const point = Float64Array.from(middle, (metres) => scale * metres);
    pointOfPart(places, part, point, 0, point, 0);
    const distance = Math.hypot(...point.map((value, axis) => value - rider[axis]));
    return distance - scale * radius < HELD * ragdoll.sizeAt(transform) ? distance : Number.POSITIVE_INFINITY;
  });
  return Number.isFinite(Math.min(...distances)) ? distances.indexOf(Math.min(...distances)) : -1;
}
