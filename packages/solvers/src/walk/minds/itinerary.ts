import { drawFrom, drawWeighted } from "../../random.ts";
import type { Line } from "../places/lane.ts";
import type { Step, Stop } from "../places/site.ts";
import type { Spot } from "../terrain/nav-mesh.ts";
import { norm } from "../terrain/search.ts";
import { LaneWalk } from "./lane-walk.ts";
import type { Scene } from "./scene.ts";

/** In body radii: how near its spot is there, for one who will stand and for one who wanders on. */
const AT_SPOT = 2.5;
const NEAR_SPOT = 10;
/** Decisions between looks for the nearest part of an exit. */
const EXIT_REVIEW = 12;

/** Where one party is going, and where after that. */
export class Itinerary {
  target: Spot;
  /** Seconds for which it will stand there. */
  wait = 0;
  readonly #scene: Scene;
  readonly #steps: Step[];
  readonly #draw: () => number;
  #step = 0;
  #stop: Stop;
  #lane: LaneWalk | undefined;
  #decisions = 0;

  constructor(scene: Scene, steps: Step[], from: Spot, draw: () => number) {
    this.#scene = scene;
    this.#steps = steps;
    this.#draw = draw;
    this.target = from;
    this.#stop = this.#choose(from, undefined);
    this.#setOut(from, undefined);
  }

  /** Returns whether the leader has just come to its target. Then `wait` is as it was for that one. */
  hasArrived(leader: number): boolean {
    const { x, floor, z, impatience } = this.#scene.bodies;
    const { radius } = this.#scene.terrain.build;
    const stop = this.#stop;
    const { target } = this;
    if (this.#lane) {
      this.#lane.follow(x[leader], floor[leader], z[leader]);
      this.target = this.#lane.target;
      const isEndless = this.#lane.isLoop && this.#steps.length === 1;
      return !isEndless && !this.#endsHere() && this.#lane.isDone(x[leader], floor[leader], z[leader]);
    }
    if (stop.kind === "exit" && ++this.#decisions % EXIT_REVIEW === 0 && this.#scene.navigator.isInSight) {
      this.target = stop.place.nearestSpot(x[leader], z[leader], target.island);
    }
    const distance = norm(norm(target.x - x[leader], target.z - z[leader]), target.y - floor[leader]);
    if (stop.kind === "wander") return distance < NEAR_SPOT * radius || impatience[leader] === 1;
    if (stop.kind !== "goal") return false;
    const isInside = stop.place.holds(x[leader], floor[leader], z[leader], target.y);
    if (this.wait === 0) return isInside;
    // Those for whom a goal has no room stand round it.
    const throng = Math.sqrt(stop.place.size) + 3 * radius * Math.sqrt(this.#scene.standing.get(stop) ?? 0);
    if (impatience[leader] > 0.5) return isInside || distance < throng;
    return isInside && distance < AT_SPOT * radius;
  }

  /** Counts people in to the goal that it is at, or out. */
  stand(people: number): void {
    const { standing } = this.#scene;
    standing.set(this.#stop, (standing.get(this.#stop) ?? 0) + people);
  }

  /** After the last step it begins again. */
  goOn(leader: number): void {
    const { x, floor, z, triangle, heading } = this.#scene.bodies;
    const from = {
      x: x[leader],
      y: floor[leader],
      z: z[leader],
      triangle: triangle[leader],
      island: this.target.island,
    };
    this.#step = (this.#step + 1) % this.#steps.length;
    this.#stop = this.#choose(from, this.#stop);
    this.#setOut(from, heading[leader]);
  }

  /** Whether one of the party is through its exit. */
  hasLeft(body: number): boolean {
    const { x, floor, z } = this.#scene.bodies;
    const stop = this.#stop;
    if (stop.kind === "exit") return stop.place.holds(x[body], floor[body], z[body], this.target.y);
    return this.#endsHere() && this.#lane?.isDone(x[body], floor[body], z[body]) === true;
  }

  /** A path that ends with an open one-way lane has its exit there. */
  #endsHere(): boolean {
    return (
      this.#lane !== undefined && !this.#lane.isLoop && !this.#lane.isTwoWay && this.#step === this.#steps.length - 1
    );
  }

  #choose(from: Spot, before: Stop | undefined): Stop {
    const { stops, takesNearest } = this.#steps[this.#step];
    const open = stops.filter(({ islands }) => islands.includes(from.island));
    if (open.length === 1) return open[0];
    if (takesNearest) return least(open, (stop) => this.#distanceTo(stop, from));
    const isHere = (stop: Stop) => stop.kind !== "lane" && stop.place.holds(from.x, from.y, from.z, from.y);
    const others = open.filter((stop) => stop !== before && !isHere(stop));
    const choices = others.length > 0 ? others : open;
    return choices[drawWeighted(choices, this.#draw())];
  }

  #distanceTo(stop: Stop, from: Spot): number {
    if (stop.kind === "lane") return nearestLine(stop.lines, from).nearestStation(from.x, from.y, from.z).distance;
    return this.#scene.navigator.walkingDistance(from, stop.place.nearestSpot(from.x, from.z, from.island));
  }

  /** With no heading, this is its first step. */
  #setOut(from: Spot, heading: number | undefined): void {
    const stop = this.#stop;
    const draw = this.#draw;
    this.#lane = undefined;
    this.wait = 0;
    if (stop.kind === "lane") {
      const { radius } = this.#scene.terrain.build;
      this.#lane = new LaneWalk(nearestLine(stop.lines, from), stop.twoWay, from, heading === undefined, radius, draw);
      this.target = this.#lane.target;
    } else if (stop.kind === "goal") {
      const spots = stop.place.on(from.island);
      const isOnly = this.#steps.every(({ stops }) =>
        stops.every((it) => it === stop || !it.islands.includes(from.island)),
      );
      this.target = spots[Math.floor(draw() * spots.length)];
      this.wait = isOnly ? Number.POSITIVE_INFINITY : drawFrom(stop.wait, draw());
    } else if (stop.kind === "exit") {
      this.target = stop.place.nearestSpot(from.x, from.z, from.island);
    } else {
      this.target = this.#scene.wandering?.pick(from, heading, draw) ?? from;
    }
  }
}

function nearestLine(lines: Line[], { x, y, z, island }: Spot): Line {
  const open = lines.filter(({ islands }) => islands.includes(island));
  return open.length === 1 ? open[0] : least(open, (line) => line.nearestStation(x, y, z).distance);
}

function least<Item>(items: Item[], measure: (item: Item) => number): Item {
  const measures = items.map(measure);
  return items[measures.indexOf(Math.min(...measures))];
}
