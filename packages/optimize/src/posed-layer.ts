import { joinMeshes, type Mesh, type Model, triangleCount, weld } from "@crowdfarm/character";
import type { Crowd } from "@crowdfarm/crowd";
import { identityAffine, type View } from "@crowdfarm/geometry";
import {
  BOUNDS,
  FOOTPRINT,
  type KernelMesh,
  type OptimiserKernel,
  Scratch,
  VECTOR,
} from "./kernel/optimiser-kernel.ts";
import { Placings } from "./kernel/placings.ts";
import { Poser } from "./kernel/poser.ts";
import type { Raster } from "./kernel/raster.ts";
import type { Skinning } from "./kernel/rig.ts";
import { Shapes } from "./shapes.ts";

/** A layer as it will be delivered. */
export interface SharedLayer {
  crowd: Crowd;
  lods: Uint8Array;
  /** By frame, as pose reuse chose them. */
  leaders: ReadonlyMap<number, Int32Array>;
}

/** A level of detail as one mesh, and the part of that which hides what is behind it. They have the same vertices. */
export interface Body {
  whole: KernelMesh;
  opaque: KernelMesh;
}

/** Of skinned points that are kept for one moment. */
const MOST_SKINNED_BYTES = 64 * 2 ** 20;

/** A kernel can address only 4 GB, so any more layers than this divide what so many may keep. */
const FULL_SHARES = 4;

/** The bodies of a layer at one moment after another. A body is skinned only when it is asked for. */
export class PosedLayer {
  readonly crowd: Crowd;
  readonly shapes: Shapes;
  /** Each shape's, in the model's space. */
  readonly boundsAt: number;
  placingAt = 0;
  readonly #kernel: OptimiserKernel;
  readonly #layer: SharedLayer;
  readonly #poser: Poser;
  readonly #placings: Placings;
  /** By character and level. */
  readonly #bodies: Body[][];
  /** Where each shape's points are kept, or 0. */
  readonly #skinnedAt: Uint32Array;
  readonly #storeAt: number;
  readonly #storeBytes: number;
  #storedBytes = 0;
  readonly #points: Scratch;
  readonly #toScreenAt: number;
  readonly #toWorld = identityAffine();
  #frame = Number.NaN;
  #offset = 0;

  /** `layers` is how many the kernel holds in all. */
  constructor(kernel: OptimiserKernel, layer: SharedLayer, layers: number) {
    const { crowd } = layer;
    const share = Math.min(1, FULL_SHARES / layers);
    this.crowd = crowd;
    this.shapes = new Shapes(kernel, crowd);
    this.boundsAt = kernel.reserve(BOUNDS * crowd.count);
    this.#kernel = kernel;
    this.#layer = layer;
    this.#poser = new Poser(kernel, crowd, share);
    this.#placings = new Placings(kernel, crowd.agents);
    this.#bodies = crowd.models.map(() => []);
    this.#skinnedAt = new Uint32Array(crowd.count);
    // No more than it can fill, since reserving the most brings on a full garbage collection.
    this.#storeBytes = Math.min(share * MOST_SKINNED_BYTES, crowd.count * VECTOR * mostVertices(crowd.models));
    this.#storeAt = kernel.reserve(this.#storeBytes);
    this.#points = new Scratch(kernel);
    this.#toScreenAt = kernel.run.placedAt() + FOOTPRINT;
  }

  moveTo(frame: number, offset: number, view: View): void {
    const { crowd, shapes } = this;
    const leaders = this.#layer.leaders.get(frame);
    if (!leaders) throw new Error(`the leaders of frame ${frame} are not loaded`);
    if (frame !== this.#frame) shapes.sort(frame, leaders, this.#layer.lods);
    this.#frame = frame;
    this.#offset = offset;
    this.placingAt = this.#placings.aim(0, crowd, frame, offset, view);
    this.#skinnedAt.fill(0, 0, shapes.count);
    this.#storedBytes = 0;
    for (let shape = 0; shape < shapes.count; shape++) {
      this.#poser.bound(crowd, shapes.firsts[shape], this.#poseAt(shape), this.boundsAt + BOUNDS * shape);
    }
  }

  /** In the bind pose. */
  meshes(agent: number): Mesh[] {
    return this.crowd.modelOf(agent).lods[this.#layer.lods[agent]];
  }

  /** For a living agent: to the world's axes, at the camera. The result is good until the next call. */
  skinningBefore({ position }: View, agent: number): Skinning {
    const { crowd } = this;
    crowd.matrix(agent, this.#frame, this.#offset, this.#toWorld, 0);
    return this.#poser.rigOf(crowd, agent).skinning(this.#poseAt(this.shapes.of[agent]), this.#toWorld, position);
  }

  /** Has a raster take a living agent's body in hand. */
  project(agent: number, raster: Raster): Body {
    const bodies = this.#bodies[this.crowd.agents.character[agent]];
    const level = this.#layer.lods[agent];
    bodies[level] ??= makeBody(this.#kernel, this.crowd.modelOf(agent), level);
    const { whole } = bodies[level];
    const pointsAt = this.#skinnedAt[this.shapes.of[agent]] || this.#skin(agent, whole);
    this.#kernel.run.placeMatrix(this.placingAt, agent);
    raster.project(whole, pointsAt, this.#toScreenAt);
    return bodies[level];
  }

  #poseAt(shape: number): number {
    return this.#poser.at(this.crowd, this.shapes.leaders[shape], this.#frame, this.#offset);
  }

  /** In the model's space. The points are kept when another agent may want them. */
  #skin(agent: number, { at, vertices }: KernelMesh): number {
    const shape = this.shapes.of[agent];
    const bytes = VECTOR * vertices;
    if (this.shapes.isShared[shape] && this.#storedBytes + bytes <= this.#storeBytes) {
      this.#skinnedAt[shape] = this.#storeAt + this.#storedBytes;
      this.#storedBytes += bytes;
    }
    const pointsAt = this.#skinnedAt[shape] || this.#points.holding(bytes).byteOffset;
    const skinning = this.#poser.rigOf(this.crowd, agent).skinning(this.#poseAt(shape));
    this.#kernel.run.skinMesh(at, skinning.at, skinning.joints, false, pointsAt);
    return pointsAt;
  }
}

function mostVertices(models: readonly Model[]): number {
  const verticesOf = (meshes: Mesh[]) => meshes.reduce((sum, { positions }) => sum + positions.length / 3, 0);
  return models.flatMap(({ lods }) => lods).reduce((most, meshes) => Math.max(most, verticesOf(meshes)), 0);
}

function makeBody(kernel: OptimiserKernel, { lods, materials }: Model, level: number): Body {
  const [opaque, clear] = [true, false].map((isOpaque) =>
    lods[level].filter(({ material }) => (materials[material].alphaMode === "opaque") === isOpaque),
  );
  const { positions, indices, influences, joints, weights, shapes } = joinMeshes([...opaque, ...clear]);
  // Vertices that differ only in their shading are one here.
  const normals = new Float32Array(positions.length);
  const joined = weld({ material: 0, positions, normals, indices, influences, joints, weights, shapes });
  const hiding =
    clear.length > 0 ? { ...joined, indices: joined.indices.subarray(0, 3 * triangleCount(opaque)) } : joined;
  return { whole: kernel.mesh(joined), opaque: kernel.mesh(hiding) };
}
