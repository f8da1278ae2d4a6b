/** Floats for a contact: an agent, the other agent or -1 for a wall, a normal towards the first, and the metres between. */
const CONTACT = 6;
const PASSES = 4;

/**
 * What keeps agents out of walls and each other where steering fails. Each contact is a plane that lies between two
 * things before a step. If it still does after, it did all the way, since agents move in straight lines.
 */
export class Contacts {
  #list = new Float64Array(64 * CONTACT);
  #end = 0;
  readonly #skin: number;
  readonly #isLevel: Uint8Array;

  /** Things are kept `skin` metres apart. Agents that are level are never pushed up or down. */
  constructor(skin: number, isLevel: Uint8Array) {
    this.#skin = skin;
    this.#isLevel = isLevel;
  }

  clear(): void {
    this.#end = 0;
  }

  add(agent: number, other: number, x: number, y: number, z: number, gap: number): void {
    if (this.#end === this.#list.length) {
      const longer = new Float64Array(2 * this.#end);
      longer.set(this.#list);
      this.#list = longer;
    }
    const list = this.#list;
    list[this.#end++] = agent;
    list[this.#end++] = other;
    list[this.#end++] = x;
    list[this.#end++] = y;
    list[this.#end++] = z;
    list[this.#end++] = gap;
  }

  /** Bends the agents' moves so that they slide along each other. A few may still be wrong. */
  slide(moves: Float64Array): void {
    const list = this.#list;
    for (let pass = 0; pass < PASSES; pass++) {
      for (let at = 0; at < this.#end; at += CONTACT) {
        const lack = this.#skin - list[at + 5] - this.#opening(moves, at);
        if (lack <= 0) continue;
        const isWall = list[at + 1] < 0;
        this.#push(moves, list[at], at, isWall ? lack : lack / 2);
        if (!isWall) this.#push(moves, list[at + 1], at, -lack / 2);
      }
    }
  }

  /** Stops those whose moves are still wrong, and any who would then run into them. Standing still is always safe. */
  halt(moves: Float64Array): void {
    const list = this.#list;
    for (let isSettled = false; !isSettled; ) {
      isSettled = true;
      for (let at = 0; at < this.#end; at += CONTACT) {
        if (this.#opening(moves, at) >= Math.min(0, this.#skin / 2 - list[at + 5])) continue;
        isSettled = false;
        moves.fill(0, 3 * list[at], 3 * list[at] + 3);
        if (list[at + 1] >= 0) moves.fill(0, 3 * list[at + 1], 3 * list[at + 1] + 3);
      }
    }
  }

  /** The metres by which the moves widen a contact's gap. */
  #opening(moves: Float64Array, at: number): number {
    const list = this.#list;
    const own = 3 * list[at];
    const other = 3 * list[at + 1];
    let opening = 0;
    for (let axis = 0; axis < 3; axis++) {
      opening += list[at + 2 + axis] * (moves[own + axis] - (other < 0 ? 0 : moves[other + axis]));
    }
    return opening;
  }

  #push(moves: Float64Array, agent: number, at: number, metres: number): void {
    const x = this.#list[at + 2];
    const y = this.#isLevel[agent] ? 0 : this.#list[at + 3];
    const z = this.#list[at + 4];
    // A level agent must go farther aside to gain as much along a steep normal.
    const times = metres / Math.max(0.05, x * x + y * y + z * z);
    moves[3 * agent] += times * x;
    moves[3 * agent + 1] += times * y;
    moves[3 * agent + 2] += times * z;
  }
}
