import { buildHuman, jointMatrices } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { Crowd } from "@crowdfarm/crowd";
import { readTable } from "@crowdfarm/importers";
import { z } from "zod";
import { solvers, withMotion } from "../index.ts";
import { motionSchema, solverPlans } from "../plan.ts";

export const human = buildHuman();

export function member(name, clips, weight = 1) {
  const cast = human.clips.flatMap((clip, index) =>
    clips.includes(clip.name) ? [{ index, clip, gait: clip.gait, weight: 1 }] : [],
  );
  return {
    name,
    model: human,
    weight,
    clips: cast,
    named: new Map(human.clips.map((clip, index) => [clip.name, { index, clip, gait: clip.gait, weight: 1 }])),
  };
}

/** What a solver is given, from frame 1 on. */
export function inputFor(solver, fields, { table = "", ...more }) {
  return {
    params: z.object(solverPlans[solver].fields).parse(fields),
    first: 1,
    fps: 24,
    random: makeRandom(0, "layer"),
    table: async () => readTable({ main: "t.csv", files: new Map([["t.csv", Buffer.from(table)]]) }),
    set: [],
    ...more,
  };
}

/** Runs a solver, and keeps its frames. */
export async function simulate(
  solver,
  fields,
  { motion = undefined, last = 1, cast = [member("person", ["idle", "walk", "run"])], ...more } = {},
) {
  const warnings = [];
  const input = inputFor(solver, fields, { cast, last, warn: (warning) => warnings.push(warning), ...more });
  const solved = await solvers[solver](input);
  const { agents, frameAt } = motion ? withMotion(solved, motionSchema.parse(motion), input) : solved;
  const frames = new Map(Array.from({ length: last + 2 }, (_, frame) => [frame, structuredClone(frameAt(frame))]));
  const crowd = new Crowd(
    agents,
    cast.map(({ model }) => model),
    frames,
    0,
  );
  const each = (read) => Array.from(agents.ids, (_, agent) => read(agent));
  return {
    crowd,
    agents,
    warnings,
    fps: input.fps,
    /** Each joint's place in the model's space. */
    joints(agent, frame) {
      const { skeleton } = crowd.modelOf(agent);
      const [pose, matrices] = [skeleton.restPose.slice(), []];
      crowd.pose(agent, frame, 0, pose);
      jointMatrices(skeleton, pose, matrices);
      return Object.fromEntries(
        skeleton.joints.map((name, joint) => [name, matrices.slice(12 * joint + 9, 12 * joint + 12)]),
      );
    },
    /** The entries of an agent's stack that weigh anything. */
    playing(agent, frame) {
      const { clips, times, weights } = crowd.frame(frame);
      const depth = weights.length / crowd.count;
      const entries = Array.from({ length: depth }, (_, i) => agent * depth + i).filter((at) => weights[at] > 0);
      return entries.map((at) => ({
        clip: crowd.modelOf(agent).clips[clips[at]].name,
        time: times[at],
        weight: weights[at],
      }));
    },
    positions: (frame = 1) => each((agent) => [...crowd.transform(agent, frame, 0).subarray(0, 3)]),
    /** Degrees from +Z towards +X, from -180 to 180. */
    headings: (frame = 1) =>
      each((agent) => {
        const matrix = [];
        crowd.matrix(agent, frame, 0, matrix, 0);
        return (Math.atan2(matrix[6], matrix[8]) * 180) / Math.PI;
      }),
  };
}
