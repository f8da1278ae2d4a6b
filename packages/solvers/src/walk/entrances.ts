// Puts parties on the ground.
import { InputError, type Stream } from "@crowdfarm/common";
import { PointGrid } from "@crowdfarm/geometry";
import { placeInRows, ringRadius } from "./minds/formation.ts";
import { Itinerary } from "./minds/itinerary.ts";
import { hasRoomToTalk, Party } from "./minds/party.ts";
import type { Scene } from "./minds/scene.ts";
import type { Source } from "./places/site.ts";
import type { Booking } from "./roster.ts";
import type { Spot } from "./terrain/nav-mesh.ts";

/** In body radii: how far apart parties start where there is room, and at the least. */
const WANTED_SPACING = 6;
const LEAST_SPACING = 2;
const EMITTED_SPACING = 3;
/** Crowded places before the spacing gives way, before a group's formation does, and before the area counts as full. */
const TRIES_TO_TIGHTEN = 10;
const TRIES_TO_LOOSEN = 100;
const TRIES_TO_GIVE_UP = 1000;
const TIGHTENING = 0.95;
const MOST_DARTS = 200_000;
const TRIES_TO_EMIT = 4;

/** Whether there is no room at a spot, for one who wants `apart` metres from any other centre. */
export type IsTaken = (spot: Spot, apart: number) => boolean;

export class Entrances {
  readonly #scene: Scene;
  readonly #streams: Record<"place" | "choice" | "talk", Stream>;
  readonly #isTaken: IsTaken;

  constructor(scene: Scene, random: (purpose: string) => Stream, isTaken: IsTaken) {
    this.#scene = scene;
    this.#streams = { place: random("position"), choice: random("choice"), talk: random("talk") };
    this.#isTaken = isTaken;
  }

  /** Throws darts for one party after another, so each place depends only on those before it. */
  scatter(bookings: Booking[], source: Source, now: number): Party[] {
    const { groups, terrain } = this.#scene;
    const { radius, height } = terrain.build;
    const { place } = source;
    const placed = new PointGrid(WANTED_SPACING * radius);
    let apart = WANTED_SPACING * radius;
    // Levels a body's height apart are out of each other's way, and the steps of a stair are not.
    const squashed = (y: number) => (y * LEAST_SPACING * radius) / height / 2;
    const isFree = (spot: Spot, room: number) =>
      !placed.hasNearerThan(room, spot.x, squashed(spot.y), spot.z) && !this.#isTaken(spot, room);

    return bookings.map((booking) => {
      const draw = counted(this.#streams.place, booking.id);
      const talks = booking.members.length > 1 && this.#streams.talk(booking.id) < (groups?.talk ?? 0);
      for (let darts = 0, crowded = 0; darts < MOST_DARTS && crowded < TRIES_TO_GIVE_UP; darts++) {
        const levels = place.spotsAt(draw(), draw()).filter(({ island }) => place.spots.has(island));
        const spot = levels.at(Math.floor(draw() * levels.length));
        if (!spot) continue;
        const isLoose = crowded > TRIES_TO_LOOSEN;
        const entry =
          isFree(spot, apart) &&
          this.#arrange(booking, source, spot, talks && !isLoose, isLoose && draw, (it) => isFree(it, apart));
        if (entry) {
          for (const { x, y, z } of entry.spots) placed.add(x, squashed(y), z);
          return this.#enter(booking, entry, now);
        }
        if (++crowded % TRIES_TO_TIGHTEN === 0) apart = Math.max(LEAST_SPACING * radius, apart * TIGHTENING);
      }
      const count = bookings.reduce((sum, { members }) => sum + members.length, 0);
      throw new InputError(
        `only ${booking.members[0]} of ${count} walkers fit on the ${Number(place.size.toPrecision(3))} m² that can be walked in ${place.title}. Lower the count, or widen the area`,
      );
    });
  }

  /** Nothing comes out while the emitter is blocked. `attempt` counts the calls for this booking. */
  emit(booking: Booking, source: Source, attempt: number, now: number): Party | undefined {
    const spots = [...source.place.spots.values()].flat();
    const isFree = (spot: Spot) => !this.#isTaken(spot, EMITTED_SPACING * this.#scene.terrain.build.radius);
    const draw = counted(this.#streams.place, booking.id, attempt * 2 ** 12);
    for (let i = 0; i < TRIES_TO_EMIT; i++) {
      const spot = spots[Math.floor(draw() * spots.length)];
      const entry = isFree(spot) && this.#arrange(booking, source, spot, false, i > 1 && draw, isFree);
      if (entry) return this.#enter(booking, entry, now);
    }
    return undefined;
  }

  /** In a ring about a spot, or in rows from it; or, given `loosely`, anywhere near it. */
  #arrange(
    { id, members }: Booking,
    { steps }: Source,
    at: Spot,
    talks: boolean,
    loosely: false | (() => number),
    isFree: (spot: Spot) => boolean,
  ): Entry | undefined {
    const { terrain, navigator } = this.#scene;
    const { mesh, build } = terrain;
    if (talks && !hasRoomToTalk(this.#scene, at, at.y, members.length)) return undefined;
    const draw = counted(this.#streams.choice, id);
    const itinerary = new Itinerary(this.#scene, steps, at, draw);
    navigator.steer(members[0], at.triangle, at.x, at.z, itinerary.target, 0.5);
    const heading = Math.atan2(navigator.x, navigator.z);
    const headings = members.map((_, rank) => heading + (talks ? (2 * Math.PI * rank) / members.length : 0));
    const spots: Spot[] = [];
    const spotAt = (right: number, behind: number, facing: number) => {
      const toX = -right * Math.cos(facing) - behind * Math.sin(facing);
      const toZ = right * Math.sin(facing) - behind * Math.cos(facing);
      if (mesh.cast(at.triangle, at.x, at.z, toX, toZ) < 1) return undefined;
      const spot = mesh.spotsAt(at.x + toX, at.z + toZ).find(({ triangle }) => triangle === mesh.reached);
      const isClear = (it: Spot) =>
        spots.every(({ x, z }) => Math.hypot(x - it.x, z - it.z) >= LEAST_SPACING * build.radius);
      return spot && isFree(spot) && isClear(spot) ? spot : undefined;
    };
    const near = (draw: () => number) => (2 * draw() - 1) * ringRadius(members.length, build.radius) * 3;
    for (const [rank, facing] of headings.entries()) {
      const [right, behind] = talks ? [0, ringRadius(members.length, build.radius)] : placeInRows(rank, build.radius);
      let spot = rank === 0 && !talks ? at : spotAt(right, behind, facing);
      for (let i = 0; loosely && i < TRIES_TO_LOOSEN; i++) spot ??= spotAt(near(loosely), near(loosely), facing);
      if (!spot) return undefined;
      spots.push(spot);
    }
    return { spots, headings, itinerary, draw, ring: talks ? at : undefined };
  }

  #enter({ members, speed }: Booking, { spots, headings, itinerary, draw, ring }: Entry, now: number): Party {
    const { bodies } = this.#scene;
    members.forEach((body, rank) => {
      bodies.put(body, spots[rank]);
      bodies.face(body, headings[rank]);
      bodies.aim[body] = headings[rank];
      bodies.party[body] = members[0];
    });
    const party = new Party(this.#scene, [...members], itinerary, speed, draw, now);
    if (ring) party.startTalking(ring, now);
    return party;
  }
}

interface Entry {
  /** By member. */
  spots: Spot[];
  headings: number[];
  itinerary: Itinerary;
  draw: () => number;
  /** The centre of a party that starts in talk. */
  ring: Spot | undefined;
}

function counted(stream: Stream, id: number, first = 0): () => number {
  let draws = first;
  return () => stream(id, draws++);
}
