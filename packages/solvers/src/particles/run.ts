import { InputError, quote } from "@crowdfarm/common";
import { type Agents, makeFrame } from "@crowdfarm/crowd";
import { drawAgents, setHeading } from "../agents.ts";
import { LOCOMOTION_STACK_DEPTH } from "../locomotion.ts";
import { locomotionsOf, warnOfSliding } from "../locomotions.ts";
import { groundRegion } from "../regions/ground.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { Motion } from "./motion.ts";
import type { ParticlesParams } from "./plan.ts";
import { type Column, type Particles, readParticles, type Track, valueAt } from "./tracks.ts";

type Input = SolverInput<ParticlesParams>;

/** Agents that follow trajectories from any simulator. */
export const particles: Solver<ParticlesParams> = async (input) => {
  const { params, cast, fps, first, last } = input;
  const table = await input.table(params.asset, input.fps);
  const names = cast.map(({ name }) => name);
  const particles = readParticles(table, names);
  const tracks = particles.tracks.filter((track) => bornOn(track, first) <= diesOn(track, last));
  if (tracks.length === 0) throw new InputError(noneAlive(table.file, particles.tracks, input));

  const agents = agentsOf(input, particles, tracks);
  const changing = addAttributes(input, agents, particles, tracks);
  const motions = tracks.map((track, agent) => new Motion(particles, track, fps, agents.born[agent]));

  warnOfSliding(cast, input.warn);
  const locomotions = locomotionsOf(input, agents);

  const state = makeFrame(agents);
  const ground = params.ground === undefined ? undefined : groundRegion(input.setPiece(params.ground));
  return {
    agents,
    groundAt: ground && ((x, _y, z) => ground.heightAt(x, z)),
    frameAt(frame) {
      motions.forEach((motion, agent) => {
        if (frame < agents.born[agent] - 1 || frame > agents.dies[agent] + 1) return;
        motion.moveTo(frame);
        state.positions[3 * agent] = motion.x;
        const height = ground?.heightAt(motion.x, motion.z) ?? Number.NaN;
        state.positions[3 * agent + 1] = Number.isNaN(height) ? motion.y : height;
        state.positions[3 * agent + 2] = motion.z;
        setHeading(state, agent, motion.heading);
        const scale = agents.scale[agent];
        locomotions[agent].step(1 / fps, motion.distance / scale, motion.speed / scale, state, agent);
        for (let i = 0; i < changing.length; i++) {
          state.attributes[agent * changing.length + i] = valueAt(tracks[agent], changing[i], frame);
        }
      });
      return state;
    },
  };
};

function bornOn({ frames }: Track, first: number): number {
  return Math.max(first, Math.ceil(frames[0]));
}

function diesOn({ frames }: Track, last: number): number {
  return Math.min(last, Math.floor(frames[frames.length - 1]));
}

function noneAlive(file: string, tracks: Track[], { first, last }: Input): string {
  if (tracks.length === 0) return `${quote(file)} has no rows`;
  const from = tracks.reduce((least, track) => Math.min(least, track.frames[0]), Number.POSITIVE_INFINITY);
  const to = tracks.reduce((most, track) => Math.max(most, track.frames[track.frames.length - 1]), from);
  return `${quote(file)} covers frames ${from} to ${to}, and no particle lives on frames ${first} to ${last}. Line them up with the layer's time.offset`;
}

function agentsOf(input: Input, { character, scale }: Particles, tracks: Track[]): Agents {
  const atBirth = (column: Column) => tracks.map(({ rows }) => column[rows[0]]);
  const ids = Float64Array.from(tracks, ({ id }) => id);
  const agents = drawAgents(input, ids, LOCOMOTION_STACK_DEPTH, character && atBirth(character));
  if (scale) agents.scale.set(atBirth(scale));
  agents.born.set(tracks.map((track) => bornOn(track, input.first)));
  agents.dies.set(tracks.map((track) => diesOn(track, input.last)));
  for (const [name, column] of Object.entries({ character, scale })) {
    if (column && changes(column, tracks)) warnOfChange(input, name);
  }
  return agents;
}

/** Returns the columns that change from frame to frame. */
function addAttributes(input: Input, agents: Agents, { attributes }: Particles, tracks: Track[]): Column[] {
  const changing: Column[] = [];
  for (const { name, values } of attributes) {
    if (Array.isArray(values)) {
      if (changes(values, tracks)) warnOfChange(input, name);
      agents.attributes.push({ name, values: tracks.map(({ rows }) => values[rows[0]]) });
    } else if (changes(values, tracks)) {
      agents.frameAttributes.push(name);
      changing.push(values);
    } else {
      agents.attributes.push({ name, values: Float64Array.from(tracks, ({ rows }) => values[rows[0]]) });
    }
  }
  return changing;
}

function changes(values: ArrayLike<unknown>, tracks: Track[]): boolean {
  return tracks.some(({ rows }) => rows.some((row) => values[row] !== values[rows[0]]));
}

function warnOfChange({ warn }: Input, column: string): void {
  warn(`the column ${quote(column)} changes during a particle's life, but each agent keeps the value of its first row`);
}
