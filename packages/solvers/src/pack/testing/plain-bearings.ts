import { multiplyQuatsAt, normalizeQuat, rotateVector, shortestTurn } from "@crowdfarm/geometry";

const Y = [0, 1, 0];
const Z = [0, 0, 1];

/** The reference for `Bearings`: one agent at a time, in double precision. */
export class PlainBearings {
  /** A quaternion for each agent. */
  readonly turns: Float64Array;
  /** Of the agent that was steered last. */
  readonly aim = new Float64Array(3);
  readonly #veers: Float32Array;
  readonly #up = new Float64Array(3);
  readonly #turn = new Float64Array(4);

  /** `veers` are the radians by which each aims to the left of the flow. */
  constructor(veers: Float32Array) {
    this.#veers = veers;
    this.turns = new Float64Array(4 * veers.length).map((_, i) => Number(i % 4 === 3));
  }

  /** Goes a `share` of the way. Neither vector need be of unit length, and one of no length changes nothing. */
  steer(agent: number, outward: Float64Array, flow: Float64Array, share: number): void {
    const { turns, aim } = this;
    const up = this.#up;
    const at = 4 * agent;
    rotateVector(turns, at, Y, 0, up, 0);
    rotateVector(turns, at, Z, 0, aim, 0);
    const x = up[1] * outward[2] - up[2] * outward[1];
    const y = up[2] * outward[0] - up[0] * outward[2];
    const z = up[0] * outward[1] - up[1] * outward[0];
    const sine = Math.sqrt(x * x + y * y + z * z);
    const tilt = Math.atan2(sine, up[0] * outward[0] + up[1] * outward[1] + up[2] * outward[2]);
    if (sine > 0) this.#turnBy(at, x / sine, y / sine, z / sine, share * tilt);
    // Upside down exactly, any axis across its up will do.
    else if (tilt > 0) this.#turnBy(at, aim[0], aim[1], aim[2], share * tilt);

    // The part of the flow that leads out of the surface, or into it, is left out.
    rotateVector(turns, at, flow, 0, up, 0, -1);
    const yaw = up[0] || up[2] ? shortestTurn(Math.atan2(up[0], up[2]) + this.#veers[agent]) : 0;
    rotateVector(turns, at, Y, 0, up, 0);
    this.#turnBy(at, up[0], up[1], up[2], share * yaw);
    normalizeQuat(turns, at);
    rotateVector(turns, at, Z, 0, aim, 0);
  }

  #turnBy(at: number, x: number, y: number, z: number, radians: number): void {
    const turn = this.#turn;
    const sine = Math.sin(radians / 2);
    turn[0] = sine * x;
    turn[1] = sine * y;
    turn[2] = sine * z;
    turn[3] = Math.cos(radians / 2);
    multiplyQuatsAt(turn, 0, this.turns, at, this.turns, at);
  }
}
