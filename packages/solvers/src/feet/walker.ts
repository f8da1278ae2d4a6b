import type { CrowdFrame, OffsetList } from "@crowdfarm/crowd";
import { normalizeQuat, shortestTurn, smoothstep, turnAbout } from "@crowdfarm/geometry";
import { compose, turned } from "../doubles.ts";
import { Cue, Foot, length } from "./foot.ts";
import type { Leg, Legs } from "./legs.ts";
import { type KnownClip, Pace } from "./pace.ts";
import { Goal, headroom, LEAST_MOVE, raisePelvis, reach } from "./reach.ts";
import type { Terrain } from "./terrain.ts";

/** What the agents of one character share. */
export interface Biped {
  legs: Legs;
  clip(index: number): KnownClip;
}

/** Metres ahead of an average adult at which the ground's steepness is taken. */
const LOOK_AHEAD = 0.6;
/** Metres above and below an average adult within which there is ground to stand on. */
const GROUND_REACH = 0.8;
/** Metres a second. An average adult who goes faster has been put somewhere else. */
const FASTEST = 20;
/** Seconds in which a lowered pelvis comes most of the way back. */
const RECOVERY = 0.12;

const cue = new Cue();
const goals = [new Goal(), new Goal()];
const tilt = new Float64Array(4);

/** One agent's feet and pelvis, from frame to frame. */
export class Walker {
  readonly #biped: Biped;
  readonly #row: number;
  readonly #scale: number;
  readonly #pace: Pace;
  readonly #feet = [new Foot(), new Foot()];
  /** Its place, velocity and heading. */
  #x = Number.NaN;
  #y = 0;
  #z = 0;
  #alongX = 0;
  #alongZ = 0;
  #heading = 0;
  #sine = 0;
  #cosine = 1;
  /** How far the pelvis is below where the feet's heights put it, in the model's space. */
  #drop = 0;

  constructor(biped: Biped, row: number, scale: number) {
    this.#biped = biped;
    this.#row = row;
    this.#pace = new Pace(biped.clip, row);
    this.#scale = scale;
  }

  /** Moves on by `seconds`, and adds the offsets that put its feet in their places. */
  step(state: CrowdFrame, seconds: number, terrain: Terrain, out: OffsetList): void {
    const { legs } = this.#biped;
    const feet = this.#feet;
    cue.size = legs.size * this.#scale;
    const isNew = this.#move(state, seconds);
    terrain.level = this.#y;
    terrain.reach = GROUND_REACH * Math.max(1, cue.size);
    // First, since a clip that is new to it is measured on the same legs.
    this.#pace.step(state, seconds, isNew ? 0 : this.#steepness(terrain));
    legs.poseAgent(state, this.#row);
    for (let side = 0; side < 2; side++) {
      this.#cue(state, side);
      if (isNew) feet[side].start(cue, terrain);
      else feet[side].update(cue, feet[1 - side], terrain, seconds);
      this.#aim(legs.sides[side], feet[side], goals[side]);
    }

    // The pelvis goes by the feet and not by the agent's own height, which may jump at each stair.
    const level = ((feet[0].y + feet[1].y) / 2 - this.#y) / this.#scale;
    this.#drop *= isNew ? 0 : Math.exp(-seconds / RECOVERY);
    for (let side = 0; side < 2; side++) {
      const need = feet[side].isPlanted ? 1 : smoothstep(0.3, 0.9, feet[side].progress);
      this.#drop = Math.max(this.#drop, need * (level - headroom(legs, legs.sides[side], goals[side])));
    }
    const raised = Math.abs(level - this.#drop) < LEAST_MOVE ? 0 : level - this.#drop;
    if (raised !== 0) raisePelvis(legs, raised, this.#row, out);
    for (let side = 0; side < 2; side++) reach(legs, legs.sides[side], goals[side], raised, this.#row, out);
  }

  /** Returns whether it has only now come to where it is. */
  #move({ positions, orientations }: CrowdFrame, seconds: number): boolean {
    const row = this.#row;
    const alongX = (positions[3 * row] - this.#x) / seconds;
    const alongZ = (positions[3 * row + 2] - this.#z) / seconds;
    const size = Math.max(1, cue.size);
    const rise = Math.abs(positions[3 * row + 1] - this.#y);
    const isNew = !(length(alongX, alongZ) < FASTEST * size && rise < GROUND_REACH * size);
    this.#alongX = isNew ? 0 : alongX;
    this.#alongZ = isNew ? 0 : alongZ;
    this.#x = positions[3 * row];
    this.#y = positions[3 * row + 1];
    this.#z = positions[3 * row + 2];
    this.#heading = 2 * Math.atan2(orientations[4 * row + 1], orientations[4 * row + 3]);
    this.#sine = Math.sin(this.#heading);
    this.#cosine = Math.cos(this.#heading);
    return isNew;
  }

  /** The rise or fall of the ground ahead, for each metre. */
  #steepness(terrain: Terrain): number {
    const ahead = LOOK_AHEAD * Math.max(1, cue.size);
    const height = terrain.heightAt(this.#x + ahead * this.#sine, this.#z + ahead * this.#cosine);
    return Math.abs(height - (this.#feet[0].y + this.#feet[1].y) / 2) / ahead;
  }

  #cue(state: CrowdFrame, side: number): void {
    const leg = this.#biped.legs.sides[side];
    const pace = this.#pace;
    const scale = this.#scale;
    const [sine, cosine] = [scale * this.#sine, scale * this.#cosine];
    pace.readFoot(state, side);
    cue.x = this.#x + cosine * leg.x + sine * pace.stride * leg.z;
    cue.z = this.#z + cosine * pace.stride * leg.z - sine * leg.x;
    cue.yaw = this.#heading + leg.yaw;
    cue.lift = scale * leg.lift;
    cue.soleLength = scale * leg.soleLength;
    cue.stands = pace.stands;
    cue.isDown = pace.isDown;
    cue.toLand = pace.toLand;
    cue.landX = this.#x + this.#alongX * pace.toLand + cosine * pace.landX + sine * pace.landZ;
    cue.landZ = this.#z + this.#alongZ * pace.toLand + cosine * pace.landZ - sine * pace.landX;
  }

  /** The foot keeps the roll that its clips give it, about its foothold in place of theirs. */
  #aim(leg: Leg, foot: Foot, goal: Goal): void {
    const { places } = this.#biped.legs;
    const { ankle, turn } = goal;
    const sine = this.#sine;
    const cosine = this.#cosine;
    goal.twist = shortestTurn(foot.yaw - cue.yaw);
    turnAbout(1, goal.twist, turn);
    if (foot.riseX !== 0 || foot.riseZ !== 0) {
      // The half-way quaternion from Y to the plane's normal.
      tilt[0] = -(sine * foot.riseX + cosine * foot.riseZ);
      tilt[1] = 0;
      tilt[2] = cosine * foot.riseX - sine * foot.riseZ;
      tilt[3] = 1 + Math.sqrt(1 + foot.riseX ** 2 + foot.riseZ ** 2);
      normalizeQuat(tilt, 0);
      compose(tilt, 0, turn, 0, turn, 0);
    }
    ankle[0] = places[3 * leg.foot] - leg.x;
    ankle[1] = places[3 * leg.foot + 1] - leg.lift;
    ankle[2] = places[3 * leg.foot + 2] - leg.z;
    turned(turn, 0, ankle, 0, ankle, 0);
    const x = foot.x - this.#x;
    const z = foot.z - this.#z;
    ankle[0] += (cosine * x - sine * z) / this.#scale;
    ankle[1] += (foot.y + foot.lift - this.#y) / this.#scale;
    ankle[2] += (sine * x + cosine * z) / this.#scale;
  }
}
