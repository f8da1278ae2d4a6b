import { dot, magnitude, subtract, type Vec3 } from "@crowdfarm/geometry";

/** The cosine between the backs of two agents that have the surface between them. */
export const BACK_TO_BACK = -0.5;

export interface Body {
  place: Vec3;
  normal: Vec3;
  shell: number;
  guide: number;
}

/** Whether two agents can be in each other's way. On another shell, side or layer of guides, they pass. */
export function areLevel(one: Body, other: Body, shellGap: number): boolean {
  if (one.shell !== other.shell || dot(one.normal, other.normal) < BACK_TO_BACK) return false;
  return one.guide === other.guide || Math.abs(dot(subtract(one.place, other.place), one.normal)) < shellGap / 2;
}

/** The places that are taken, as agents are put down one by one. */
export class Room {
  readonly #spacing: number;
  readonly #shellGap: number;
  readonly #cells = new Map<number, Body[]>();

  constructor(spacing: number, shellGap: number) {
    this.#spacing = spacing;
    this.#shellGap = shellGap;
  }

  add(body: Body): void {
    const key = this.#keyOf(body.place, 0, 0, 0);
    if (!this.#cells.get(key)?.push(body)) this.#cells.set(key, [body]);
  }

  /** Metres to the nearest other, up to the spacing. */
  around(body: Body): number {
    let least = this.#spacing;
    for (let corner = 0; corner < 8; corner++) {
      const key = this.#keyOf(body.place, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
      for (const other of this.#cells.get(key) ?? []) {
        const gap = magnitude(subtract(body.place, other.place));
        if (gap < least && areLevel(body, other, this.#shellGap)) least = gap;
      }
    }
    return least;
  }

  /** Of the cell so many spacings off a place. Cells are two wide. Far ones may share a key, which only costs time. */
  #keyOf([x, y, z]: Vec3, dx: number, dy: number, dz: number): number {
    const cell = (value: number, off: number) => Math.floor((value / this.#spacing + off) / 2) & 0x3ff;
    return (cell(x, dx) << 20) | (cell(y, dy) << 10) | cell(z, dz);
  }
}
