import { clamp, DEGREES, shortestTurn, smoothstep } from "@crowdfarm/geometry";
import { Foothold, type Terrain } from "./terrain.ts";

// Lengths are metres on an average adult.

/** A planted foot that the clips leave this far behind, or twist this far, must step. */
const MOST_DRIFT = 0.36;
const MOST_TWIST = 70 * DEGREES;
/** It bears this many times more while the other foot is up. */
const ON_ONE_FOOT = 1.25;
/** One who stands steps at this share of that, with one foot at a time. */
const SETTLE = 0.25;
/** Of a step that no clip takes. */
const STEP_SECONDS = 0.28;
const STEP_LIFT = 0.03;
const HURRY = 1.5;
/** A swinging foot clears the ground by this much, which in many clips it does not. */
const CLEARANCE = 0.016;
/** A foot keeps to the tread that it chose until the clips would land it this far from where they would have then. */
const LOYALTY = 0.2;
/** How far ahead a swinging foot rises for a step, and how fast at most, in metres a second. */
const FORESIGHT = 0.12;
const FASTEST_LIFT = 1.6;

/** What the clips ask of a foot on one frame, in the world. */
export class Cue {
  x = 0;
  z = 0;
  yaw = 0;
  lift = 0;
  isDown = true;
  /** Seconds until it lands, for one that is not down, and where that will be. */
  toLand = 0;
  landX = 0;
  landZ = 0;
  /** Whether the agent plays no gait. */
  stands = true;
  /** Of the agent, against an average adult's. */
  size = 1;
  soleLength = 0;
}

/** One foot from frame to frame. Its foothold is fixed while it is planted, and carried under it while it swings. */
export class Foot extends Foothold {
  yaw = 0;
  /** Above its foothold. */
  lift = 0;
  isPlanted = false;
  /** From 0 to 1 through a swing. */
  progress = 0;
  /** How near a planted foot is to having to step, which it must at 1. */
  #strain = 0;
  /** From the cue to the foot. */
  #offsetX = 0;
  #offsetZ = 0;
  #offsetYaw = 0;
  #offsetLift = 0;
  /** Of the swing: the seconds left, the distance gone, the height of its own arc, and whether the ground is in its way. */
  #remaining = 0;
  #gone = 0;
  #arc = 0;
  #isUneven = false;
  readonly #target = new Foothold();
  /** Where the clips would have landed it when the target was chosen. */
  #aimX = 0;
  #aimZ = 0;

  /** With no past. */
  start(cue: Cue, terrain: Terrain): void {
    terrain.findHold(cue.x, cue.z, cue.yaw, cue.soleLength, this);
    this.yaw = cue.yaw;
    this.lift = cue.isDown ? 0 : Math.max(0, cue.lift);
    this.#hold(cue);
    if (cue.isDown) return;
    this.#leave(cue);
    this.progress = 0.5;
    this.#remaining = cue.toLand;
    this.#gone = cue.size;
  }

  update(cue: Cue, other: Foot, terrain: Terrain, seconds: number): void {
    if (this.isPlanted) {
      const strain = this.#strainBy(cue);
      const settles = cue.stands && other.isPlanted && strain > SETTLE && this.#strain >= other.#strain;
      const waits = !other.isPlanted && other.#arc > 0;
      if ((cue.isDown || waits) && strain < (other.isPlanted ? 1 : ON_ONE_FOOT) && !settles) {
        this.#hold(cue);
        return;
      }
      this.#leave(cue);
    }
    // A step hurries as the other foot comes to need one, or is up too.
    const hurry = 1 + HURRY * (other.isPlanted ? smoothstep(SETTLE, 1, other.#strain) : 1);
    const counted = Math.min(this.#remaining, STEP_SECONDS) - hurry * seconds;
    const lands = cue.isDown && counted < 0.6 * seconds;
    this.#remaining = lands ? 0 : cue.isDown ? counted : Math.max(cue.toLand, 0.2 * seconds);
    this.#swing(cue, terrain, (cue.isDown ? hurry : 1) * seconds);
    if (!lands) return;
    this.isByEdge = this.#target.isByEdge;
    this.#hold(cue);
  }

  #strainBy({ x, z, yaw, size }: Cue): number {
    const drift = length(this.x - x, this.z - z) / (MOST_DRIFT * size);
    return Math.max(drift, Math.abs(shortestTurn(this.yaw - yaw)) / MOST_TWIST);
  }

  #hold(cue: Cue): void {
    this.isPlanted = true;
    this.#strain = this.#strainBy(cue);
    this.#offsetX = this.x - cue.x;
    this.#offsetZ = this.z - cue.z;
    this.#offsetYaw = shortestTurn(this.yaw - cue.yaw);
    this.#offsetLift = this.lift - cue.lift;
  }

  #leave({ isDown, size }: Cue): void {
    this.isPlanted = false;
    this.progress = 0;
    this.#remaining = STEP_SECONDS;
    this.#gone = 0;
    this.#arc = isDown ? STEP_LIFT * size : 0;
    this.#isUneven = this.isByEdge;
    this.#target.isByEdge = false;
  }

  /** The offsets ease from what they were at the lift to what they must be at the landing, however its time changes. */
  #swing(cue: Cue, terrain: Terrain, seconds: number): void {
    const target = this.#target;
    const eased = smoothstep(0, 1, this.progress);
    this.progress += ((1 - this.progress) * seconds) / (seconds + this.#remaining);
    const { progress } = this;
    const share = eased < 1 ? (smoothstep(0, 1, progress) - eased) / (1 - eased) : 1;

    const aimX = cue.isDown ? cue.x : cue.landX;
    const aimZ = cue.isDown ? cue.z : cue.landZ;
    if (!target.isByEdge || length(aimX - this.#aimX, aimZ - this.#aimZ) > LOYALTY * cue.size) {
      terrain.findHold(aimX, aimZ, cue.yaw, cue.soleLength, target);
      this.#aimX = aimX;
      this.#aimZ = aimZ;
    }
    this.#offsetX += share * (target.x - aimX - this.#offsetX);
    this.#offsetZ += share * (target.z - aimZ - this.#offsetZ);
    this.#offsetYaw -= share * this.#offsetYaw;
    this.#offsetLift -= share * this.#offsetLift;
    this.riseX += share * (target.riseX - this.riseX);
    this.riseZ += share * (target.riseZ - this.riseZ);

    this.yaw = cue.yaw + this.#offsetYaw;
    this.#carry(cue, terrain, seconds);
  }

  /** Takes it to where its offsets put it, clear of the ground. */
  #carry(cue: Cue, terrain: Terrain, seconds: number): void {
    const target = this.#target;
    const x = cue.x + this.#offsetX;
    const z = cue.z + this.#offsetZ;
    const moved = length(x - this.x, z - this.z);
    const left = length(target.x - x, target.z - z);
    const was = this.y + this.lift;
    this.#isUneven ||= target.y !== this.y || target.isByEdge;
    // By distance, so that on an even slope it keeps to the ground.
    this.y += (target.y - this.y) * (this.#remaining > 0 ? moved / (moved + left || 1) : 1);
    this.#gone += moved;
    const clearance = Math.min(CLEARANCE * Math.max(1, cue.size), this.#gone);
    const arc = this.#arc * Math.sin(Math.PI * this.progress) ** 2;
    this.lift = this.#remaining > 0 ? Math.max(cue.lift + this.#offsetLift, clearance, arc) : 0;

    if (this.#isUneven && this.#remaining > 0) {
      const share = Math.min(1, (FORESIGHT * cue.size + moved) / (left || 1));
      const under = this.#topUnder(x, z, cue, terrain);
      const rise = (target.x - x) * this.riseX + (target.z - z) * this.riseZ;
      const ahead = this.#topUnder(x + share * (target.x - x), z + share * (target.z - z), cue, terrain) - share * rise;
      const most = FASTEST_LIFT * Math.max(1, cue.size) * seconds + Math.abs(moved * length(this.riseX, this.riseZ));
      const wanted = Math.max(this.y + this.lift, Math.max(under, ahead) + clearance);
      this.lift = clamp(wanted, was - most, was + most) - this.y;
      // It waits at a riser until it is high enough, and makes up the way later.
      if (under > this.y + this.lift) {
        this.#offsetX += this.x - x;
        this.#offsetZ += this.z - z;
        return;
      }
    }
    this.x = x;
    this.z = z;
  }

  /** The least height of the sole's middle at a place at which both its ends are clear. */
  #topUnder(x: number, z: number, { soleLength }: Cue, terrain: Terrain): number {
    const alongX = (soleLength / 2) * Math.sin(this.yaw);
    const alongZ = (soleLength / 2) * Math.cos(this.yaw);
    const rise = alongX * this.riseX + alongZ * this.riseZ;
    return Math.max(terrain.heightAt(x + alongX, z + alongZ) - rise, terrain.heightAt(x - alongX, z - alongZ) + rise);
  }
}

/** `Math.hypot` is several times slower. */
export function length(x: number, z: number): number {
  return Math.sqrt(x * x + z * z);
}
