import { loopTime } from "@crowdfarm/character";
import { makeFrame } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
import { drawAgents } from "../agents.ts";
import { sizeOf } from "../creep/size.ts";
import { surfaceOf } from "../creep/surface.ts";
import { Guide } from "../guide/guide.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { orientationOf, store, turned } from "../turning.ts";
import { spansOf } from "./anchors.ts";
import { crawl, ridersOf } from "./cylinder.ts";
import { endsOf, hang } from "./hanging.ts";
import { bearingOf, holdersOf } from "./holders.ts";
import { Obstacles } from "./obstacles.ts";
import { END_BAND, partsOf } from "./parts.ts";
import type { StrandParams } from "./plan.ts";
import { Sleeve } from "./sleeve.ts";

type Input = SolverInput<StrandParams>;

/** The default radius, in the heights at which agents stack. */
const RADIUS = 0.4;

/** Chains of agents that hang between surfaces as those move. */
export const strand: Solver<StrandParams> = async (input) => {
  const { params, first, fps } = input;
  const size = sizeOf(input);
  const { spacing = size.spacing, radius = RADIUS * size.height, tieFrame = first } = params;
  const build = { spacing, radius, height: size.height };
  const names = [...new Set(params.strands.flatMap(({ from, to }) => [from.guide, to.guide]))];
  const surface = surfaceOf(names, input.guide, tieFrame, Number.POSITIVE_INFINITY);
  const obstacles = new Obstacles(obstaclesOf(input, names), tieFrame, radius + size.height);
  const spans = params.count > 0 ? spansOf(input, surface, obstacles, spacing) : [];

  const holders = holdersOf(input, surface, spans, spacing);
  const holding = holders.length;
  const lengths = spans.map(({ length }) => length);
  const riders = ridersOf(input, lengths, holding, build);
  const strands = [
    ...holders.map((_, agent) => Math.floor(agent / (2 * params.ends.count))),
    ...riders.map(({ strand }) => strand),
  ];
  const bands = [...holders.map(() => END_BAND), ...riders.map(({ band }) => band)];
  const agents = drawAgents(input, Float64Array.from(bands.keys()), 1);
  agents.attributes.push(
    { name: "strand", values: Float64Array.from(strands) },
    { name: "band", values: Float64Array.from(bands) },
  );
  const parts = partsOf(input, agents, bands);

  const start = first - 2 - Math.round(params.preRoll * fps);
  surface.moveTo(start);
  obstacles.moveTo(start);
  const wires = spans.map((span) => hang(span, surface, obstacles, params, spacing / 2));
  const sleeves = wires.map((wire) => new Sleeve(wire));

  function stepTo(frame: number): void {
    const watched = wires.map((wire) => obstacles.watch(wire, 1 / fps));
    obstacles.moveTo(frame);
    surface.moveTo(frame);
    wires.forEach((wire, i) => {
      wire.advance(1 / fps, endsOf(surface, spans[i]), params, watched[i]());
      sleeves[i].update(1 / fps);
    });
  }
  for (let frame = start + 1; frame < first - 1; frame++) stepTo(frame);

  const state = makeFrame(agents);
  function put(agent: number, frame: number, place: Vec3, up: Vec3, heading: Vec3): void {
    const { clip, start, rate } = parts[agent];
    store(place, state.positions, agent);
    state.orientations.set(orientationOf(up, heading), 4 * agent);
    if (!clip) return;
    state.clips[agent] = clip.index;
    state.times[agent] = loopTime(clip.clip, start + (rate * frame) / fps);
    state.weights[agent] = 1;
  }

  return {
    agents,
    frameAt(frame) {
      stepTo(frame);
      holders.forEach((holder, agent) => {
        put(agent, frame, surface.placeOf(holder.spot), ...bearingOf(surface, holder));
      });
      riders.forEach((rider, i) => {
        const { speed } = parts[holding + i];
        if (speed > 0) crawl(rider, speed / fps, build);
        const { strand, along, round, radius, heading } = rider;
        const { place, tangent, outwards } = sleeves[strand].at(along / lengths[strand], round, radius);
        put(holding + i, frame, place, outwards, turned(tangent, outwards, heading));
      });
      return state;
    },
  };
};

/** The strands' own guides, and those that the layer names or else the still set. */
function obstaclesOf({ params, guide, set }: Input, names: string[]): Guide[] {
  const guides = [...new Set([...names, ...(params.obstacles ?? [])])].map(guide);
  const scenery = params.obstacles ? [] : set.filter((piece) => guides.every((known) => known.piece !== piece));
  return [...guides, ...scenery.map((piece) => new Guide(piece))].filter(({ triangles }) => triangles.length > 0);
}
