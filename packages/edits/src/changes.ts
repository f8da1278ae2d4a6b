import { DEGREES, lerpVec3, multiplyQuats, quatFromAxisAngle, type Vec3 } from "@crowdfarm/geometry";
import type { State } from "./track.ts";

/** An edit, settled. Frames are simulated ones, colours are linear, and a character is an index into the roles. */
export type Change = { ids: number[] } & (
  | { op: "deactivate" | "promote" }
  | { op: "move"; by: Vec3 }
  | { op: "turn"; by: number; pivot: number }
  | { op: "scale"; by: number }
  | { op: "retime"; offset: number; speed: number; pivot: number }
  | { op: "clip"; clip: string }
  | { op: "character"; character: number }
  | { op: "tint"; color: Vec3 }
);

type Path = (frame: number) => State;

/** What a run of changes makes of one agent. */
export class Changed {
  isActive = true;
  isPromoted = false;
  scale = 1;
  character?: number;
  tint?: Vec3;
  /** With the place of its change. */
  clip?: { name: string; change: number };
  /** The simulated times that it needs beside those of its own frames. */
  readonly pivots: number[] = [];
  /** On a frame, it shows the simulated time `#rate * frame + #shift`. */
  #rate = 1;
  #shift = 0;
  readonly #steps: ((path: Path) => Path)[] = [];

  #simulated: Path | undefined;

  /** Follows a change to an agent that carries it, which that agent has just been given. */
  follow(change: Change, place: number, carrier: Changed): void {
    const steps = carrier.#steps.length;
    const centre: Path = (frame) => carrier.#pathAfter(steps)(frame);
    if (change.op === "turn") {
      this.#steps.push((path) => turned(path, change.by * DEGREES, centre(change.pivot).position));
    } else if (change.op === "scale") {
      this.scale *= change.by;
      this.#steps.push((path) => spread(path, change.by, centre));
    } else {
      this.apply(change, place);
    }
  }

  apply(change: Change, place: number): void {
    switch (change.op) {
      case "deactivate":
        this.isActive = false;
        break;
      case "promote":
        this.isPromoted = true;
        break;
      case "scale":
        this.scale *= change.by;
        break;
      case "character":
        this.character = change.character;
        break;
      case "tint":
        this.tint = change.color;
        break;
      case "clip":
        this.clip = { name: change.clip, change: place };
        break;
      case "move":
        this.#steps.push((path) => moved(path, change.by));
        break;
      case "turn":
        this.pivots.push(this.timeOn(change.pivot));
        this.#steps.push((path) => turned(path, change.by * DEGREES, path(change.pivot).position));
        break;
      case "retime": {
        const { offset, speed, pivot } = change;
        const earlier = (frame: number) => pivot + (frame - offset - pivot) * speed;
        this.#shift = this.timeOn(earlier(0));
        this.#rate *= speed;
        this.#steps.push((path) => (frame) => path(earlier(frame)));
      }
    }
  }

  timeOn(frame: number): number {
    return this.#rate * frame + this.#shift;
  }

  /** A carrier's is asked for before those that it carries. */
  path(simulated: Path): Path {
    this.#simulated = simulated;
    return this.#pathAfter(this.#steps.length);
  }

  #pathAfter(steps: number): Path {
    return this.#steps.slice(0, steps).reduce((path, step) => step(path), this.#simulated as Path);
  }
}

/** Whether what an agent carries goes along with a change to it. */
export function isCarried({ op }: Change): boolean {
  return ["deactivate", "move", "turn", "scale", "retime"].includes(op);
}

function spread(path: Path, by: number, centre: Path): Path {
  return (frame) => {
    const state = path(frame);
    return { ...state, position: lerpVec3(centre(frame).position, state.position, by) };
  };
}

function moved(path: Path, [x, y, z]: Vec3): Path {
  return (frame) => {
    const state = path(frame);
    return { ...state, position: [state.position[0] + x, state.position[1] + y, state.position[2] + z] };
  };
}

/** The whole path turns, so that a walker still goes the way that it faces. */
function turned(path: Path, radians: number, [centreX, , centreZ]: Vec3): Path {
  const turn = quatFromAxisAngle([0, 1, 0], radians);
  const [cosine, sine] = [Math.cos(radians), Math.sin(radians)];
  return (frame) => {
    const state = path(frame);
    const [x, y, z] = [state.position[0] - centreX, state.position[1], state.position[2] - centreZ];
    return {
      ...state,
      position: [centreX + cosine * x + sine * z, y, centreZ - sine * x + cosine * z],
      orientation: multiplyQuats(turn, state.orientation),
    };
  };
}
