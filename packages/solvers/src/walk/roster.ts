import { drawFrom, drawWeighted } from "../random.ts";
import type { SolverInput } from "../solver.ts";
import { mostEmitted, type WalkParams } from "./plan.ts";

/** Emitter `e` numbers its walkers from (e + 1) times this, so that no id depends on another source. */
const IDS_A_SOURCE = 10_000_000;

/** A party, before it is on the ground. */
export interface Booking {
  /** That of its first member. */
  id: number;
  /** Indices into the roster's ids. */
  members: number[];
  /** Metres a second. */
  speed: number;
  /** Seconds from simulated frame 0 at which it is emitted, if there is room. */
  due: number;
}

/** All who may ever walk. */
export interface Roster {
  ids: Float64Array;
  placed: Booking[];
  /** By emitter, in order. */
  emitted: Booking[][];
}

/** The simulation runs from `start` to `end`, in seconds. */
export function drawRoster({ params, random, fps, warn }: SolverInput<WalkParams>, start: number, end: number): Roster {
  const [sizeOf, speedOf, dueOf] = ["group", "speed", "emission"].map(random);
  const sizes = params.groups?.sizes ?? [{ name: "1", weight: 1 }];
  const ids: number[] = [];

  function book(firstId: number, count: number, dueAt: (before: number, id: number) => number): Booking[] {
    const bookings: Booking[] = [];
    for (let before = 0; before < count; before += bookings[bookings.length - 1].members.length) {
      const id = firstId + before;
      const size = Math.min(count - before, Number(sizes[drawWeighted(sizes, sizeOf(id))].name));
      const members = Array.from({ length: size }, (_, i) => ids.push(id + i) - 1);
      // A group goes at the pace of its slowest.
      const speed = drawFrom(params.speed, Math.min(...members.map((_, i) => speedOf(id + i))));
      bookings.push({ id, members, speed, due: dueAt(before, id) });
    }
    return bookings;
  }

  const placed = book(0, params.count, () => start);
  const emitted = params.emitters.map((emitter, i) => {
    const opens = emitter.startFrame === undefined ? start : Math.max(start, emitter.startFrame / fps);
    if (opens > end)
      warn(`emitters[${i}] opens after the last simulated frame, ${Math.round(end * fps)}. Lower its startFrame`);
    const count = opens > end ? 0 : mostEmitted(emitter, end - opens);
    return book((i + 1) * IDS_A_SOURCE, count, (before, id) => opens + (before + dueOf(id)) / emitter.rate);
  });
  return { ids: Float64Array.from(ids), placed, emitted };
}
