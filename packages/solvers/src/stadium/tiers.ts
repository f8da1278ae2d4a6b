// A bowl of seats. Each row is a rectangle with round corners, drawn at its distance from the field.
import { DEGREES, type Vec3 } from "@crowdfarm/geometry";

export interface BowlShape {
  center: Vec3;
  field: [width: number, depth: number];
  corner: number;
  seat: number;
  aisle: { every: number; width: number };
  tiers: { rows: number; rise: number; depth: number; setback: number; lift: number; arc?: [number, number] }[];
}

export interface Row {
  tier: number;
  row: number;
  /** Of its front edge from the field, and of its floor above the field. */
  out: number;
  height: number;
  depth: number;
}

/** A stretch of a row between two aisles: of one side, or of one corner. */
export interface Block {
  /** Metres, at a distance from the field. */
  length(out: number): number;
  /** The point and the way to the field, in radians from +Z towards +X, at a share of its length. */
  at(out: number, along: number): { x: number; z: number; heading: number };
}

export function rowsOf({ tiers }: BowlShape): Row[] {
  let [out, height] = [0, 0];
  return tiers.flatMap(({ rows, rise, depth, setback, lift }, tier) => {
    const own = Array.from({ length: rows }, (_, row) => ({
      tier,
      row,
      depth,
      out: out + setback + row * depth,
      height: height + lift + row * rise,
    }));
    out += setback + rows * depth;
    height += lift + rows * rise;
    return own;
  });
}

/** From the middle of the +Z side's left end, towards +X. Aisles run straight up, so every row has the same blocks. */
export function blocksOf({ field, corner, seat, aisle }: BowlShape): Block[] {
  const radius = Math.min(corner, field[0] / 2, field[1] / 2);
  const usual = aisle.every * seat + aisle.width;
  return [0, 1, 2, 3].flatMap((side) => {
    const [half, away] = [field[side % 2] / 2 - radius, field[1 - (side % 2)] / 2 - radius];
    const [cosine, sine] = [Math.cos(side * 90 * DEGREES), Math.sin(side * 90 * DEGREES)];
    const place = (x: number, z: number, outwards: number) => ({
      x: cosine * x + sine * z,
      z: cosine * z - sine * x,
      heading: outwards + side * 90 * DEGREES + Math.PI,
    });
    const split = (length: number) => Math.max(1, Math.round(length / usual));
    const [straights, bends] = [half > 0 ? split(2 * half) : 0, split((Math.PI / 2) * (radius + usual))];
    const straight = (i: number): Block => ({
      length: () => (2 * half) / straights,
      at: (out, along) => place(half * ((2 * (i + along)) / straights - 1), away + radius + out, 0),
    });
    const bend = (i: number): Block => ({
      length: (out) => ((Math.PI / 2) * Math.max(0, radius + out)) / bends,
      at(out, along) {
        const angle = ((Math.PI / 2) * (i + along)) / bends;
        return place(half + (radius + out) * Math.sin(angle), away + (radius + out) * Math.cos(angle), angle);
      },
    });
    return [
      ...Array.from({ length: straights }, (_, i) => straight(i)),
      ...Array.from({ length: bends }, (_, i) => bend(i)),
    ];
  });
}

/** Metres from the front of a row to where its people's feet are. */
export function footing({ out, depth }: Row): number {
  return out + 0.3 * depth;
}

export function seatsIn({ seat, aisle }: BowlShape, block: Block, row: Row): number {
  return Math.max(0, Math.floor((block.length(footing(row)) - aisle.width) / seat));
}

/** Ids are made of the tier, row, block and seat, three digits each, so that a further row or tier renumbers nobody. */
export const MOST_NUMBERED = 1000;

export function bowlFault(bowl: BowlShape): string | undefined {
  const { field, seat, aisle } = bowl;
  const tooMany = `has over ${MOST_NUMBERED} aisles. Raise aisle.every`;
  if ((2 * (field[0] + field[1])) / (aisle.every * seat + aisle.width) > 2 * MOST_NUMBERED) return tooMany;
  const blocks = blocksOf(bowl);
  if (blocks.length > MOST_NUMBERED) return tooMany;
  const outermost = rowsOf(bowl).reduce((a, b) => (b.out > a.out ? b : a));
  const isLong = blocks.some((block) => seatsIn(bowl, block, outermost) > MOST_NUMBERED);
  return isLong ? `has over ${MOST_NUMBERED} seats between two aisles. Lower aisle.every, or the rows` : undefined;
}

/** Before any tier is cut to its arc. */
export function seatCount(bowl: BowlShape): number {
  const blocks = blocksOf(bowl);
  return rowsOf(bowl).reduce((sum, row) => blocks.reduce((more, block) => more + seatsIn(bowl, block, row), sum), 0);
}

/** Whether a place, from the centre, lies in the arc that goes from +Z towards +X. */
export function inArc(arc: [from: number, to: number] | undefined, x: number, z: number): boolean {
  if (!arc || arc[1] - arc[0] >= 360) return true;
  const past = (degrees: number) => (((degrees - arc[0]) % 360) + 360) % 360;
  return past(Math.atan2(x, z) / DEGREES) <= past(arc[1]);
}
