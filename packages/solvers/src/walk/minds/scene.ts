import type { Bodies, Wish } from "../motion/bodies.ts";
import type { Stop } from "../places/site.ts";
import type { WalkParams } from "../plan.ts";
import type { Navigator } from "../terrain/navigator.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { Wandering } from "./wandering.ts";

/** What parties share. */
export interface Scene {
  terrain: Terrain;
  bodies: Bodies;
  navigator: Navigator;
  wandering: Wandering | undefined;
  groups: WalkParams["groups"];
  /** How many stand at each goal. */
  standing: Map<Stop, number>;
  /** By walker: 1 while it stands in a ring of talkers. */
  isTalking: Uint8Array;
  /** Has a walker do what it can of a wish. */
  pursue(body: number, wish: Wish): void;
}
