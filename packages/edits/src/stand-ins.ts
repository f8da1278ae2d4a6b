import { quote, type Random, type Warn } from "@crowdfarm/common";
import {
  type Agents,
  type CrowdFrame,
  deepened,
  makeFrame,
  OffsetList,
  selectAgents,
  stackDepthOf,
} from "@crowdfarm/crowd";
import { subtract, type Vec3 } from "@crowdfarm/geometry";
import { LOCOMOTION_STACK_DEPTH, type Simulation } from "@crowdfarm/solvers";
import { changedRows } from "./changed-rows.ts";
import type { Change, Changed } from "./changes.ts";
import { playerOf, type Role } from "./playing.ts";
import { frameBefore, type State, stateAt, writeState } from "./track.ts";

/** Metres a second. Anything slower stands. */
const LEAST_SPEED = 0.05;
/** The sine of half a lean of 40 degrees. */
const STEEP = 0.34;

export interface Setting {
  /** Those of the layer come first, in its order. */
  roles: Role[];
  /** Whether a tint shows on a role only through a painted copy of it. */
  needsPaint(role: Role): boolean;
  /** The simulated frames that the shot shows, and all that were simulated. */
  shown: [first: number, last: number];
  simulated: [first: number, last: number];
  fps: number;
  random: Random;
  warn: Warn;
}

/**
 * The edited agents of a layer, as a small crowd of their own. Each takes the place of a simulated agent, which stays
 * in its cache unseen. So the rest of the layer keeps its levels of detail and its shared poses, to the pixel.
 */
export class StandIns {
  /** The layer's rows that are deactivated or stood in for. */
  readonly removed: Uint32Array;
  /** The layer's row of each stand-in. */
  readonly rows: number[];
  /** For each change, why it could not be made. */
  readonly problems: (string | null)[];
  readonly #source: Agents;
  readonly #changed: Changed[];
  readonly #setting: Setting;
  readonly #isPlaced: boolean;

  constructor(layer: Agents, changes: Change[], setting: Setting) {
    const byRow = changedRows(layer, changes);
    const active = [...byRow].filter(([, changed]) => changed.isActive);
    this.removed = Uint32Array.from(byRow.keys());
    this.rows = active.map(([row]) => row);
    this.problems = changes.map(() => null);
    this.#source = selectAgents(layer, this.rows);
    this.#changed = active.map(([, changed]) => changed);
    this.#setting = setting;
    this.#isPlaced = layer.carriers !== undefined;
  }

  /** The simulated frames that `simulate` must be given, ascending. */
  framesNeeded(): number[] {
    // What is carried asks for its carrier at times of its own.
    const needed = new Set(this.#isPlaced ? this.#frames(1) : []);
    this.#changed.forEach((changed, row) => {
      for (const time of [...changed.pivots, ...this.#frames(1).map((frame) => changed.timeOn(frame))]) {
        const before = frameBefore(this.#source, row, time);
        needed.add(before).add(before + 1);
      }
    });
    return [...needed].sort((a, b) => a - b);
  }

  /** The frames that are `given` hold only `rows`. The result is asked for the shown frames and their two neighbours, in turn. */
  simulate(given: ReadonlyMap<number, CrowdFrame>): Simulation {
    const { roles, fps, random, warn } = this.#setting;
    const stackDepth = [...given.values()].reduce(
      (most, frame) => Math.max(most, stackDepthOf(frame)),
      LOCOMOTION_STACK_DEPTH,
    );
    const frames = new Map([...given].map(([frame, state]) => [frame, deepened(state, stackDepth)]));
    const source = { ...this.#source, stackDepth };
    const agents = { ...this.#agents(), stackDepth };
    const phaseOf = random("phase");
    const actors = this.#changed.map((changed, row) => {
      const was = roles[source.character[row]];
      const role = roles[changed.character ?? source.character[row]];
      const path = changed.path((time) => stateAt(source, was.model, frames, row, time));
      const { born, dies } = agents;
      const places = this.#frames(1).flatMap((frame) =>
        frame >= born[row] - 1 && frame <= dies[row] + 1 ? [path(frame)] : [],
      );
      const travels = places.some(
        (place, i) => i > 0 && groundDistance(places[i - 1].position, place) * fps > LEAST_SPEED,
      );
      const beyond = travels ? this.#framesBeyond(changed, born[row], dies[row]) : 0;
      const size = { scale: agents.scale[row], growth: changed.scale, stackDepth };
      const part = { row, was, role, travels, fps, ...size, phase: phaseOf(source.ids[row]) };
      const play = playerOf({ ...part, clip: this.#clipOf(changed, role) }, warn);
      return { changed, path, play, beyond, last: undefined as Vec3 | undefined };
    });
    this.#warnOfReach(actors.map(({ beyond }) => beyond));

    const state = makeFrame(agents);
    return {
      agents,
      frameAt(frame) {
        const offsets = new OffsetList();
        actors.forEach((actor, row) => {
          const now = actor.path(frame);
          writeState(now, state, row);
          const metres = groundDistance(actor.last ?? actor.path(frame + 1).position, now);
          actor.play?.(state, actor.changed.timeOn(frame), metres);
          // Offsets fit only the poses that they were made for.
          for (const [joint, values] of actor.play ? [] : now.offsets) offsets.add(row, joint, values);
          actor.last = now.position;
        });
        return { ...state, offsets: offsets.finish() };
      },
    };
  }

  #frames(margin: number): number[] {
    const [first, last] = this.#setting.shown;
    return Array.from({ length: last - first + 1 + 2 * margin }, (_, i) => first - margin + i);
  }

  #agents(): Agents {
    const { roles, needsPaint, simulated } = this.#setting;
    const source = this.#source;
    const agents = selectAgents(source, [...source.ids.keys()]);
    agents.characters = roles.map(({ name }) => name);
    agents.promoted = Uint8Array.from(this.#changed, ({ isPromoted }) => Number(isPromoted));
    const paints: (Vec3 | null)[] = roles.map(() => null);
    const painted = new Map<string, number>();
    const shown = this.#frames(0);

    this.#changed.forEach((changed, row) => {
      const { character = source.character[row], tint, scale } = changed;
      agents.character[row] = character;
      agents.scale[row] *= scale;
      if (tint) agents.tint.set(tint, 3 * row);
      if (tint && needsPaint(roles[character])) {
        const key = `${character} ${tint}`;
        if (!painted.has(key)) {
          painted.set(key, paints.push(tint) - 1);
          agents.characters.push(roles[character].name);
        }
        agents.character[row] = painted.get(key) as number;
      }
      // One that lives when the simulation begins or ends is taken to live on beyond it.
      const born = source.born[row] <= simulated[0] ? Number.NEGATIVE_INFINITY : source.born[row] - 0.5;
      const dies = source.dies[row] >= simulated[1] ? Number.POSITIVE_INFINITY : source.dies[row] + 0.5;
      const life = shown.filter((frame) => born <= changed.timeOn(frame) && changed.timeOn(frame) < dies);
      agents.born[row] = life.at(0) ?? Number.POSITIVE_INFINITY;
      agents.dies[row] = life.at(-1) ?? Number.NEGATIVE_INFINITY;
    });
    return { ...agents, paints };
  }

  #clipOf({ clip }: Changed, role: Role) {
    if (!clip) return undefined;
    const found = role.named.get(clip.name);
    if (!found) this.problems[clip.change] = `${quote(role.name)} has no clip ${quote(clip.name)}`;
    return found;
  }

  #framesBeyond(changed: Changed, born: number, dies: number): number {
    const [first, last] = this.#setting.simulated;
    return Math.floor(Math.max(first - changed.timeOn(born), changed.timeOn(dies) - last));
  }

  #warnOfReach(beyond: number[]): void {
    const rows = [...beyond.keys()].filter((row) => beyond[row] > 1).sort((a, b) => beyond[b] - beyond[a]);
    if (rows.length === 0) return;
    const others = rows.length > 1 ? ` The same goes for ${rows.length - 1} more.` : "";
    // A placed layer's cache has only the shot's own frames.
    const advice = this.#isPlaced ? "" : " Widen the layer's time.range";
    this.#setting.warn(
      `agent ${this.#source.ids[rows[0]]} is retimed ${beyond[rows[0]]} frames beyond the simulation, where it goes straight on.${others}${advice}`,
    );
  }
}

/** One who is on a wall or a ceiling covers ground in any direction. */
function groundDistance(from: Vec3, { position, orientation }: State): number {
  const [x, y, z] = subtract(position, from);
  return Math.hypot(orientation[0], orientation[2]) > STEEP ? Math.hypot(x, y, z) : Math.hypot(x, z);
}
