import { buildHuman } from "@crowdfarm/character";
import { Crowd } from "@crowdfarm/crowd";
import { readTable } from "@crowdfarm/importers";
import { z } from "zod";
import { solvers } from "../index.ts";
import { solverPlans } from "../plan.ts";
import { makeRandom } from "../random.ts";

export const human = buildHuman();

export function member(name, clips, weight = 1) {
  const cast = human.clips.flatMap((clip, index) =>
    clips.includes(clip.name) ? [{ index, clip, gait: clip.gait, weight: 1 }] : [],
  );
  return { name, model: human, weight, clips: cast };
}

/** Runs a solver from frame 1 on. */
export async function simulate(
  solver,
  fields,
  { last = 1, table = "", cast = [member("person", ["idle", "walk", "run"])], ...more } = {},
) {
  const warnings = [];
  const { agents, frameAt } = await solvers[solver]({
    params: z.object(solverPlans[solver].fields).parse(fields),
    cast,
    first: 1,
    last,
    fps: 24,
    random: makeRandom(0, "layer"),
    table: async () => readTable({ main: "t.csv", files: new Map([["t.csv", Buffer.from(table)]]) }),
    warn: (warning) => warnings.push(warning),
    ...more,
  });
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
