import { type Material, type Mesh, type Model, makeMaterial, skinningMatrices } from "@crowdfarm/character";
import { makeRandom, remembering } from "@crowdfarm/common";
import type { SetPiece } from "@crowdfarm/crowd";
import {
  type Footprint,
  identityAffine,
  type Rect,
  transformPoint,
  type Vec3,
  type View,
  vec3At,
} from "@crowdfarm/geometry";
import type { PosedLayer } from "@crowdfarm/optimize";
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
  /** From the bind pose to the world. */
  skinning(): Float64Array;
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

export function pieceSubject(piece: SetPiece, look: Look, frame: number, view: View): Subject {
  const skinning = piece.skinning(frame, 0);
  const [, , depth] = transformPoint(view.toScreen, 0, transformPoint(skinning, 0, [0, 0, 0]));
  return { depth, look, meshes: piece.model.lods[0], skinning: () => skinning };
}

/** A layer on a frame, and its number in the shot. */
interface Scene {
  index: number;
  layer: PosedLayer;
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

  skinning(): Float64Array {
    const { layer, frame } = this.scene;
    const toWorld = identityAffine();
    layer.crowd.matrix(this.row, frame, 0, toWorld, 0);
    return skinningMatrices(layer.crowd.modelOf(this.row).skeleton, layer.body(this.row).pose, toWorld);
  }

  footprint(): Footprint {
    return this.scene.layer.place(this.row, this.scene.view).footprint;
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

/** Those that come into `rect`. */
export async function agentSubjects(scene: Scene, rect: Rect, showsCapsules = false): Promise<Subject[]> {
  const { layer, frame, view } = scene;
  const { crowd } = layer;
  const looks = await Promise.all(crowd.models.map(lookOf));
  const physics = showsCapsules ? crowd.agents.attributes.find(({ name }) => name === PHYSICS)?.values : undefined;
  const capsulesOf = remembering((model: Model) => [capsuleMesh(model)]);
  const subjects: Subject[] = [];
  layer.moveTo(frame, 0);
  for (let row = 0; row < crowd.count; row++) {
    if (!crowd.isAlive(row, frame)) continue;
    const onScreen = layer.place(row, view);
    if (!onScreen.isIn(view, rect)) continue;
    const depth = onScreen.footprint.nearest;
    subjects.push(
      physics?.[row]
        ? new RagdollSubject(scene, row, depth, PROXY_LOOK, capsulesOf(crowd.modelOf(row)))
        : new AgentSubject(scene, row, depth, looks[crowd.agents.character[row]], layer.body(row).meshes),
    );
  }
  return subjects;
}
