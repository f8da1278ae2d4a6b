import { type Mesh, type Pose, skinningMatrices, skinPositions } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import type { View } from "@crowdfarm/geometry";
import { AgentOnScreen } from "./agent-on-screen.ts";
import type { Frustum } from "./frustum.ts";
import { JointBoxes } from "./joint-boxes.ts";

/** A layer as it will be delivered. */
export interface SharedLayer {
  crowd: Crowd;
  lods: Uint8Array;
  /** By frame, as pose reuse chose them. */
  leaders: ReadonlyMap<number, Int32Array>;
}

export interface PosedMesh {
  mesh: Mesh;
  positions: Float32Array;
}

/** One character in one leader's pose. */
interface Shape {
  pose: Pose;
  bounds: Float64Array;
  /** How often it has been skinned. From the second time on, the result is kept. */
  uses: number;
  meshes?: PosedMesh[];
}

/** The bodies of a layer at one moment after another. A body is skinned only when it is asked for. */
export class PosedLayer {
  readonly crowd: Crowd;
  readonly #layer: SharedLayer;
  readonly #boxes: JointBoxes[];
  readonly #shapes = new Map<number, Shape>();
  readonly #onScreen = new AgentOnScreen();
  #leaders: Int32Array = new Int32Array(0);
  #frame = 0;
  #offset = 0;

  constructor(layer: SharedLayer) {
    this.crowd = layer.crowd;
    this.#layer = layer;
    this.#boxes = layer.crowd.models.map((model) => new JointBoxes([model]));
  }

  moveTo(frame: number, offset: number): void {
    const leaders = this.#layer.leaders.get(frame);
    if (!leaders) throw new Error(`the leaders of frame ${frame} are not loaded`);
    this.#leaders = leaders;
    this.#frame = frame;
    this.#offset = offset;
    this.#shapes.clear();
  }

  /** For a living agent. */
  mayBeIn(agent: number, frustum: Frustum): boolean {
    return frustum.mayHold(this.crowd, agent, this.#frame, this.#offset, this.#shape(agent).bounds);
  }

  /** For a living agent. The result is good until the next call. */
  place(agent: number, view: View): AgentOnScreen {
    return this.#onScreen.place(this.crowd, agent, this.#frame, this.#offset, this.#shape(agent).bounds, view);
  }

  /** The pose that an agent is delivered in, and its meshes in the bind pose. */
  body(agent: number): { pose: Pose; meshes: Mesh[] } {
    return { pose: this.#shape(agent).pose, meshes: this.crowd.modelOf(agent).lods[this.#layer.lods[agent]] };
  }

  /** In the model's space. */
  meshes(agent: number): PosedMesh[] {
    const shape = this.#shape(agent);
    if (shape.meshes) return shape.meshes;
    const skinning = skinningMatrices(this.crowd.modelOf(agent).skeleton, shape.pose);
    const meshes = this.body(agent).meshes.map((mesh) => ({ mesh, positions: skinPositions(mesh, skinning) }));
    if (++shape.uses > 1) shape.meshes = meshes;
    return meshes;
  }

  #shape(agent: number): Shape {
    const { crowd } = this;
    const character = crowd.agents.character[agent];
    const key = character + crowd.models.length * this.#leaders[agent];
    let shape = this.#shapes.get(key);
    if (!shape) {
      const pose = crowd.models[character].skeleton.restPose.slice();
      crowd.pose(this.#leaders[agent], this.#frame, this.#offset, pose);
      this.#boxes[character].pose(pose);
      shape = { pose, bounds: this.#boxes[character].bounds.slice(), uses: 0 };
      this.#shapes.set(key, shape);
    }
    return shape;
  }
}
