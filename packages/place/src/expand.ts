// Recursive spawning, after Richards et al. (2019): one generation at a time, and the largest on screen first.
import { type Model, prependTransform } from "@crowdfarm/character";
import { LIMITS, quote, type Random, remembering, type Stream, theLimit, type Warn } from "@crowdfarm/common";
import { clearBounds, emptyBounds, makeTransform, matrixOf, SCALE, transformPoints } from "@crowdfarm/geometry";
import type { Sight } from "@crowdfarm/optimize";
import { drawWeighted, tintDrawer } from "@crowdfarm/solvers";
import type { Element, Part, Spawn } from "./blueprint.ts";
import { Budget, type Closeness } from "./budget.ts";
import { type Extents, grown, spawnsAt, spawnTransform } from "./extents.ts";
import { idsFor } from "./ids.ts";
import { findJoints } from "./joints.ts";
import { lookAlikes } from "./looks.ts";
import { type Instance, type Mount, Population, type Row } from "./population.ts";

export interface Setting {
  models: Model[];
  extents: Extents;
  sight: Sight;
  random: Random;
  /** The layer's simulated frames that the shot shows, ascending, and the whole range that it may share with others. */
  frames: number[];
  range: [first: number, last: number];
  /** The most agents that spawns may add. */
  budget: number;
  /** An agent that stays below this size loses its joint offsets. */
  detailPx: number;
  warn: Warn;
}

export class Expansion {
  readonly population = new Population();
  readonly #setting: Setting;
  readonly #life: [number, number];
  readonly #stream: (purpose: string) => Stream;
  readonly #ids = remembering(idsFor);
  readonly #alikes = remembering((part: Part) => lookAlikes(part, this.#setting.models, this.#setting.extents));
  readonly #tints = remembering((owner: Part | Spawn) => tintDrawer(owner.tint, this.#stream("tint")));
  readonly #joints = remembering((spawn: Spawn) => this.#jointsFor(spawn));
  readonly #bounds = emptyBounds();
  readonly #budget: Budget;
  #isTooDeep = false;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#life = [setting.frames[0], setting.frames[setting.frames.length - 1]];
    this.#stream = remembering(setting.random);
    this.#budget = new Budget(setting.budget);
  }

  /** A layer's own agents, who keep their ids and looks, and stay whether they are seen or not. */
  keep(part: Part): void {
    this.#addPart({ id: 0, generation: 0, transform: makeTransform(), scale: 1, life: this.#life }, part, 0);
  }

  place(element: Element, placement: number, id: number, transform: number[], start: number | undefined): void {
    const { sight, extents } = this.#setting;
    const instance = { id, generation: 0, transform, scale: transform[SCALE], life: this.#life, placement, element };
    if (element.set.length > 0) this.population.sets.push({ element, transform });
    const shift = this.#shift(element, id, start);
    if (!sight.couldShow(extents.elementBounds(element, 0), transform)) {
      this.population.unexpanded += countLiving(element, instance, shift);
      return;
    }
    this.population.expanded++;
    this.#addElement(instance, element, shift);
  }

  /** Spawns until nothing more is large enough, near enough, shallow enough, or within the budget. */
  spawn(): void {
    const { budget: agents, warn } = this.#setting;
    const { rows, sets } = this.population;
    const budget = this.#budget;
    for (const { spawn, instance, closeness } of budget.candidates()) {
      const { element } = spawn;
      const shift = element ? this.#shift(element, instance.id) : 0;
      if (Math.max(1, element ? countLiving(element, instance, shift) : 1) > budget.left) {
        budget.refused++;
        continue;
      }
      const before = rows.length;
      if (element?.set.length) sets.push({ element, transform: instance.transform });
      if (element) this.#addElement(instance, element, shift, instance.mount && closeness);
      else this.#addOne(instance, spawn);
      budget.left -= Math.max(1, rows.length - before);
    }
    if (budget.refused > 0)
      warn(
        `its budget of ${agents} agents ran out, and ${budget.refused} spawns were left out, the deepest and smallest`,
      );
    if (this.#isTooDeep)
      warn(`its spawns were cut off at ${theLimit("spawnDepth", "generations")}. Give the cycle a depth`);
  }

  /** From the layer's frames to an element's. */
  #shift({ frames: [first, last] }: Element, id: number, start?: number): number {
    const { range } = this.#setting;
    const starts = last - first + 1 - (range[1] - range[0]);
    return (start ?? first + Math.floor(this.#stream("start")(id) * starts)) - range[0];
  }

  #addElement(instance: Instance, element: Element, shift: number, carried?: Closeness): void {
    const { sight, extents } = this.#setting;
    for (const part of element.parts) this.#addPart(instance, part, shift, carried);
    this.#isTooDeep ||=
      instance.generation >= LIMITS.spawnDepth - 1 &&
      [element, ...element.parts].some(({ spawns }) => spawns.some((it) => it.element && it.depth === undefined));
    for (const spawn of spawnsAt(element.spawns, instance.generation)) {
      const id = this.#ids(spawn.key)(instance.id, 0);
      if (this.#stream("share")(id) >= spawn.share) continue;
      const transform = spawnTransform(spawn);
      prependTransform(instance.transform, transform, 0);
      const child = { ...offspring(instance, spawn, id, instance.scale), transform, mount: instance.mount };
      const radius = (child.scale * extents.spawnSize(spawn)) / 2;
      const closeness = carried ?? sight.closest(() => transform, radius);
      if (carried || sight.couldShow(extents.spawnBounds(spawn, child.generation), transform))
        this.#offer(spawn, child, closeness);
    }
  }

  #addPart(instance: Instance, part: Part, shift: number, carried?: Closeness): void {
    const { sight, extents, detailPx } = this.#setting;
    const { population } = this;
    const { recording } = part;
    const source = recording.agents;
    const reach = extents.agentReach(part, instance.generation);
    const spawns = spawnsAt(part.spawns, instance.generation);
    const closest = this.#closestIn(instance, part, shift);
    const [firstRow, agents] = [population.rows.length, [] as number[]];
    for (let agent = 0; agent < source.ids.length; agent++) {
      const life = lifeOf(part, agent, instance, shift);
      if (life[0] > life[1]) continue;
      const path = recording.sweep(agent, life[0] + shift - 1, life[1] + shift + 1, clearBounds(this.#bounds));
      const bounds = grown(path, reach(source.character[agent], source.scale[agent]));
      const isSeen = carried !== undefined || sight.couldShow(bounds, instance.transform);
      if (!isSeen && instance.element) {
        population.unexpanded++;
        continue;
      }
      const row = this.#rowOf(instance, part, agent, life);
      const size = row.scale * extents.characterSize(row.character);
      const closeness = carried ?? closest(agent, life, size);
      row.isDetailed = size * closeness.pixelsPerMetre >= detailPx;
      row.sways = part.sway && closeness.metres <= part.sway.within;
      population.add(row);
      agents.push(agent);
      for (const spawn of isSeen ? spawns : []) this.#spawnOn(instance, { part, agent, shift }, spawn, closeness);
    }
    if (agents.length > 0) population.groups.push({ instance, firstRow, part, agents, shift });
  }

  #closestIn({ transform }: Instance, { recording }: Part, shift: number) {
    const { sight, frames } = this.#setting;
    const [toWorld, place] = [matrixOf(transform), new Float64Array(3)];
    return (agent: number, [born, dies]: Row["life"], size: number) =>
      sight.closest((index) => {
        if (frames[index] < born || frames[index] > dies) return undefined;
        const { positions } = recording.tracks.at(frames[index] + shift);
        for (let axis = 0; axis < 3; axis++) place[axis] = positions[3 * agent + axis];
        transformPoints(toWorld, 0, place, place);
        return place;
      }, size / 2);
  }

  #rowOf(instance: Instance, part: Part, agent: number, life: Row["life"]): Row {
    const { ids, character: own, scale, tint } = part.recording.agents;
    const simulated: Row = {
      id: instance.element ? this.#ids(part.name)(instance.id, ids[agent]) : ids[agent],
      character: part.cast[own[agent]].character,
      scale: instance.scale * scale[agent],
      tint: [tint[3 * agent], tint[3 * agent + 1], tint[3 * agent + 2]],
      life,
    };
    if (!instance.element || part.keepsLooks) return simulated;
    const alikes = this.#alikes(part)[own[agent]];
    const { character, scale: rescale } = alikes[drawWeighted(alikes, this.#stream("character")(simulated.id))];
    const drawn = this.#tints(part)(simulated.id, this.#setting.models[character]);
    return { ...simulated, character, scale: simulated.scale * rescale, tint: drawn };
  }

  /** By character. */
  #jointsFor({ joint, carriers }: Spawn): (number | undefined)[][] {
    const { models, warn } = this.#setting;
    if (joint === undefined) return models.map(() => [undefined]);
    const joints = models.map(({ skeleton }) => findJoints(skeleton, joint));
    if (!joints.some((found, character) => found.length > 0 && carriers?.has(character))) {
      warn(
        `nothing is spawned at ${quote(joint)}, since no character there has such a joint. One that moves no vertex is kept only if the character's "sockets" name it`,
      );
    }
    return joints;
  }

  /** On the row that was added last. */
  #spawnOn(host: Instance, source: { part: Part; agent: number; shift: number }, spawn: Spawn, closeness: Closeness) {
    const row = this.population.rows.length - 1;
    const carrier = this.population.rows[row];
    const { part, agent, shift } = source;
    const simulated = part.cast[part.recording.agents.character[agent]].character;
    if (!spawn.carriers?.has(carrier.character)) return;
    const clips = spawn.carriers.get(simulated) ?? spawn.carriers.get(carrier.character);
    const [born, dies] = carrier.life.map((frame) => frame + shift);
    const run = clips ? part.recording.longestRun(agent, clips, born, dies) : [born, dies];
    if (!run) return;
    for (const joint of this.#joints(spawn)[carrier.character]) {
      const first = this.#ids(spawn.key)(carrier.id, joint ?? 0);
      if (this.#stream("share")(first) >= spawn.share) continue;
      for (let copy = 0; copy < (spawn.count ?? 1); copy++) {
        const id = copy === 0 ? first : this.#ids(spawn.key)(first, copy);
        const child = offspring(host, spawn, id, carrier.scale);
        const length = (this.#setting.extents.spawnSize(spawn) * child.scale) / host.scale;
        const trail = spawn.behind === undefined ? undefined : { ...source, metres: spawn.behind * (copy + 1), length };
        const mount: Mount = { row, joint, upright: spawn.upright, trail };
        const life: Row["life"] = [run[0] - shift, run[1] - shift];
        this.#offer(spawn, { ...child, transform: spawnTransform(spawn), mount, life }, closeness);
      }
    }
  }

  #offer(spawn: Spawn, instance: Instance, closeness: Closeness): void {
    const pixels = instance.scale * this.#setting.extents.spawnSize(spawn) * closeness.pixelsPerMetre;
    if (pixels >= spawn.minPx && closeness.metres <= (spawn.within ?? Number.POSITIVE_INFINITY))
      this.#budget.offer({ spawn, instance, closeness, pixels });
  }

  #addOne(instance: Instance, spawn: Spawn): void {
    const { id, scale, life } = instance;
    const { cast = [] } = spawn;
    const [characterOf, clipOf, phaseOf] = ["character", "clip", "phase"].map(this.#stream);
    const { character, clips } = cast[drawWeighted(cast, characterOf(id))];
    const clip = clips.at(drawWeighted(clips, clipOf(id)));
    this.population.groups.push({ instance, firstRow: this.population.rows.length, clip, phase: phaseOf(id) });
    this.population.add({ id, character, scale, life, tint: this.#tints(spawn)(id, this.#setting.models[character]) });
  }
}

function offspring({ generation, life, placement }: Instance, spawn: Spawn, id: number, scale: number) {
  return { id, generation: generation + 1, scale: scale * spawn.scale, life, placement, element: spawn.element };
}

function lifeOf({ recording: { agents } }: Part, agent: number, { life }: Instance, shift: number): Row["life"] {
  return [Math.max(life[0], agents.born[agent] - shift), Math.min(life[1], agents.dies[agent] - shift)];
}

function countLiving({ parts }: Element, instance: Instance, shift: number): number {
  let count = 0;
  for (const part of parts) {
    for (let agent = 0; agent < part.recording.agents.ids.length; agent++) {
      const [born, dies] = lifeOf(part, agent, instance, shift);
      if (born <= dies) count++;
    }
  }
  return count;
}
