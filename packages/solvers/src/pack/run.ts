import { restSize } from "@crowdfarm/character";
import { quote, type Random, remembering } from "@crowdfarm/common";
import { type Agents, makeFrame } from "@crowdfarm/crowd";
import { DEGREES, multiplyQuatsAt, rotateVector, turnAbout } from "@crowdfarm/geometry";
import { drawAgents } from "../agents.ts";
import { looping } from "../looping.ts";
import { drawFrom } from "../random.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { fillGuide } from "./fill.ts";
import { noiseFlow, withCurves } from "./flow.ts";
import { sidesOf } from "./lattice.ts";
import { Mass } from "./mass.ts";
import type { PackParams } from "./plan.ts";
import { postureOf } from "./postures.ts";
import { tintByMaterial } from "./tints.ts";

type Input = SolverInput<PackParams>;

const RADIUS_OF_SIZE = 1 / 5;
const EDDIES_A_SIDE = 8;
const NOISE_BESIDE_CURVES = 0.3;
/** A mean overlap above this share of their radii means that the spheres have no room. */
const CRUSHED = 0.1;
/** Head first, and face down. */
const LYING = turnAbout(0, Math.PI / 2, [0, 0, 0, 1]);

/** A body of agents that fills a moving guide, and flows through it. */
export const pack: Solver<PackParams> = async (input) => {
  const { params, cast, first, fps, warn } = input;
  const agents = drawAgents(
    input,
    Float64Array.from({ length: params.count }, (_, id) => id),
    1,
  );
  const state = makeFrame(agents);
  const random = withTimings(input.random, params.timings);
  const played = looping({ ...input, random }, agents, state);
  if (params.count === 0) return played;

  const setup = massOf(input, agents);
  if (params.grow) agents.scale = agents.scale.map((scale) => scale * setup.growth);
  const postures = cast.map((member) =>
    remembering((clip: number) =>
      postureOf(
        member,
        member.clips.find(({ index }) => index === clip),
      ),
    ),
  );
  const postureAt = Array.from(agents.character, (character, agent) => postures[character](state.clips[agent]));
  const [speedOf, rollOf, facingOf] = ["speed", "roll", "facing"].map(random);
  const veers = Float32Array.from(agents.ids, (id) => (2 * facingOf(id) - 1) * params.facingJitter * DEGREES);
  const strides = Float32Array.from(
    agents.ids,
    (id, agent) =>
      (params.flow.drift + postureAt[agent].speed * drawFrom(params.speed, speedOf(id)) * agents.scale[agent]) / fps,
  );
  const [leans, middles] = [0, 1].map(() => new Float32Array(4 * params.count));
  agents.ids.forEach((id, agent) => {
    const lean = turnAbout(2, (2 * rollOf(id) - 1) * params.roll * DEGREES, leans.subarray(4 * agent, 4 * agent + 4));
    if (params.lie && postureAt[agent].isUpright) multiplyQuatsAt(lean, 0, LYING, 0, lean, 0);
    rotateVector(lean, 0, postureAt[agent].middle, 0, middles, 4 * agent);
    for (let axis = 0; axis < 3; axis++) middles[4 * agent + axis] *= agents.scale[agent];
  });

  const mass = new Mass({ ...setup, start: first - 1, home: first, fps, strides, veers, leans, middles });
  tintByMaterial(input, agents, mass);
  let isCrushed = false;
  return {
    agents,
    frameAt(frame) {
      while (mass.frame < frame) mass.step();
      if (mass.overlap > CRUSHED && !isCrushed) {
        isCrushed = true;
        warn(
          `from frame ${frame} the guide ${quote(params.guide)} has too little room, so agents overlap. Lower the count`,
        );
      }
      mass.bearings.place(played.frameAt(frame));
      return state;
    },
  };
};

/** Agents of one timing and clip have exactly one pose, which later stages then work out once. */
function withTimings(random: Random, timings: number): Random {
  const timingOf = random("timing");
  return (purpose) => {
    const stream = random(purpose);
    return purpose === "phase" || purpose === "speed" ? (id) => stream(Math.floor(timingOf(id) * timings)) : stream;
  };
}

function massOf({ params, cast, first, random, ...input }: Input, { character, scale }: Agents) {
  const guide = input.guide(params.guide);
  const sizes = cast.map(({ model }) => params.radius ?? RADIUS_OF_SIZE * Math.max(...restSize(model)));
  const radii = scale.map((own, agent) => own * sizes[character[agent]]);
  const radius = Math.cbrt(radii.reduce((sum, own) => sum + own ** 3, 0) / radii.length);
  const filling = fillGuide(guide, first - 1, params, radius, random("position"));

  const { curves = [], noise = curves.length > 0 ? NOISE_BESIDE_CURVES : 1 } = params.flow;
  const size = params.flow.size ?? Math.max(...sidesOf(guide.pointsAt(first))) / EDDIES_A_SIDE;
  const eddies = noiseFlow(size, noise, random("flow"));
  const flow = withCurves(eddies, curves.flatMap(input.curves), radius);
  return { ...filling, guide, flow, radii: radii.map((own) => own * filling.growth) };
}
