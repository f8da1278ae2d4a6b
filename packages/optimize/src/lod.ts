import type { Model } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import type { Agents, Crowd } from "@crowdfarm/crowd";
import { type Camera, pictureRect, shutterOffsets, viewAt } from "@crowdfarm/geometry";
import { AgentOnScreen } from "./agent-on-screen.ts";
import { Frustum } from "./frustum.ts";
import { JointBoxes } from "./joint-boxes.ts";

/** Finds each agent's largest size on screen over a shot, from its joint boxes and before any skinning. */
export class ScreenSizes {
  /** Pixels; 0 for an agent that never comes near the picture. */
  readonly largest: Float32Array;
  /** Its greatest height within the picture. */
  readonly tallest: Float32Array;
  /** 1 for each agent that lives on some frame. */
  readonly lives: Uint8Array;
  /** On how many frames it is in the picture, hidden or not. */
  readonly inCamera: Uint32Array;
  readonly #agents: Agents;
  readonly #models: Model[];
  readonly #camera: Camera;
  readonly #margin: number;
  readonly #boxes: JointBoxes[];

  /** An agent within `margin` of the picture may show in overscan or in a shadow, so it is sized as if it were inside. */
  constructor(agents: Agents, models: Model[], camera: Camera, margin: number) {
    this.#margin = margin;
    this.largest = new Float32Array(agents.ids.length);
    this.lives = new Uint8Array(agents.ids.length);
    this.tallest = new Float32Array(agents.ids.length);
    this.inCamera = new Uint32Array(agents.ids.length);
    this.#agents = agents;
    this.#models = models;
    this.#camera = camera;
    this.#boxes = models.map((model) => new JointBoxes([model]));
  }

  measure(crowd: Crowd, frame: number): void {
    const camera = this.#camera;
    const offsets = shutterOffsets(camera.shutter);
    const views = offsets.map((offset) => viewAt(camera, frame + offset));
    const picture = pictureRect(camera);
    const surroundings = pictureRect(camera, this.#margin);
    const frusta = views.map((view) => new Frustum(view, surroundings));
    const poses = this.#models.map(({ skeleton }) => skeleton.restPose.slice());
    const onScreen = new AgentOnScreen();
    const boundsOf = (agent: number) => {
      const character = this.#agents.character[agent];
      crowd.pose(agent, frame, 0, poses[character]);
      this.#boxes[character].pose(poses[character]);
      return this.#boxes[character].bounds;
    };
    const twins = crowd.twins(frame);
    const boundsOfTwins = remembering((agent: number) => boundsOf(agent).slice());
    for (let agent = 0; agent < crowd.count; agent++) {
      if (!crowd.isAlive(agent, frame)) continue;
      this.lives[agent] = 1;
      const bounds = twins.counts[twins.first[agent]] > 1 ? boundsOfTwins(twins.first[agent]) : boundsOf(agent);
      let isInPicture = false;
      for (let moment = 0; moment < views.length; moment++) {
        const view = views[moment];
        if (!frusta[moment].mayHold(crowd, agent, frame, offsets[moment], bounds)) continue;
        if (!onScreen.place(crowd, agent, frame, offsets[moment], bounds, view).isIn(view, surroundings)) continue;
        this.largest[agent] = Math.max(this.largest[agent], onScreen.size);
        if (!onScreen.isIn(view, picture)) continue;
        this.tallest[agent] = Math.max(this.tallest[agent], onScreen.heightIn(picture));
        isInPicture = true;
      }
      if (isInPicture) this.inCamera[agent]++;
    }
  }

  /** For each agent, how many of the `pixels` it stays below. None, if it is promoted. */
  below(pixels: number[]): Uint8Array {
    return Uint8Array.from(this.largest, (size, agent) =>
      this.#agents.promoted?.[agent] ? 0 : pixels.filter((threshold) => size < threshold).length,
    );
  }

  /** Each agent's level: one coarser for each of the `pixels` that it stays below. */
  levels(pixels: number[]): Uint8Array {
    const coarsest = this.#models.map(({ lods }) => lods.length - 1);
    return this.below(pixels).map((level, agent) => Math.min(level, coarsest[this.#agents.character[agent]]));
  }
}
