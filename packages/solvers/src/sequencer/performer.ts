import { drawFrom, drawWeighted } from "../random.ts";
import type { CastClip } from "../solver.ts";
import { type Motion, OWN, type Transition } from "./plan.ts";
import type { Chunk, Repertoire } from "./repertoire.ts";
import { routeOf } from "./route.ts";
import { Stack, timeOf } from "./stack.ts";

/** The clip that weighs most among the solver's own. */
export interface OwnClip {
  clip: CastClip;
  time: number;
  rate: number;
}

/** Seconds. However short its clips, an agent starts no more of them by itself than one in this time. */
const LEAST_PLAY = 0.05;
const NEVER = Number.POSITIVE_INFINITY;
const IDLE = { at: NEVER, act: (_now: number): void => {} };

/** One agent's way through a motion tree. Times are seconds. */
export class Performer {
  readonly stack: Stack;
  readonly #motion: Motion;
  readonly #repertoire: Repertoire;
  readonly #draw: () => number;
  /** From 0 to 1: where in each state's range of speeds it plays. */
  readonly #pace: number;
  /** The one that it is in, or that its present transition leads to. */
  #state: string;
  #chunk: Chunk | undefined;
  #route: Transition[] = [];
  /** What it does next by itself, and when. */
  #next = IDLE;
  /** The end of the last transition that it took. */
  #arrival = this.#next;
  #holdsUntil = NEVER;
  readonly #cues: { at: number; to: string }[] = [];
  #own: OwnClip | undefined;
  #ownAt = 0;

  /** `draw` gives the agent's next random number. */
  constructor(motion: Motion, repertoire: Repertoire, draw: () => number, now: number) {
    this.#motion = motion;
    this.#repertoire = repertoire;
    this.#draw = draw;
    this.#pace = draw();
    this.stack = new Stack(now);
    this.#state = motion.start[drawWeighted(motion.start, draw())].name;
    this.#enter(now, { blend: 0 });
    // Those that begin together would otherwise all go on together.
    this.#holdsUntil = now + (this.#holdsUntil - now) * Math.max(draw(), Number.EPSILON);
  }

  cue(at: number, to: string): void {
    this.#cues.splice(this.#cues.findLastIndex((cue) => cue.at <= at) + 1, 0, { at, to });
  }

  /** When it next does anything but play on, unless it is cued. */
  get dueAt(): number {
    return Math.min(this.#cues.at(0)?.at ?? NEVER, this.#holdsUntil, this.#next.at);
  }

  /** `own` is as it is at `now`. */
  advance(now: number, own: OwnClip | undefined): void {
    this.#own = own;
    this.#ownAt = now;
    for (;;) {
      const cuedAt = this.#cues.at(0)?.at ?? NEVER;
      const at = this.dueAt;
      if (at > now) break;
      this.stack.advance(at);
      if (at === cuedAt) this.#goTo(at, this.#cues.splice(0, 1)[0].to);
      else if (at === this.#holdsUntil) this.#goTo(at, this.#motion.states[this.#state].next as string);
      else this.#next.act(at);
    }
    const gait = own?.clip.gait;
    this.stack.follow(now, own && gait && (own.time - gait.plant) / gait.period);
  }

  #goTo(now: number, to: string): void {
    const isSettled = this.#chunk !== undefined || !this.stack.top.clip;
    if (to === this.#state) {
      // It turns back from a transition that it was only waiting to take.
      const wasLeaving = this.#route.length > 0;
      this.#route = [];
      if (isSettled) this.#hold(now);
      if (wasLeaving && isSettled) this.#scheduleChunk(now);
      else if (wasLeaving) this.#next = { at: Math.max(now, this.#arrival.at), act: this.#arrival.act };
      return;
    }
    this.#holdsUntil = NEVER;
    this.#route = routeOf(this.#motion, this.#state, to);
    this.#next = { at: now + this.#waitFor(this.#route[0], now), act: (at) => this.#take(at) };
  }

  /** Until what it plays reaches a point at which a transition may begin. */
  #waitFor({ leave, clip: through, to }: Transition, now: number): number {
    const { top } = this.stack;
    const own = this.#own && { ...this.#own, time: this.#own.time - this.#own.rate * (this.#ownAt - now) };
    const playing = top.clip ? { clip: top.clip, time: timeOf(top), rate: top.rate } : own;
    const duration = playing?.clip.clip.duration;
    if (leave === "any" || !playing || !duration || playing.rate <= 0) return 0;
    const repertoire = this.#repertoire;
    const ahead =
      through !== undefined ? repertoire.clip(through) : to === OWN ? own?.clip : repertoire.chunksOf(to)[0].clip;
    const stretch = this.#chunk ?? { clip: playing.clip, from: 0, to: duration };
    const points = leave === "matching" ? (ahead ? [repertoire.match(stretch, ahead, 0)] : [playing.time]) : leave;
    const waits = points.map((point) => (((point - playing.time) % duration) + duration) % duration);
    const wait = Math.min(...waits);
    // What does not come round again leaves as it ends.
    const comesRound = !top.clip || (top.loops && stretch.to - stretch.from === duration);
    return (comesRound ? wait : Math.max(0, Math.min(wait, stretch.to - playing.time))) / playing.rate;
  }

  #take(now: number): void {
    const transition = this.#route.shift() as Transition;
    const { blend = this.#motion.blend, enter } = transition;
    this.#state = transition.to;
    this.#chunk = undefined;
    if (transition.clip === undefined) {
      this.#arrival = { at: now, act: (end) => this.#arrive(end, { blend, enter }) };
      this.#arrival.act(now);
      return;
    }
    const clip = this.#repertoire.clip(transition.clip);
    const rate = this.#rate();
    this.stack.push({ clip, time: 0, rate, loops: false, blend });
    const at = now + Math.max(LEAST_PLAY, clip.clip.duration / rate - blend);
    this.#arrival = { at, act: (end) => this.#arrive(end, { blend, enter: enter ?? "matching", after: clip }) };
    this.#next = this.#arrival;
  }

  #arrive(now: number, arrival: Arrival): void {
    const onward = this.#route.at(0);
    // A state on the way is played only if it must be left at a certain point.
    if (onward?.leave !== "any") this.#enter(now, arrival);
    if (!onward) return;
    this.#holdsUntil = NEVER;
    this.#next = { at: now + this.#waitFor(onward, now), act: (at) => this.#take(at) };
  }

  #enter(now: number, { blend, enter = "random", after = this.stack.entries.at(-1)?.clip }: Arrival): void {
    this.#hold(now);
    if (this.#state === OWN) {
      this.stack.push({ time: 0, rate: 1, loops: true, blend });
      this.#next = IDLE;
      return;
    }
    const chunks = this.#repertoire.chunksOf(this.#state);
    let chunk = chunks[drawWeighted(chunks, this.#draw())];
    let time = chunk.from + (chunk.to - chunk.from) * this.#draw();
    if (typeof enter === "number") {
      time = Math.min(enter, chunk.clip.clip.duration);
      chunk = chunks.findLast(({ clip, from }) => clip === chunk.clip && from <= time) as Chunk;
    } else if (enter === "matching" && after) {
      const { top } = this.stack;
      // So that the two agree as the blend ends. A loop that is left at any time is matched by its first pose.
      time = this.#repertoire.match(chunk, after, top.loops ? 0 : after.clip.duration) - blend * this.#rate();
    }
    this.#play(now, chunk, chunk.loops ? time : Math.max(0, time), blend);
  }

  #play(now: number, chunk: Chunk, time: number, blend: number): void {
    this.#chunk = chunk;
    this.stack.push({ clip: chunk.clip, time, rate: this.#rate(), loops: chunk.loops, blend });
    this.#scheduleChunk(now, time);
  }

  /** The next is wholly in as this one ends. A short loop goes round for about as long as a chunk. */
  #scheduleChunk(now: number, time = timeOf(this.stack.top)): void {
    const chunk = this.#chunk;
    this.#next = IDLE;
    if (!chunk) return;
    const { blend, chunk: usual } = this.#motion;
    const isShortLoop = chunk.loops && chunk.to - chunk.from === chunk.clip.clip.duration;
    const seconds = isShortLoop ? usual * (0.5 + this.#draw()) : (chunk.to - time) / this.#rate() - blend;
    this.#next = { at: now + Math.max(LEAST_PLAY, seconds), act: (at) => this.#nextChunk(at, chunk, isShortLoop) };
  }

  #nextChunk(now: number, last: Chunk, isShortLoop: boolean): void {
    const all = this.#repertoire.chunksOf(this.#state);
    const similar = all.filter((chunk) => chunk.pose === last.pose && (chunk !== last || isShortLoop));
    const choices = this.#draw() < this.#motion.similar ? (similar.length > 0 ? similar : [last]) : all;
    const chunk = choices[drawWeighted(choices, this.#draw())];
    const followsOn = chunk.clip === last.clip && (isShortLoop || chunk.from === last.to);
    this.#chunk = chunk;
    if (followsOn) this.#scheduleChunk(now);
    else this.#play(now, chunk, chunk.from, this.#motion.blend);
  }

  #hold(now: number): void {
    const hold = this.#state === OWN ? undefined : this.#motion.states[this.#state].hold;
    this.#holdsUntil = hold === undefined ? NEVER : now + drawFrom(hold, this.#draw());
  }

  #rate(): number {
    return this.#state === OWN ? 1 : drawFrom(this.#motion.states[this.#state].speed, this.#pace);
  }
}

interface Arrival extends Pick<Transition, "enter"> {
  blend: number;
  /** The clip that it comes from. */
  after?: CastClip;
}
