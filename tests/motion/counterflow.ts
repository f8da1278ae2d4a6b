import { boxModel } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { SetPiece } from "@crowdfarm/crowd";
import { solvers, withPlantedFeet } from "@crowdfarm/solvers";
import { solverPlans } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { FPS } from "./feet.ts";

const box = (size, position) =>
  new SetPiece(boxModel(size), { keys: [{ frame: 0, position, rotation: [0, 0, 0], scale: [1, 1, 1] }] });

/** The `walk` solver, to and fro along a corridor that may climb stairs in its middle. */
export async function counterflow(member, count, treads) {
  const width = count / 6;
  const steps = Array.from({ length: treads }, (_, i) =>
    box([width, 0.17, 8 - 0.29 * i], [0, 0.17 * (i + 0.5), 4 + 0.145 * i]),
  );
  const ground = (_, z) => 0.17 * Math.min(treads, Math.max(0, Math.floor(z / 0.29) + 1));
  const goals = [-6.5, 6.5].map((z, i) => ({
    name: `end${i}`,
    center: [0, ground(0, z), z],
    size: [width - 1, 1.5],
    wait: [0, 2],
  }));
  const params = z
    .object(solverPlans.walk.fields)
    .parse({ count, area: { center: [0, 0, -4], size: [width - 1, 7] }, goals, preRoll: 12 });
  const set = [box([width, 1, 16], [0, -0.5, 0]), ...steps];
  const input = {
    params,
    cast: [member],
    first: 1,
    last: 10 * FPS,
    fps: FPS,
    random: makeRandom(0, "feet"),
    set,
    warn() {},
  };
  const solved = await solvers.walk(input);
  const frames = Array.from({ length: input.last + 2 }, (_, frame) => structuredClone(solved.frameAt(frame)));
  const free = { ...solved, frameAt: (frame) => frames[frame] };
  return { free, locked: () => withPlantedFeet(free, input), last: input.last, ground };
}
