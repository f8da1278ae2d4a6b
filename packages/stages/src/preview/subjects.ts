import { type Material, type Mesh, type Model, makeMaterial } from "@crowdfarm/character";
import { makeRandom, remembering } from "@crowdfarm/common";
import type { SetPiece } from "@crowdfarm/crowd";
import { type Footprint, transformPoint, type Vec3, type View, vec3At } from "@crowdfarm/geometry";
import type { Footprints, PosedLayer, Raster, Skinning } from "@crowdfarm/optimize";
import { agentColor, tintedMaterials } from "@crowdfarm/usd";
import { PHYSICS } from "../simulate/cache.ts";
import { capsuleMesh } from "./capsules.ts";
import type { Shown } from "./plan.ts";
import { type ColorMap, loadColorMaps } from "./textures.ts";

/** A set piece or an agent. Most of a dense crowd is hidden, so little is worked out until it is painted. */
export interface Subject {
  depth: number;
  look: Look;
  meshes: Mesh[];
  /** To the world's axes, at the camera. */
  skinning(): Skinning;
  footprint?(): Footprint;
  /** Of a material that takes its colour from the agent, by its index. */
  colorOf?(material: number): Vec3;
  describe?(): Shown[number] & { id: number };
}

export interface Look {
  materials: Material[];
  colorMaps: (ColorMap | undefined)[];
  /** The same as in the USD scene. */
  tinted: Material[];
}

export async function lookOf(model: Model): Promise<Look> {
  return { materials: model.materials, colorMaps: await loadColorMaps(model), tinted: tintedMaterials(model) };
}

export function pieceSubject(piece: SetPiece, look: Look, frame: number, view: View, raster: Raster): Subject {
  const skinning = piece.skinning(frame, 0);
  const [, , depth] = transformPoint(view.toScreen, 0, transformPoint(skinning, 0, [0, 0, 0]));
  const { lods, skeleton } = piece.model;
  return { depth, look, meshes: lods[0], skinning: () => raster.skinningOf(skinning, skeleton.joints.length) };
}

/** A layer on a frame, and its number in the shot. */
interface Scene {
  index: number;
  layer: PosedLayer;
  footprints: Footprints;
  frame: number;
  view: View;
}

class AgentSubject implements Subject {
  constructor(
    readonly scene: Scene,
    readonly row: number,
    readonly depth: number,
    readonly look: Look,
    readonly meshes: Mesh[],
  ) {}

  skinning(): Skinning {
    return this.scene.layer.skinningBefore(this.scene.view, this.row);
  }

  footprint(): Footprint {
    return this.scene.footprints.of(this.row);
  }

  colorOf(material: number): Vec3 {
    const { agents, models } = this.scene.layer.crowd;
    return agentColor(agents, models, this.row, material);
  }

  describe() {
    const { row } = this;
    const { index, layer, frame } = this.scene;
    const { crowd } = layer;
    const clip = crowd.mainClip(row, frame)?.name ?? null;
    return {
      layer: index,
      row,
      id: crowd.agents.ids[row],
      clip,
      position: vec3At(crowd.frame(frame).positions, 3 * row),
    };
  }
}

const PROXY = makeMaterial("proxy");
const PROXY_LOOK: Look = { materials: [PROXY], colorMaps: [], tinted: [PROXY] };
const proxyColor = makeRandom(0, "preview")("capsules");

/** An agent as its ragdoll, in a colour of its own. */
class RagdollSubject extends AgentSubject {
  override colorOf(): Vec3 {
    const id = this.scene.layer.crowd.agents.ids[this.row];
    return [0, 1, 2].map((channel) => 0.05 + 0.9 * proxyColor(id, channel) ** 2) as Vec3;
  }
}

/** Those that come into a rectangle of the kernel's. */
export async function agentSubjects(scene: Scene, rectAt: number, showsCapsules = false): Promise<Subject[]> {
  const { layer, footprints, frame, view } = scene;
  const { crowd } = layer;
  const looks = await Promise.all(crowd.models.map(lookOf));
  const physics = showsCapsules ? crowd.agents.attributes.find(({ name }) => name === PHYSICS)?.values : undefined;
  const capsulesOf = remembering((model: Model) => [capsuleMesh(model)]);
  const subjects: Subject[] = [];
  layer.moveTo(frame, 0, view);
  for (const row of footprints.nearToFar(rectAt)) {
    const depth = footprints.of(row).nearest;
    subjects.push(
      physics?.[row]
        ? new RagdollSubject(scene, row, depth, PROXY_LOOK, capsulesOf(crowd.modelOf(row)))
        : new AgentSubject(scene, row, depth, looks[crowd.agents.character[row]], layer.meshes(row)),
    );
  }
  return subjects;
}
