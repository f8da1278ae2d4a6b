// How much room characters and elements take, with all that they may spawn. Every figure errs on the large side.
import { type Model, restSize, samplePose } from "@crowdfarm/character";
import { LIMITS, remembering } from "@crowdfarm/common";
import {
  addBoxToBounds,
  addPointsToBounds,
  boxFromBounds,
  emptyBounds,
  type Floats,
  identityAffine,
  makeTransform,
  matrixOf,
  productOf,
  quatFromEuler,
} from "@crowdfarm/geometry";
import { JointBoxes } from "@crowdfarm/optimize";
import type { Element, Part, Spawn } from "./blueprint.ts";

/** For blends, modifiers and look-alikes, which may reach further than any one clip. */
const SLACK = 1.3;
/** Seconds between the poses that are measured. */
const STEP = 0.1;

export function spawnTransform({
  position,
  rotation,
  scale,
}: Pick<Spawn, "position" | "rotation" | "scale">): number[] {
  return makeTransform(position, quatFromEuler(rotation), [scale, scale, scale]);
}

/** Those of some spawns that still happen in an element or on an agent of a generation. Placements are generation 0. */
export function spawnsAt<Own extends Pick<Spawn, "depth">>(spawns: Own[], generation: number): Own[] {
  return spawns.filter(({ depth = LIMITS.spawnDepth }) => generation < depth);
}

export function grown(bounds: Float64Array, by: number): Float64Array {
  for (let i = 0; i < 6; i++) bounds[i] += i < 3 ? -by : by;
  return bounds;
}

function farthestCorner(bounds: Floats): number {
  if (!Number.isFinite(bounds[0])) return 0;
  return Math.hypot(...[0, 1, 2].map((axis) => Math.max(-bounds[axis], bounds[3 + axis])));
}

function longestSide(bounds: Floats): number {
  return Math.max(0, ...[0, 1, 2].map((axis) => bounds[3 + axis] - bounds[axis]));
}

export class Extents {
  readonly #models: Model[];

  constructor(models: Model[]) {
    this.#models = models;
  }

  /** The longest side of a character at rest. */
  readonly characterSize = remembering((character: number) => Math.max(...restSize(this.#models[character])));

  readonly setBounds = remembering(({ set }: Element) => {
    const bounds = emptyBounds();
    for (const piece of set) for (const { positions } of piece.meshes(0, 0)) addPointsToBounds(positions, bounds);
    return bounds;
  });

  /** The longest side of what a spawn makes, without what that spawns in turn, before its scale. */
  readonly spawnSize = remembering(({ element, cast = [] }: Spawn): number => {
    const sizeOf = (members: { character: number }[]) =>
      Math.max(0, ...members.map(({ character }) => this.characterSize(character)));
    if (!element) return sizeOf(cast);
    const parts = element.parts.map((part) => longestSide(this.#paths(part)) + this.#scale(part) * sizeOf(part.cast));
    return Math.max(longestSide(this.setBounds(element)), ...parts) || longestSide(this.elementBounds(element, 1));
  });

  /** How far from where it stands an agent of a part, and all that it carries, can reach at some scale. */
  agentReach(part: Part, generation: number): (own: number, scale: number) => number {
    const spawns = spawnsAt(part.spawns, generation);
    const behind = Math.max(0, ...spawns.map(({ behind = 0, count = 1 }) => behind * count));
    const carried = Math.max(
      0,
      ...spawns.map(
        (spawn) =>
          Math.hypot(...spawn.position) + spawn.scale * farthestCorner(this.spawnBounds(spawn, generation + 1)),
      ),
    );
    const radii = this.#radii(part);
    return (own, scale) => behind + scale * (radii[own] + SLACK * carried);
  }

  /** Of what a spawn makes as a generation, before its own transform. */
  spawnBounds(spawn: Spawn, generation: number): Float64Array {
    return spawn.element ? this.elementBounds(spawn.element, generation) : this.#castBounds(spawn);
  }

  /** A placement's own set is left out, since it is delivered whether or not the placement is expanded. */
  elementBounds(element: Element, generation: number): Float64Array {
    const known = this.#byGeneration(element);
    known[generation] ??= this.#measure(element, generation);
    return known[generation];
  }

  #measure(element: Element, generation: number): Float64Array {
    const bounds = generation > 0 ? this.setBounds(element).slice() : emptyBounds();
    for (const part of element.parts.filter(({ recording }) => recording.agents.ids.length > 0)) {
      const reach = this.agentReach(part, generation);
      const most = Math.max(...part.cast.map((_, own) => reach(own, this.#scale(part))));
      addPointsToBounds(grown(this.#paths(part).slice(), most), bounds);
    }
    for (const spawn of spawnsAt(element.spawns, generation)) {
      const [spawned, box] = [this.spawnBounds(spawn, generation + 1), identityAffine()];
      boxFromBounds(spawned, box, 0);
      if (Number.isFinite(spawned[0])) addBoxToBounds(productOf(matrixOf(spawnTransform(spawn)), box), 0, bounds);
    }
    return bounds;
  }

  readonly #byGeneration = remembering((_: Element): Float64Array[] => []);
  readonly #paths = remembering(({ recording }: Part) => recording.bounds());
  readonly #scale = remembering(({ recording }: Part) => recording.agents.scale.reduce((a, b) => Math.max(a, b), 0));
  readonly #boxes = remembering((character: number) => new JointBoxes([this.#models[character]]));

  readonly #radii = remembering(({ cast, recording }: Part) =>
    cast.map(({ character }, own) => this.#radius(character, [...recording.played[own]])),
  );

  readonly #castBounds = remembering(({ cast = [] }: Spawn) => {
    const radii = cast.map(({ character, clips }) =>
      this.#radius(
        character,
        clips.map(({ index }) => index),
      ),
    );
    return grown(new Float64Array(6), Math.max(...radii));
  });

  /** By character, then by clip; -1 is the rest pose. */
  readonly #clipRadius = remembering((character: number) =>
    remembering((index: number) => {
      const [boxes, { skeleton, clips }] = [this.#boxes(character), this.#models[character]];
      const pose = skeleton.restPose.slice();
      let radius = 0;
      for (let time = 0; time <= (clips[index]?.duration ?? 0); time += STEP) {
        if (index >= 0) samplePose(clips[index], time, pose);
        boxes.pose(pose);
        radius = Math.max(radius, farthestCorner(boxes.bounds));
      }
      return radius;
    }),
  );

  #radius(character: number, clips: number[]): number {
    return SLACK * Math.max(...[-1, ...clips].map(this.#clipRadius(character)));
  }
}
