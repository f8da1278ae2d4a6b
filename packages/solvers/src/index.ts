import { creep } from "./creep/run.ts";
import { flock } from "./flock/run.ts";
import { flood } from "./flood/run.ts";
import { flyers } from "./flyers/run.ts";
import { pack } from "./pack/run.ts";
import { particles } from "./particles/run.ts";
import type { SolverName } from "./plan.ts";
import type { Solver } from "./solver.ts";
import { stadium } from "./stadium/run.ts";
import { stand } from "./stand/run.ts";
import { strand } from "./strand/run.ts";
import { traffic } from "./traffic/run.ts";
import { walk } from "./walk/run.ts";

export { tintDrawer } from "./agents.ts";
export { withCarrots, withoutTurns } from "./carrots/run.ts";
export { cellsOf } from "./cells.ts";
export { type SettledContacts, withContacts } from "./contacts/run.ts";
export { withPlantedFeet } from "./feet/planted-feet.ts";
export { Guide } from "./guide/guide.ts";
export { gaitsOf, LOCOMOTION_STACK_DEPTH, Locomotion, sideOfTurn } from "./locomotion.ts";
export { drawWeighted } from "./random.ts";
export { Reel, Spool } from "./reel.ts";
export { withMotion } from "./sequencer/run.ts";
export type * from "./solver.ts";
export { withTravel } from "./travel.ts";

/** Each takes the parameters that its plan's fields give. */
export const solvers: Record<SolverName, Solver<never>> = {
  stand,
  particles,
  stadium,
  traffic,
  flyers,
  flock,
  walk,
  pack,
  flood,
  creep,
  strand,
};
