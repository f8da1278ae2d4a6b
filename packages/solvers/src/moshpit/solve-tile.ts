import type { Model } from "@crowdfarm/character";
import { InputError, remembering } from "@crowdfarm/common";
import { applyOffsets, type Crowd, type JointOffsets, mergeOffsets, OffsetList, type SetPiece } from "@crowdfarm/crowd";
import { vec3At } from "@crowdfarm/geometry";
import { hasState } from "./balls.ts";
import type { Jointing } from "./joints.ts";
import { loadJolt } from "./jolt.ts";
import { Pit, type Player } from "./pit.ts";
import { PLACE, pointOfPart, Ragdoll } from "./ragdoll.ts";
import { Scenery } from "./scenery.ts";
import { splitIntoTiles } from "./tiles.ts";
import { Overflow, World } from "./world.ts";

/** A tile and its surroundings on some consecutive frames. */
export interface Stretch {
  /** Its frames are the simulated ones. */
  crowd: Crowd;
  frames: number[];
  /** For each of its agents: its row in the layer, and the row that it rides on or -1. */
  rows: Uint32Array;
  mounts: Int32Array;
}

/** Some ragdolls' offsets by simulated frame, with the layer's rows. */
export type Pushes = Map<number, JointOffsets | undefined>;

export interface Tile {
  rows: Uint32Array;
  stretches(): AsyncIterable<Stretch>;
  /** Of the neighbours that have been solved. */
  finished: Pushes;
}

export interface Physics extends Jointing {
  substeps: number;
  preRoll: number;
  fps: number;
  /** On the simulated frames. */
  set: SetPiece[];
}

export interface Solved {
  pushes: Pushes;
  mostContacts: number;
  /** How often it had to be halved to fit. */
  splits: number;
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

export function mergePushes(all: Pushes[]): Pushes {
  const frames = new Set(all.flatMap((pushes) => [...pushes.keys()]));
  return new Map([...frames].map((frame) => [frame, mergeOffsets(all.map((pushes) => pushes.get(frame)))]));
}

/** A tile with more contacts than Jolt can hold is halved and begun again, so none is ever dropped. */
export async function solveTile(tile: Tile, physics: Physics): Promise<Solved> {
  const places: number[] = [];
  try {
    return await simulate(tile, physics, places);
  } catch (error) {
    if (!(error instanceof Overflow)) throw error;
    if (tile.rows.length === 1) {
      throw new InputError(
        `Moshpit cannot solve the agents near ${vec3At(places, 0)
          .map((metres) => metres.toFixed(1))
          .join(", ")}: one of them and its neighbours have over ${error.message}. Spread them out`,
      );
    }
  }
  const indices = Uint32Array.from(tile.rows.keys());
  const [first, second] = splitIntoTiles(indices, places, Math.ceil(indices.length / 2)).map((half) =>
    half.map((index) => tile.rows[index]),
  );
  const a = await solveTile({ ...tile, rows: first }, physics);
  const finished = mergePushes([tile.finished, a.pushes]);
  const b = await solveTile({ ...tile, rows: second, finished }, physics);
  const mostContacts = Math.max(a.mostContacts, b.mostContacts);
  return { pushes: mergePushes([a.pushes, b.pushes]), mostContacts, splits: 1 + a.splits + b.splits };
}

/** `places` takes where each of the tile's agents was last. */
async function simulate({ rows, stretches, finished }: Tile, physics: Physics, places: number[]): Promise<Solved> {
  const jolt = await loadJolt();
  const own = new Map([...rows].map((row, index) => [row, index]));
  const pushes: Pushes = new Map();
  const holds = new Map<number, number>();
  let running: { world: World; pit: Pit } | undefined;
  places.push(...new Array(3 * rows.length).fill(0));
  try {
    for await (const stretch of stretches()) {
      const { crowd } = stretch;
      const poseOf = remembering(({ skeleton }: Model) => skeleton.restPose.slice());
      for (const frame of stretch.frames) {
        const posed = (agent: number) => {
          const pose = poseOf(crowd.modelOf(agent));
          const pushed = finished.get(frame);
          crowd.pose(agent, frame, 0, pose);
          if (pushed) applyOffsets(pushed, stretch.rows[agent], pose, true);
          return [pose, crowd.transform(agent, frame, 0)] as const;
        };
        const living = [...stretch.rows.keys()].filter((agent) => hasState(crowd.agents, agent, frame));
        const players = living.flatMap((agent): (Player & { agent: number })[] => {
          if (stretch.mounts[agent] >= 0) return [];
          const row = stretch.rows[agent];
          const ragdoll = ragdollOf(crowd.modelOf(agent));
          return [
            {
              agent,
              row,
              isOwn: own.has(row),
              ragdoll,
              scale: crowd.agents.scale[agent],
              places: ragdoll.places(...posed(agent)),
            },
          ];
        });
        const solved = players.filter(({ isOwn }) => isOwn);
        for (const { row, places: parts } of solved)
          places.splice(3 * (own.get(row) as number), 3, ...vec3At(parts, 0));
        if (!running && solved.length === 0) continue;

        if (!running) {
          const [{ places: origin, ragdoll, scale }] = solved;
          const unit = (scale * ragdoll.size) / PERSON;
          const world = new World(jolt, vec3At(origin, 0), unit);
          running = { world, pit: new Pit(world, new Scenery(world, physics.set), physics) };
          for (let held = 0; held < physics.preRoll; held++)
            running.pit.advance(players, frame, frame, 1 / physics.fps);
        }
        const { pit } = running;
        pit.advance(players, pushes.size > 0 ? frame - 1 : frame, frame, 1 / physics.fps);

        const list = new OffsetList();
        for (const { agent, row, ragdoll } of solved) ragdoll.addOffsets(...posed(agent), pit.placesOf(row), list, row);
        for (const agent of living) {
          const mount = stretch.mounts[agent] >= 0 && solved.find(({ row }) => row === stretch.mounts[agent]);
          if (!mount) continue;
          const row = stretch.rows[agent];
          const part = holds.get(row) ?? holdingPart(mount, crowd.transform(agent, frame, 0));
          holds.set(row, part);
          if (part < 0) continue;
          const [from, to] = [mount.places, pit.placesOf(mount.row)].map((all) => all.subarray(part * PLACE));
          ragdollOf(crowd.modelOf(agent)).addCarried(...posed(agent), from, to, list, row);
        }
        pushes.set(frame, list.finish());
      }
    }
    return { pushes, mostContacts: running?.world.mostContacts ?? 0, splits: 0 };
  } finally {
    running?.world.destroy();
  }
}

/** The part that is nearest to a rider, or -1. */
function holdingPart({ ragdoll, places, scale }: Player, rider: Float64Array): number {
  const gaps = ragdoll.parts.map(({ middle, radius }, part) => {
    const point = [0, 0, 0];
    pointOfPart(places, part, middle, scale, point, 0);
    const distance = Math.hypot(...point.map((value, axis) => value - rider[axis]));
    return distance - scale * radius < HELD * scale * ragdoll.size ? distance : Number.POSITIVE_INFINITY;
  });
  return Number.isFinite(Math.min(...gaps)) ? gaps.indexOf(Math.min(...gaps)) : -1;
}
