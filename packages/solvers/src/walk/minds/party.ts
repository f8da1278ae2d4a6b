import { clamp, smoothstep } from "@crowdfarm/geometry";
import { drawFrom } from "../../random.ts";
import { type Bodies, MOST_NEIGHBOURS, type Wish } from "../motion/bodies.ts";
import type { Target } from "../terrain/navigator.ts";
import { norm } from "../terrain/search.ts";
import { follow, reach, ringAngles, ringRadius } from "./formation.ts";
import type { Itinerary } from "./itinerary.ts";
import type { Scene } from "./scene.ts";

/** A follower makes up this share of its lag in a second, at between these shares of the party's speed. */
const CATCHING_UP = 0.7;
const SLOWEST = 0.3;
const FASTEST = 1.3;
/** In body radii: the lags between which a leader slows to half speed. */
const WAITS_FROM = 5;
const WAITS_BY = 20;
/** Seconds in which one who is stopping would reach its spot at its present speed. */
const ARRIVING = 0.7;
/** In body radii: how near its place in a ring will do, and the room that a ring leaves for others to pass. */
const IN_PLACE = 0.9;
const PASSAGE = 5;
/** Seconds after which one who has not got to its place stands where it is, if that is within `NEAR_RING` radii. */
const GIVES_UP = 7;
const NEAR_RING = 4;
/** Seconds until a party that had no room to talk looks again. */
const LOOKS_AGAIN = 1;

interface Halt {
  centre: Target;
  /** By member, until it is there. */
  places: (Target | undefined)[];
  since: number;
  until: number;
  isAtGoal: boolean;
}

const wish: Wish = { x: 0, z: 1, speed: 0, range: 0 };
const [here, there] = [0, 1].map((): Target => ({ x: 0, z: 0, triangle: 0 }));

/** People who keep together, or one alone. The first leads. */
export class Party {
  members: number[];
  readonly #scene: Scene;
  readonly #itinerary: Itinerary;
  readonly #speed: number;
  readonly #berth: number;
  readonly #draw: () => number;
  #halt: Halt | undefined;
  #nextTalk: number;

  constructor(scene: Scene, members: number[], itinerary: Itinerary, speed: number, draw: () => number, now: number) {
    this.members = members;
    this.#scene = scene;
    this.#itinerary = itinerary;
    this.#speed = speed;
    this.#draw = draw;
    this.#berth = 0.25 + 0.75 * draw();
    this.#nextTalk = now + this.#walkingTime();
  }

  /** For one that starts in its ring, some way through its talk. */
  startTalking(centre: Target, now: number): void {
    const until = now + this.#draw() * this.#talkingTime();
    this.#halt = { centre, places: [], since: now, until, isAtGoal: false };
  }

  /** Takes out those who are through their exit. */
  dropLeavers(onLeaving: (body: number) => void): void {
    for (let rank = this.members.length - 1; rank >= 0; rank--) {
      if (this.#halt || !this.#itinerary.hasLeft(this.members[rank])) continue;
      onLeaving(this.members[rank]);
      this.members.splice(rank, 1);
    }
  }

  /** `now` is in seconds. */
  decide(now: number): void {
    const halt = this.#halt;
    if (halt && now >= halt.until) {
      this.#halt = undefined;
      this.#nextTalk = now + this.#walkingTime();
      for (const body of this.members) this.#scene.isTalking[body] = 0;
      if (halt.isAtGoal) this.#itinerary.stand(-this.members.length);
      if (halt.isAtGoal) this.#itinerary.goOn(this.members[0]);
    }
    if (this.#halt) this.#stand(this.#halt, now);
    else this.#walk(now);
  }

  #walk(now: number): void {
    const { bodies, terrain, navigator } = this.#scene;
    const { members } = this;
    const itinerary = this.#itinerary;
    const leader = members[0];
    here.x = bodies.x[leader];
    here.z = bodies.z[leader];
    here.triangle = bodies.triangle[leader];
    let mostLag = 0;
    for (let rank = 1; rank < members.length; rank++) {
      const body = members[rank];
      const lag = follow(bodies, terrain.mesh, members, rank, here, there);
      const apart = norm(bodies.x[body] - here.x, bodies.z[body] - here.z);
      this.#makeFor(body, there);
      const isLost = apart > WAITS_BY * bodies.radius[body] && (lag > 0 || !navigator.isInSight);
      const speed = isLost ? Number.POSITIVE_INFINITY : bodies.speed[leader] + CATCHING_UP * lag;
      wish.speed = clamp(speed, SLOWEST * this.#speed, FASTEST * this.#speed);
      this.#scene.pursue(body, wish);
      mostLag = Math.max(mostLag, lag);
    }
    this.#makeFor(leader, itinerary.target);
    wish.speed = this.#speed * (1 - 0.5 * smoothstep(WAITS_FROM, WAITS_BY, mostLag / bodies.radius[leader]));
    if (itinerary.wait > 0 && navigator.isInSight) wish.speed = Math.min(wish.speed, this.#arrivingSpeed());
    this.#scene.pursue(leader, wish);

    if (itinerary.hasArrived(leader)) {
      if (itinerary.wait > 0) this.#stop(now, itinerary.wait, true);
      else itinerary.goOn(leader);
    } else if (now >= this.#nextTalk && members.length > 1 && mostLag < WAITS_FROM * bodies.radius[leader]) {
      this.#stop(now, this.#talkingTime(), false);
    }
  }

  /** The ring forms a little ahead. Only at a goal does it stand in a doorway or on a stair. */
  #stop(now: number, seconds: number, isAtGoal: boolean): void {
    const { bodies, terrain } = this.#scene;
    const { members } = this;
    const [leader] = members;
    const radius = ringRadius(members.length, terrain.build.radius);
    const lead = isAtGoal ? radius : radius + ARRIVING * bodies.speed[leader];
    const mean = (of: Float64Array) => members.reduce((sum, body) => sum + of[body] - of[leader], 0) / members.length;
    const centre = { ...here };
    const share = isAtGoal ? 0 : 1;
    const toX = share * mean(bodies.x) + lead * bodies.forwardX[leader];
    reach(terrain.mesh, here, toX, share * mean(bodies.z) + lead * bodies.forwardZ[leader], centre);
    this.#nextTalk = now + LOOKS_AGAIN;
    if (!isAtGoal && !hasRoomToTalk(this.#scene, centre, bodies.floor[leader], members.length)) return;
    const clear = radius + PASSAGE * terrain.build.radius;
    if (!isAtGoal && members.some((body) => seesStanding(bodies, body, centre, clear))) return;
    const places = ringAngles(bodies, members, centre).map((angle) => {
      const place = { ...centre };
      reach(terrain.mesh, centre, radius * Math.sin(angle), radius * Math.cos(angle), place);
      return place;
    });
    this.#halt = { centre, places: members.length > 1 ? places : [], since: now, until: now + seconds, isAtGoal };
    if (isAtGoal) this.#itinerary.stand(members.length);
  }

  #stand({ centre, places, since }: Halt, now: number): void {
    const { bodies, isTalking } = this.#scene;
    const { members } = this;
    for (let rank = 0; rank < members.length; rank++) {
      const body = members[rank];
      const place = places[rank];
      if (place) {
        const away = norm(place.x - bodies.x[body], place.z - bodies.z[body]) / bodies.radius[body];
        const isTired = now - since > GIVES_UP && (away < NEAR_RING || bodies.impatience[body] === 1);
        if (away < IN_PLACE || isTired) places[rank] = undefined;
        this.#makeFor(body, place);
        wish.speed = Math.min(this.#speed, this.#arrivingSpeed());
      }
      if (!places[rank]) {
        const isAlone = members.length === 1;
        wish.x = isAlone ? bodies.forwardX[body] : centre.x - bodies.x[body];
        wish.z = isAlone ? bodies.forwardZ[body] : centre.z - bodies.z[body];
        wish.speed = 0;
        isTalking[body] = isAlone ? 0 : 1;
      }
      this.#scene.pursue(body, wish);
    }
  }

  #makeFor(body: number, target: Target): void {
    const { bodies, navigator } = this.#scene;
    navigator.steer(body, bodies.triangle[body], bodies.x[body], bodies.z[body], target, this.#berth);
    wish.x = navigator.x;
    wish.z = navigator.z;
    wish.range = navigator.distance + (navigator.isInSight ? 1 : 5) * bodies.radius[body];
  }

  #arrivingSpeed(): number {
    return Math.max(this.#scene.navigator.distance / ARRIVING, SLOWEST * this.#speed);
  }

  #talkingTime(): number {
    const { groups } = this.#scene;
    return groups && groups.talk < 1 ? drawFrom(groups.talkFor, this.#draw()) : Number.POSITIVE_INFINITY;
  }

  /** Exponential, with the mean that makes talk its share of the time. */
  #walkingTime(): number {
    const { groups } = this.#scene;
    if (!groups || groups.talk === 0) return Number.POSITIVE_INFINITY;
    return (-Math.log(1 - this.#draw()) * drawFrom(groups.talkFor, 0.5) * (1 - groups.talk)) / groups.talk;
  }
}

function seesStanding(bodies: Bodies, body: number, near: Target, within: number): boolean {
  const { x, z, speed, neighbours, neighbourCount, party } = bodies;
  return neighbours
    .subarray(body * MOST_NEIGHBOURS, body * MOST_NEIGHBOURS + neighbourCount[body])
    .some(
      (it) => party[it] !== party[body] && speed[it] < speed[body] / 2 && norm(x[it] - near.x, z[it] - near.z) < within,
    );
}

/** Whether a ring would stand on level ground, and leave a way past it on one side or the other. */
export function hasRoomToTalk({ terrain }: Scene, centre: Target, y: number, count: number): boolean {
  const { mesh, ground, build } = terrain;
  const ring = ringRadius(count, build.radius);
  const far = ring + PASSAGE * build.radius;
  for (let angle = 0; angle < Math.PI; angle += Math.PI / 4) {
    let widest = 0;
    for (const side of [1, -1]) {
      const [x, z] = [side * Math.sin(angle), side * Math.cos(angle)];
      const room = far * mesh.cast(centre.triangle, centre.x, centre.z, far * x, far * z);
      const rise = Math.abs(ground.heightAt(centre.x + ring * x, y, centre.z + ring * z) - y);
      if (room < ring || !(rise < ring / 4)) return false;
      widest = Math.max(widest, room);
    }
    if (widest < far) return false;
  }
  return true;
}
