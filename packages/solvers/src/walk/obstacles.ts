// Other layers, which walkers keep clear of and which take no notice of them.
import { boxModel, type Model, restBounds } from "@crowdfarm/character";
import { headingAt } from "@crowdfarm/geometry";
import { TOW } from "../moving-fields.ts";
import type { OtherLayer, SolverInput } from "../solver.ts";
import type { WalkParams } from "./plan.ts";

/** A person's radius, as a share of their height. */
export const RADIUS_A_HEIGHT = 0.2 / 1.75;
/** A model with this many joints, and taller than it is deep, is a person. Its arms may be spread in its rest pose. */
const PERSON_JOINTS = 10;
/** Metres. What moves less than this between any two frames that are looked at is parked. */
const PARKED = 0.01;
const FRAMES_BETWEEN_LOOKS = 6;

export interface Obstacle {
  layer: number;
  agent: number;
  /** In its own space, scaled: the least x, y and z, then the greatest. */
  bounds: number[];
}

export interface Obstacles {
  layers: OtherLayer[];
  /** Passed like any walker. */
  people: Obstacle[];
  /** Given way to. */
  vehicles: Obstacle[];
  /** The triangles of boxes round what never moves, which are cut out of the navigation mesh. */
  parked: number[];
}

export function findObstacles({ params, layer: layerNamed, first, last }: SolverInput<WalkParams>): Obstacles {
  const layers = (params.obstacles ?? []).map((name) => layerNamed(name));
  const found: Obstacles = { layers, people: [], vehicles: [], parked: [] };
  layers.forEach((other, layer) => {
    const { character, scale, attributes } = other.agents;
    const tows = attributes.find(({ name }) => name === TOW)?.values;
    const boxes = other.models.map((model) => Array.from(restBounds(model)));
    const arePeople = other.models.map((model, i) => isPerson(model, boxes[i]));
    const all = Array.from(character, (own, agent) => ({
      layer,
      agent,
      bounds: boxes[own].map((it, i) => it * scale[agent] - (i === 2 ? Number(tows?.[agent]) || 0 : 0)),
    }));
    let parked = all.filter(
      ({ agent }) => !arePeople[character[agent]] && other.isAlive(agent, first) && other.isAlive(agent, last),
    );
    const start = other.frameAt(first);
    const [positions, orientations] = [start.positions.slice(), start.orientations.slice()];
    for (let frame = first; frame < last && parked.length > 0; frame += FRAMES_BETWEEN_LOOKS) {
      const now = other.frameAt(Math.min(last, frame + FRAMES_BETWEEN_LOOKS));
      const isSame = (a: Float32Array, b: Float32Array, width: number, agent: number) =>
        a.subarray(width * agent, width * (agent + 1)).every((it, i) => Math.abs(it - b[width * agent + i]) < PARKED);
      parked = parked.filter(
        ({ agent }) => isSame(now.positions, positions, 3, agent) && isSame(now.orientations, orientations, 4, agent),
      );
    }
    const isParked = new Set(parked);
    for (const obstacle of all) {
      const { agent, bounds } = obstacle;
      if (!isParked.has(obstacle)) (arePeople[character[agent]] ? found.people : found.vehicles).push(obstacle);
      else
        found.parked.push(...boxTriangles(bounds, positions.subarray(3 * agent), headingAt(orientations, 4 * agent)));
    }
  });
  return found;
}

function isPerson({ skeleton }: Model, bounds: number[]): boolean {
  return skeleton.joints.length >= PERSON_JOINTS && bounds[4] - bounds[1] > bounds[5] - bounds[2];
}

const [UNIT_BOX] = boxModel([1, 1, 1]).lods[0];

function boxTriangles(bounds: number[], position: Float32Array, heading: number): number[] {
  const [sine, cosine] = [Math.sin(heading), Math.cos(heading)];
  return Array.from(UNIT_BOX.indices).flatMap((vertex) => {
    const [x, y, z] = [0, 1, 2].map((axis) => bounds[axis + (UNIT_BOX.positions[3 * vertex + axis] > 0 ? 3 : 0)]);
    return [position[0] + x * cosine + z * sine, position[1] + y, position[2] + z * cosine - x * sine];
  });
}
