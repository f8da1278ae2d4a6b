import { InputError } from "@crowdfarm/common";
import { type Agents, makeFrame } from "@crowdfarm/crowd";
import { DEGREES, vec3At } from "@crowdfarm/geometry";
import { drawAgents } from "../agents.ts";
import { type Spread, TRAVEL } from "../fields.ts";
import { gaitsOf, sideOfTurn, TURNING_STACK_DEPTH } from "../locomotion.ts";
import { locomotionsOf, warnOfSliding } from "../locomotions.ts";
import { drawFrom, drawWeighted } from "../random.ts";
import type { CastClip, CastMember, Solver, SolverInput } from "../solver.ts";
import { orientationOf, store, transported } from "../turning.ts";
import { Births, birthFrames } from "./births.ts";
import { Creepers } from "./creepers.ts";
import { Drive } from "./drive.ts";
import { Field } from "./field.ts";
import { Graph } from "./graph.ts";
import type { CreepParams } from "./plan.ts";
import { sizeOf } from "./size.ts";
import { surfaceOf } from "./surface.ts";
import { Tasks, taskClipsOf } from "./tasks.ts";

type Input = SolverInput<CreepParams>;

/** Shares of a gait's speed; and spacings a second, for a character with no gait. */
const PACE: Spread = [0.9, 1.1];
/** A step takes nobody further than this many spacings, while a frame has no more than so many steps. */
const STRIDE = 0.35;
const MOST_STEPS = 16;
/** Seconds. */
const LONGEST_RUN_UP = 3600;

/** Agents that walk over guide meshes as those deform. */
export const creep: Solver<CreepParams> = async (given) => {
  const taskClips = taskClipsOf(given);
  const input = { ...given, cast: given.cast.map((member, i) => withoutActions(member, taskClips[i].flat())) };
  const { params, first, fps } = input;
  const size = sizeOf(input);
  const { spacing = size.spacing, shellGap = size.height, reach = Number.POSITIVE_INFINITY } = params;
  const frames = birthFrames(input);
  const ids = Float64Array.from(frames.keys());
  const agents = drawAgents(input, ids, TURNING_STACK_DEPTH + Math.min(1, params.tasks.length));
  agents.born = Float64Array.from(frames, (frame) => Math.max(first, frame));
  agents.frameAttributes = [...TRAVEL, "shell", "task"];
  warnOfSliding(input.cast, input.warn);

  const surface = surfaceOf(params.guide, input.guide, params.tieFrame ?? first, spacing);
  const graph = new Graph(surface);
  const curves = params.curves?.flatMap(input.curves);
  const field = curves && new Field(surface, graph, { curves, step: spacing / 2, reach, pull: params.pull });
  const tasks = new Tasks(input, agents, taskClips, surface, graph);
  const creepers = new Creepers(surface, ids.length, shellGap);
  const births = new Births(input, creepers, spacing, field);
  const cruises = cruisesOf(input, agents, spacing);
  const drive = new Drive(input, { creepers, field, tasks, spacing }, cruises);
  const fastest = cruises.reduce((a, b) => Math.max(a, b), 0);
  const steps = Math.min(MOST_STEPS, Math.ceil(fastest / fps / (STRIDE * spacing)));
  const locomotions = locomotionsOf(input, agents, true);
  const state = makeFrame(agents);
  const walked = new Float64Array(ids.length);
  let due = 0;

  function frameAt(frame: number) {
    creepers.rideTo(frame);
    for (let step = 1; step <= steps; step++) drive.step((frame - 1 + step / steps) / fps, 1 / (fps * steps));
    // An agent has a state on the frame before its birth.
    while (due < frames.length && frames[due] <= frame + 1) due++;
    births.bear(due);
    for (let agent = 0; agent < due; agent++) {
      const up = vec3At(creepers.ups, 3 * agent);
      const heading = transported(vec3At(creepers.headings, 3 * agent), vec3At(creepers.normals, 3 * agent), up);
      store(vec3At(creepers.places, 3 * agent), state.positions, agent);
      state.orientations.set(orientationOf(up, heading), 4 * agent);

      const [pace, distance, scale] = [drive.paces[agent], drive.distances[agent], agents.scale[agent]];
      locomotions[agent].step(
        1 / fps,
        (distance - walked[agent]) / scale,
        pace / scale,
        state,
        agent,
        drive.turns[agent],
      );
      walked[agent] = distance;
      if (params.tasks.length > 0) tasks.write(agent, state);
      const turn = drive.turns[agent] / DEGREES;
      const attributes = [pace, turn, distance, creepers.shells[agent], tasks.taskOf(agent)];
      state.attributes.set(attributes, attributes.length * agent);
    }
    if (frame === input.last && births.cramped > 0) {
      input.warn(
        `${births.cramped} of ${ids.length} agents were born on top of others. Widen the start, add shells, or spread the births over more frames`,
      );
    }
    return state;
  }

  for (let frame = startOf(input); frame < first - 1; frame++) frameAt(frame);
  return { agents, frameAt };
};

/** A clip that a task plays is not one to stand idle in, though the layer lists it. */
function withoutActions(member: CastMember, actions: CastClip[]): CastMember {
  const isAction = ({ index, gait }: CastClip) => !gait && actions.some((action) => action.index === index);
  const clips = member.clips.filter((clip) => !isAction(clip));
  return clips.some((clip) => !clip.gait && sideOfTurn(clip) < 0) ? { ...member, clips } : member;
}

/** The first frame of the run-up. */
function startOf({ params: { born, preRoll }, first, fps }: Input): number {
  if (!born) return first - 1 - Math.round(preRoll * fps);
  if (first - born[0] <= LONGEST_RUN_UP * fps) return born[0] - 1;
  throw new InputError(`born starts on frame ${born[0]}, over an hour before frame ${first}. Start it later`);
}

/** Metres a second. Unless the layer states them, each agent draws one of its gaits. */
function cruisesOf({ params, cast, random }: Input, { ids, character, scale }: Agents, spacing: number): Float64Array {
  const [gaitOf, speedOf] = ["gait", "speed"].map(random);
  const gaits = cast.map(({ clips }) => gaitsOf(clips.filter((clip) => sideOfTurn(clip) < 0)));
  return ids.map((id, agent) => {
    if (params.speed) return drawFrom(params.speed, speedOf(id));
    const own = gaits[character[agent]];
    const gait = own.at(drawWeighted(own, gaitOf(id)))?.gait;
    return (gait ? gait.speed * scale[agent] : spacing) * drawFrom(PACE, speedOf(id));
  });
}
