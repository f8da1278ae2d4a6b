import { type Agents, makeFrame } from "@crowdfarm/crowd";
import { drawAgents } from "../agents.ts";
import type { Spread } from "../fields.ts";
import { gaitsOf, LOCOMOTION_STACK_DEPTH } from "../locomotion.ts";
import { locomotionsOf, warnOfSliding } from "../locomotions.ts";
import { drawFrom, drawWeighted } from "../random.ts";
import { areaRegion } from "../regions/area.ts";
import { groundRegion } from "../regions/ground.ts";
import type { CastMember, Simulation, Solver, SolverInput } from "../solver.ts";
import { flight } from "../steering/flight.ts";
import { largest, membersOf, settingsOf } from "../steering/members.ts";
import { reliefOf } from "../steering/relief.ts";
import { Skyline, towersOf } from "../steering/skyline.ts";
import { Swarm } from "../steering/swarm.ts";
import { detourRound } from "./detour.ts";
import { inFormation } from "./formation.ts";
import { curveGoal, type Goal, keyedGoal, type World, wanderingGoal } from "./goals.ts";
import { type Band, instincts } from "./instincts.ts";
import type { FlockParams } from "./plan.ts";
import { scatterFlock } from "./start.ts";

type Input = SolverInput<FlockParams>;

/** Metres a second: in the air, and on the ground for a character with no gait. */
const FLYING: Spread = [8, 11];
const SLIDING: Spread = [2.5, 3.5];
/** Shares of the speed of a character's fastest gait. */
const RUNNING: Spread = [0.85, 1.1];
/** The default spacing, in the largest body's radii. */
const SPACING = { air: 5, ground: 3 };
/** Agents heed those within this many spacings. */
const SIGHT = 2.5;
/** A herd at rest has a radius of this many spacings times the root of its number. */
const SPREAD = 0.55;
/** A herd sets out round a building from this many spacings away. */
const DETOUR_SIGHT = 20;
const FLYING_CLIP = /fly|flap/i;

/** A herd on the ground, or with an altitude, a flock in the air. */
export const flock: Solver<FlockParams> = async (given) => {
  const isOnGround = given.params.altitude === undefined;
  const input = { ...given, cast: given.cast.map((member) => withClipsFor(member, isOnGround)) };
  const { params, cast, random } = input;
  const ids = Float64Array.from({ length: params.count }, (_, id) => id);
  const agents = drawAgents(input, ids, isOnGround ? LOCOMOTION_STACK_DEPTH : 1);
  const speedOf = random("speed");
  const fastest = cast.map(({ clips }) => gaitsOf(clips).at(-1)?.gait.speed);
  const cruise = ids.map((id, agent) => {
    const gait = fastest[agents.character[agent]];
    if (params.speed || !isOnGround || !gait)
      return drawFrom(params.speed ?? (isOnGround ? SLIDING : FLYING), speedOf(id));
    return gait * agents.scale[agent] * drawFrom(RUNNING, speedOf(id));
  });
  const members = membersOf(input, agents, cruise, isOnGround);

  const spacing = params.spacing ?? (SPACING[isOnGround ? "ground" : "air"] * largest(members.girths) || 1);
  const groundAt = groundOf(input, isOnGround, largest(members.radii) || 1);
  const altitude = params.altitude ?? [0, 0];
  const habits = { ...params, spacing, sight: SIGHT * spacing, isOnGround, altitude, groundAt };
  const settings = settingsOf(habits, members, input.fps);
  const towers = towersOf(input, params.buildings ?? []);
  const skyline = new Skyline(towers, settings.reach);
  const world = { input, members, settings, skyline };
  scatterFlock(world, areaRegion(params.area, input));

  const detour = isOnGround ? detourRound(towers, settings.reach + DETOUR_SIGHT * spacing) : undefined;
  const swarm = new Swarm(members, settings, skyline, instincts(bandsOf(world, agents), params, detour));
  agents.approaches = swarm.launch(params.preRoll);
  return isOnGround ? herd(input, agents, swarm) : flight(input, agents, swarm);
};

/** Of a character that can both fly and walk, only the clips for the one. */
function withClipsFor(member: CastMember, isOnGround: boolean): CastMember {
  const clips = member.clips.filter(({ clip }) => FLYING_CLIP.test(clip.name) !== isOnGround);
  return clips.length > 0 ? { ...member, clips } : member;
}

/** Without a set piece, the ground is level with the area. */
function groundOf({ params: { area }, setPiece, curves }: Input, isOnGround: boolean, radius: number) {
  if (area.ground !== undefined) {
    return isOnGround ? groundRegion(setPiece(area.ground)).heightAt : reliefOf(setPiece(area.ground), radius);
  }
  const point = area.along === undefined ? (area.center ?? area.polygon?.[0]) : curves(area.along)[0].points[0];
  const height = point?.length === 3 ? point[1] : 0;
  return () => height;
}

/** Each agent's. */
function bandsOf(world: World, agents: Agents): Band[] {
  const { params, random } = world.input;
  const radiusOf = (count: number) =>
    SPREAD * world.settings.spacing * (world.settings.isOnGround ? Math.sqrt(count) : Math.cbrt(count));
  const bandOf = (goal: Goal, own: number[]): Band => {
    const radius = radiusOf(own.length);
    return { goal: world.settings.isOnGround ? inFormation(world, goal, own.length, radius) : goal, radius };
  };
  if (params.goals.length === 0) {
    const goal = wanderingGoal(world, areaRegion(params.area, world.input));
    return Array<Band>(params.count).fill(bandOf(goal, [...agents.ids.keys()]));
  }
  const goalOf = random("goal");
  const drawn = agents.ids.map((id) => drawWeighted(params.goals, goalOf(id)));
  agents.attributes.push({ name: "goal", values: drawn });
  const bands = params.goals.map(({ position, keys, curve }, i): Band => {
    const own = [...drawn.keys()].filter((agent) => drawn[agent] === i);
    const field = `goals[${i}]`;
    if (curve !== undefined) return bandOf(curveGoal(world, field, curve, own, radiusOf(own.length)), own);
    return bandOf(keyedGoal(world, field, position ? [{ frame: 0, position }] : (keys ?? [])), own);
  });
  return Array.from(drawn, (goal) => bands[goal]);
}

function herd(input: Input, agents: Agents, swarm: Swarm): Simulation {
  const { fps, cast } = input;
  warnOfSliding(cast, input.warn);
  const locomotions = locomotionsOf(input, agents);
  const state = makeFrame(agents);
  const { velocities, settings } = swarm;
  return {
    agents,
    groundAt: (x, _, z) => settings.groundAt(x, z),
    frameAt() {
      swarm.step(1 / fps);
      swarm.helm.write(state);
      for (let agent = 0, at = 0; agent < locomotions.length; agent++, at += 3) {
        const speed =
          Math.sqrt(velocities[at] ** 2 + velocities[at + 1] ** 2 + velocities[at + 2] ** 2) / agents.scale[agent];
        locomotions[agent].step(1 / fps, speed / fps, speed, state, agent);
      }
      return state;
    },
  };
}
