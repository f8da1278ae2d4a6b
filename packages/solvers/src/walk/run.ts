import { restSize } from "@crowdfarm/character";
import { makeFrame } from "@crowdfarm/crowd";
import { drawAgents, setHeading } from "../agents.ts";
import { drawFrom } from "../random.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { Clips, WALK_STACK_DEPTH } from "./clips.ts";
import { HUMAN_RADIUS } from "./motion/bodies.ts";
import { findObstacles, RADIUS_A_HEIGHT } from "./obstacles.ts";
import { surveySite } from "./places/site.ts";
import type { WalkParams } from "./plan.ts";
import { drawRoster } from "./roster.ts";
import type { Build } from "./terrain/bake.ts";
import { type Setup, World } from "./world.ts";

type Input = SolverInput<WalkParams>;

/** The highest step by default, as a share of a walker's height: 0.3 m for 1.75 m. */
const STEP_A_HEIGHT = 0.3 / 1.75;
/** Seconds that an emitter may fall behind without a warning. */
const LATE = 3;

/** People who find their way over the set, and round one another. */
export const walk: Solver<WalkParams> = async (input) => {
  const { params, fps, first, last } = input;
  const build = buildOf(input);
  const obstacles = findObstacles(input);
  const site = await surveySite(input, build, obstacles.parked);
  const start = first - 1 - Math.round(params.preRoll * fps);
  const roster = drawRoster(input, start / fps, last / fps);
  const middleScale = drawFrom(params.scale, 0.5);
  const radii = Float64Array.from(drawAgents(input, roster.ids, 0).scale, (it) => (build.radius * it) / middleScale);
  const setup = { input, site, roster, obstacles, radii, start };

  const { born, dies } = livesOf(setup);
  const walkers = Int32Array.from(born.keys()).filter((walker) => born[walker] <= dies[walker]);
  const ofWalkers = (values: ArrayLike<number>) => Float64Array.from(walkers, (walker) => values[walker]);
  const agents = drawAgents(input, ofWalkers(roster.ids), WALK_STACK_DEPTH);
  agents.born = ofWalkers(born);
  agents.dies = ofWalkers(dies);
  const bookings = [roster.placed, ...roster.emitted].flat();
  agents.attributes.push(
    { name: "group", values: ofWalkers(bookings.flatMap(({ id, members }) => members.map(() => id))) },
    { name: "groupSize", values: ofWalkers(bookings.flatMap(({ members }) => members.map(() => members.length))) },
  );
  if (params.groups) agents.frameAttributes.push("talking");

  const world = new World(setup);
  const clips = new Clips(input, agents);
  const state = makeFrame(agents);
  const { x, y, z, heading, speed } = world.bodies;
  return {
    agents,
    frameAt(frame) {
      while (world.frame < frame) world.advance();
      for (let agent = 0; agent < walkers.length; agent++) {
        if (frame < agents.born[agent] - 1 || frame > agents.dies[agent] + 1) continue;
        const walker = walkers[agent];
        state.positions[3 * agent] = x[walker];
        state.positions[3 * agent + 1] = y[walker];
        state.positions[3 * agent + 2] = z[walker];
        setHeading(state, agent, heading[walker]);
        clips.step(1 / fps, speed[walker], world.isTalking[walker] === 1, state, agent);
        if (params.groups) state.attributes[agent] = world.isTalking[walker];
      }
      return state;
    },
    groundAt: (x, y, z) => site.terrain.ground.heightAt(x, y, z),
  };
};

/** For the cast's mean height. */
function buildOf({ params, cast }: Input): Build {
  const weights = cast.reduce((sum, { weight }) => sum + weight, 0);
  const heights = cast.reduce((sum, { model, weight }) => sum + weight * restSize(model)[1], 0);
  const height = (heights / weights) * drawFrom(params.scale, 0.5) || HUMAN_RADIUS / RADIUS_A_HEIGHT;
  const { radius = RADIUS_A_HEIGHT * height, maxStep = STEP_A_HEIGHT * height, maxSlope } = params;
  return { radius, height, maxStep, maxSlope };
}

/**
 * By walker of the roster. Where people come and go, the whole simulation is run once to learn when: that costs time,
 * where keeping its frames would cost memory in proportion to their number.
 */
function livesOf(setup: Setup): { born: Float64Array; dies: Float64Array } {
  const { input, roster, site } = setup;
  const { first, last, fps } = input;
  const mayLeave = site.start?.steps.some(({ stops }) =>
    stops.some(
      (stop) => stop.kind === "exit" || (stop.kind === "lane" && !stop.twoWay && stop.lines.some((it) => !it.closed)),
    ),
  );
  if (!mayLeave && site.emitters.length === 0)
    return { born: roster.ids.map(() => first), dies: roster.ids.map(() => last) };

  const world = new World(setup);
  while (world.frame <= last) world.advance();
  world.queues.forEach(({ next }, emitter) => {
    const waiting = roster.emitted[emitter].slice(next).filter(({ due }) => due < last / fps - LATE);
    if (waiting.length === 0) return;
    const people = waiting.reduce((sum, { members }) => sum + members.length, 0);
    input.warn(`emitters[${emitter}] had no room for ${people} of its walkers. Widen it, or lower its rate`);
  });
  const born = world.entered.map((frame) => Math.max(first, frame + 1));
  const dies = world.left.map((frame) => Math.min(last, frame - 1));
  if (born.length > 0 && born.every((frame, walker) => frame > dies[walker])) {
    input.warn(
      "nobody is left by the first frame, or has come by the last. Check preRoll and the emitters' startFrame",
    );
  }
  return { born, dies };
}
