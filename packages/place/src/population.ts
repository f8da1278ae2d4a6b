// The agents of a placed layer as they are gathered, and how each gets its motion.
import { InputError, LIMITS, theLimit } from "@crowdfarm/common";
import type { Agents } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
import type { CastClip } from "@crowdfarm/solvers";
import type { Element, Part } from "./blueprint.ts";
import type { Placements } from "./placements.ts";

/** Where something rides on an agent. */
export interface Mount {
  /** The carrier's. */
  row: number;
  joint?: number;
  /** Whether it takes only the joint's place, and turns with the carrier's body. */
  upright?: boolean;
  /** The carrier in its own simulation, whose path it follows `metres` behind. */
  trail?: { part: Part; agent: number; shift: number; metres: number; length: number };
}

/** A placement, or something that was spawned. Frames are the layer's simulated ones. */
export interface Instance {
  id: number;
  generation: number;
  /** To the world, or to its mount. */
  transform: number[];
  mount?: Mount;
  /** In the world. */
  scale: number;
  life: [born: number, dies: number];
  /** Index of the placement that it descends from. */
  placement?: number;
  element?: Element;
}

/** Consecutive rows that come from one instance. A carrier's group comes before those that it carries. */
export type Group = { instance: Instance; firstRow: number } & (
  | {
      part: Part;
      /** Of the part, for each row. */
      agents: number[];
      /** From the layer's frame to the part's. */
      shift: number;
    }
  | { part?: undefined; clip: CastClip | undefined; phase: number }
);

export interface Row {
  id: number;
  character: number;
  scale: number;
  tint: Vec3;
  life: [born: number, dies: number];
  /** Whether it keeps its joint offsets, and whether it leans and bounces. */
  isDetailed?: boolean;
  sways?: boolean;
}

export class Population {
  readonly rows: Row[] = [];
  readonly groups: Group[] = [];
  /** The sets that were placed or spawned. */
  readonly sets: { element: Element; transform: number[] }[] = [];
  /** Placements that the camera could see. */
  expanded = 0;
  /** Agents that live on the shot's frames and were left out as unseen. */
  unexpanded = 0;
  readonly #ids = new Set<number>();

  add(row: Row): void {
    if (this.rows.length === LIMITS.agents) {
      throw new InputError(
        `the placements in view hold more than ${theLimit("agents", "agents")}. Bring in the camera's clippingRange, or turn the cull on`,
      );
    }
    // Among a million hashed ids, two meet once in 18,000 cities.
    while (this.#ids.has(row.id)) row.id = (row.id + 1) % 2 ** 53;
    this.#ids.add(row.id);
    this.rows.push(row);
  }

  agents(characters: string[], parts: Part[], placements: Placements | undefined): Agents {
    const { rows } = this;
    const carriers = new Int32Array(rows.length);
    this.#eachRow((row, { instance }) => {
      carriers[row] = instance.mount?.row ?? -1;
    });
    return {
      characters,
      ids: Float64Array.from(rows, ({ id }) => id),
      character: Uint16Array.from(rows, ({ character }) => character),
      scale: Float32Array.from(rows, ({ scale }) => scale),
      tint: Float32Array.from({ length: 3 * rows.length }, (_, at) => rows[Math.floor(at / 3)].tint[at % 3]),
      born: Float64Array.from(rows, ({ life }) => life[0]),
      dies: Float64Array.from(rows, ({ life }) => life[1]),
      attributes: this.#attributes(parts, placements),
      frameAttributes: [...new Set(parts.flatMap(({ recording }) => recording.agents.frameAttributes))],
      stackDepth: Math.max(1, ...parts.map(({ recording }) => recording.stackDepth)),
      carriers,
      unexpanded: this.unexpanded,
    };
  }

  #eachRow(visit: (row: number, group: Group, agent: number) => void): void {
    for (const group of this.groups)
      for (const [i, agent] of (group.part ? group.agents : [-1]).entries()) visit(group.firstRow + i, group, agent);
  }

  /** Each has all that any has: its simulation's own, or else its placement's, or else 0 or no text. */
  #attributes(parts: Part[], placements: Placements | undefined): Agents["attributes"] {
    const ofPlacements = placements && [
      { name: "placement", values: Float64Array.from(placements.list, ({ id }) => id) },
      ...placements.attributes,
    ];
    const all = [...(ofPlacements ?? []), ...parts.flatMap(({ recording }) => recording.agents.attributes)];
    const changing = parts.flatMap(({ recording }) => recording.agents.frameAttributes);
    const names = new Set([...(placements ? ["element"] : []), ...all.map(({ name }) => name)]);
    return [...names]
      .filter((name) => !changing.includes(name))
      .map((name) => {
        const valuesIn = (attributes: Agents["attributes"] = []) => attributes.find((own) => own.name === name)?.values;
        const byPart = new Map(parts.map((part) => [part, valuesIn(part.recording.agents.attributes)]));
        const byPlacement = valuesIn(ofPlacements);
        const values: (string | number | undefined)[] = [];
        this.#eachRow((row, { part, instance: { placement = -1, element } }, agent) => {
          const own = part && byPart.get(part)?.[agent];
          values[row] = own ?? byPlacement?.[placement] ?? (name === "element" ? element?.name : undefined);
        });
        const isText = name === "element" || all.some((own) => own.name === name && Array.isArray(own.values));
        return {
          name,
          values: isText
            ? values.map((value) => String(value ?? ""))
            : Float64Array.from(values, (value) => Number(value ?? 0)),
        };
      });
  }
}
