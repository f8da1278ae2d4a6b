// Turns a layer's fields into ground, places and paths, and refuses those that cannot be walked.
import { InputError, quote } from "@crowdfarm/common";
import type { Spread } from "../../fields.ts";
import { areaRegion } from "../../regions/area.ts";
import { bandRegion } from "../../regions/band.ts";
import { type Region, shapeRegion } from "../../regions/shape.ts";
import type { Shape } from "../../shapes.ts";
import type { SolverInput } from "../../solver.ts";
import type { Path, WalkParams } from "../plan.ts";
import type { Build } from "../terrain/bake.ts";
import { buildTerrain, type Terrain } from "../terrain/terrain.ts";
import { checkLength, Line } from "./lane.ts";
import { Place } from "./place.ts";

/** What a path names. */
export type Stop = { name: string; title: string; weight: number; islands: number[] } & (
  | { kind: "goal"; place: Place; wait: Spread }
  | { kind: "exit" | "wander"; place: Place }
  | { kind: "lane"; lines: Line[]; twoWay: boolean }
);

/** A walker takes one of a step's stops: the nearest, or else one at random. */
export interface Step {
  stops: Stop[];
  takesNearest: boolean;
}

/** Where walkers start, and where they go from there. */
export interface Source {
  place: Place;
  steps: Step[];
}

export interface Site {
  terrain: Terrain;
  start: Source | undefined;
  emitters: Source[];
}

const AREA_SPOTS = 4096;
const PLACE_SPOTS = 256;

export async function surveySite(input: SolverInput<WalkParams>, build: Build, blocks: number[]): Promise<Site> {
  const { area, goals, exits, lanes, emitters, count, path } = input.params;
  const curves = lanes.map(({ curve }) => checkLength(curve, input.curves(curve)));
  const bands = lanes.map(({ width }, lane) => bandRegion(curves[lane], width));
  const home = area ? areaRegion(area, input) : bands.length > 0 ? unionOf(bands) : undefined;
  const shapes = [...goals, ...exits, ...emitters];
  const named = [...(home ? [home] : []), ...bands, ...shapes.map(regionOf)];
  const floor = area?.along === undefined ? curves.at(0) : input.curves(area.along);
  const floorHeight = [area ?? {}, ...shapes].map(statedHeight).find((y) => y !== undefined) ?? floor?.[0].points[0][1];
  const terrain = await buildTerrain(
    input,
    build,
    named,
    named.length === 1 && area ? home : undefined,
    floorHeight ?? 0,
    blocks,
  );

  const placeOf = (title: string, shape: Shape) =>
    onGround(new Place(title, regionOf(shape), statedHeight(shape) !== undefined, terrain, PLACE_SPOTS).keepOneLevel());
  const stopAt = (kind: string, { name, weight, ...shape }: Shape & { name: string; weight: number }) => {
    const place = placeOf(`the ${kind} ${quote(name)}`, shape);
    return { name, weight, place, title: place.title, islands: [...place.spots.keys()] };
  };
  const stops: Stop[] = [
    ...lanes.map(({ curve: name, width, twoWay, weight }, lane): Stop => {
      const lines = curves[lane].map((curve) => new Line(curve, width, terrain));
      const islands = lines.flatMap((line) => line.islands);
      return { kind: "lane", name, title: `the lane ${quote(name)}`, weight, twoWay, lines, islands };
    }),
    ...goals.map((goal): Stop => ({ kind: "goal", wait: goal.wait, ...stopAt("goal", goal) })),
    ...exits.map((exit): Stop => ({ kind: "exit", ...stopAt("exit", exit) })),
  ];

  const hasHeight = !area || (area.ground ?? area.along ?? statedHeight(area)) !== undefined;
  const isUsed = home && (count > 0 || stops.length === 0);
  const homePlace =
    isUsed && onGround(new Place(area ? "the area" : "the lanes", home, hasHeight, terrain, AREA_SPOTS));
  if (homePlace) homePlace.keepOwnLevel();
  if (homePlace && stops.length === 0) {
    const islands = [...homePlace.spots.keys()];
    stops.push({ kind: "wander", name: "", title: homePlace.title, weight: 1, place: homePlace, islands });
  }

  const start = homePlace && count > 0 ? { place: homePlace, steps: stepsOf(path, stops, true) } : undefined;
  const emitted = emitters.map((emitter, i) => ({
    place: placeOf(`emitters[${i}]`, emitter).keepOwnLevel(),
    steps: stepsOf(emitter.path ?? path, stops, false),
  }));
  checkReach(start ? [start, ...emitted] : emitted, input);
  return { terrain, start, emitters: emitted };
}

/** With no path: a lane, a goal and an exit, of those that there are. */
function stepsOf(path: Path | undefined, stops: Stop[], isPlaced: boolean): Step[] {
  if (path)
    return path.map((step) => ({
      stops: stops.filter(({ name }) => [step].flat().includes(name)),
      takesNearest: false,
    }));
  return ["lane", "goal", "exit", "wander"]
    .map((kind) => ({
      stops: stops.filter((stop) => stop.kind === kind),
      takesNearest: kind === "lane" || (kind === "exit" && isPlaced),
    }))
    .filter((step) => step.stops.length > 0);
}

/** Each source keeps the islands from which its whole path can be walked. Each stop must be in reach of one. */
function checkReach(sources: Source[], { warn }: SolverInput<unknown>): void {
  const unreachable = (stop: Stop, { place }: Source) =>
    new InputError(
      `${stop.title} cannot be reached from ${place.title}. A wall, a drop, a narrow gap, or ground beyond maxStep or maxSlope lies between. Move it, or open a way`,
    );
  for (const source of sources) {
    const { spots, title } = source.place;
    for (const { stops } of source.steps) {
      const cutOff = [...spots.keys()].filter((island) => !stops.some(({ islands }) => islands.includes(island)));
      if (cutOff.length === spots.size) throw unreachable(stops[0], source);
      if (cutOff.length > 0)
        warn(`a part of ${title} is left empty, since ${stops[0].title} cannot be reached from it`);
      for (const island of cutOff) spots.delete(island);
    }
  }
  const uses = sources.flatMap((source) =>
    source.steps.flatMap(({ stops }) => stops.map((stop) => ({ stop, source }))),
  );
  const reached = uses.filter(({ stop, source }) => stop.islands.some((island) => source.place.spots.has(island)));
  const missed = uses.find(({ stop }) => !reached.some((use) => use.stop === stop));
  if (missed) throw unreachable(missed.stop, missed.source);
}

function onGround(place: Place): Place {
  if (place.spots.size > 0) return place;
  throw new InputError(
    `there is no walkable ground in ${place.title}. Check that it lies over the set and outside its solids, on ground within maxSlope that has room for a body. For a flat floor, give the layer \`set: []\``,
  );
}

function regionOf(shape: Shape): Region {
  const region = shapeRegion(shape);
  if (!region) throw new Error("the schema let through a place with no outline");
  return region;
}

function statedHeight({ center, polygon }: Shape): number | undefined {
  const point = polygon?.[0] ?? center;
  return point?.length === 3 ? point[1] : undefined;
}

function unionOf(regions: Region[]): Region {
  const bound = (pick: typeof Math.min, end: "low" | "high", axis: number) =>
    pick(...regions.map((it) => it[end][axis]));
  return {
    low: [bound(Math.min, "low", 0), bound(Math.min, "low", 1)],
    high: [bound(Math.max, "high", 0), bound(Math.max, "high", 1)],
    heightAt: (x, z) => regions.reduce((y, region) => (Number.isNaN(y) ? region.heightAt(x, z) : y), Number.NaN),
  };
}
