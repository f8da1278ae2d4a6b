import { InputError } from "@crowdfarm/common";
import { addScaled, normalize, type Vec3 } from "@crowdfarm/geometry";
import type { SolverInput } from "../solver.ts";
import type { Course } from "./current.ts";
import { roll } from "./moves.ts";
import type { FloodParams } from "./plan.ts";
import { bodySlots, gateSlots, type Space } from "./slots.ts";

/** The default depth of the first body, in slots. */
const LEVELS = 6;

export interface Arrival {
  point: Float64Array;
  velocity: Vec3;
}

export interface SupplySettings extends Space {
  /** The frame on which the pre-roll begins. */
  start: number;
  speed: number;
  spacing: number;
  columns: Vec3[];
  course: Course | undefined;
}

/** Who comes into a flood, and when: its first body, and then a sheet from each source as the last moves on. */
export class Supply {
  readonly #settings: SupplySettings;
  readonly #body: Vec3[];
  readonly #gates: { slots: Vec3[]; ahead: Vec3; speed: number; sheetsBy(frame: number): number; poured: number }[];
  #left: number;

  constructor({ params, random, fps, last }: SolverInput<FloodParams>, settings: SupplySettings) {
    const { start, pitch, columns } = settings;
    const { count, depth = LEVELS * pitch } = params;
    this.#settings = settings;
    this.#body = bodySlots(settings, columns, depth, count, random("slot"));
    this.#left = count - this.#body.length;
    this.#gates = params.sources.map((source, i) => {
      const { speed = settings.speed, frame: opens = start } = source;
      const slots = gateSlots(settings, source, `sources[${i}]`);
      if (slots.length === 0)
        throw new InputError(`sources[${i}] has no room for an agent: it lies in the set, or under it. Move it clear`);
      const sheetsBy = (frame: number) => ((frame - Math.max(start, opens)) * speed) / (fps * pitch);
      return { slots, ahead: normalize(source.direction), speed, sheetsBy, poured: 0 };
    });
    const poured = this.#gates.map(({ slots, sheetsBy }) => slots.length * Math.max(0, 1 + Math.floor(sheetsBy(last))));
    const most = poured.reduce((sum, own) => sum + own, this.#body.length);
    if (most >= count) return;
    if (params.area && this.#body.length === 0)
      throw new InputError("the area has no room for an agent: it lies in the set. Move it clear");
    const ways = [
      ...(params.area ? [["in the area", "a larger area or depth"]] : []),
      ...(poured.length > 0
        ? [[`from the sources by frame ${last}`, "larger, faster or earlier sources, a longer preRoll"]]
        : []),
    ];
    const [where, remedies] = [ways.map(([own]) => own).join(" and "), ways.map(([, own]) => own).join(", ")];
    throw new InputError(
      `only ${most} of ${count} agents fit ${where}, at a spacing of ${Number(settings.spacing.toPrecision(3))} m. Use ${remedies}, or a smaller count or spacing`,
    );
  }

  /** For each frame in turn. A source skips a slot at which the fluid has no room. */
  *arrivals(frame: number, hasRoom: (point: Float64Array) => boolean): Generator<Arrival> {
    const { start, course, speed, walls, pitch, radius } = this.#settings;
    for (const slot of frame === start ? this.#body : []) {
      const [x, z] = course?.(slot) ?? [0, 0];
      yield { point: Float64Array.from(slot), velocity: [speed * x, 0, speed * z] };
    }
    for (const gate of this.#gates) {
      for (; gate.poured <= gate.sheetsBy(frame) && this.#left > 0; gate.poured++) {
        const lead = Float64Array.from(gate.ahead, (value) => value * pitch * (gate.sheetsBy(frame) - gate.poured));
        for (const slot of gate.slots) {
          const point = Float64Array.from(slot);
          roll(walls, point, 0, lead, radius);
          if (this.#left === 0 || !hasRoom(point)) continue;
          this.#left--;
          yield { point, velocity: addScaled([0, 0, 0], gate.ahead, gate.speed) };
        }
      }
    }
  }
}
