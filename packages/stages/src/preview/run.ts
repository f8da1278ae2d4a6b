import {
  type Material,
  type Mesh,
  type Model,
  skinNormals,
  skinningMatrices,
  skinPositions,
} from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import type { SetPiece } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import {
  identityAffine,
  NOTHING,
  pictureRect,
  type Rect,
  transformPoint,
  type Vec3,
  type View,
  vec3At,
  viewAt,
} from "@crowdfarm/geometry";
import { PosedLayer } from "@crowdfarm/optimize";
import { agentColor, tintedMaterials } from "@crowdfarm/usd";
import sharp from "sharp";
import { writeData, writeFiles } from "../data.ts";
import { loadSharedLayer } from "../edit/load.ts";
import { loadCamera, loadSet } from "../prepare/load.ts";
import { Canvas } from "./canvas.ts";
import { idsFile, type PreviewParams, previewFile, type Shown, samplesPerSide } from "./plan.ts";
import { type ColorMap, loadColorMaps } from "./textures.ts";

/** A set piece or an agent. */
interface Subject {
  depth: number;
  look: Look;
  meshes: Mesh[];
  /** From the bind pose to the world. */
  skinning(): Float64Array;
  /** Of a material that takes its colour from the agent, by its index. */
  colorOf?(material: number): Vec3;
  agent?: Shown[number] & { id: number };
}

interface Look {
  materials: Material[];
  colorMaps: (ColorMap | undefined)[];
  /** The same as in the USD scene. */
  tinted: Material[];
}

/** One frame as it will be delivered, shaded, and an image that says which agent is at each pixel. */
export async function preview(context: JobContext<PreviewParams>): Promise<Outputs> {
  const { frame, chunk, isShaded, layers, set } = context.params;
  const camera = await loadCamera(context);
  const view = viewAt(camera, frame);
  const pieceLook = remembering(lookOf);
  const groups = await Promise.all([
    ...(await loadSet(context, set)).map(async (piece) =>
      pieceSubject(piece, await pieceLook(piece.model), frame, view),
    ),
    ...layers.map(async ({ timeOffset }, index) => {
      const layer = new PosedLayer(await loadSharedLayer(context, index, { chunk, frames: [frame], timeOffset }));
      return agentSubjects(index, layer, frame, view, pictureRect(camera));
    }),
  ]);
  const subjects = groups.flat().sort((a, b) => a.depth - b.depth);

  const canvas = new Canvas(camera.resolution, isShaded ? samplesPerSide(camera.resolution) : 1, view);
  const nearToFar = [...subjects.keys()];
  for (const index of nearToFar) paint(canvas, subjects[index], index, true);
  for (const index of nearToFar.reverse()) paint(canvas, subjects[index], index, false);

  const { image, agents } = idImage(canvas.owners(), subjects);
  const [width, height] = camera.resolution;
  const png = (pixels: Uint8Array) =>
    sharp(pixels, { raw: { width, height, channels: 3 } })
      .png()
      .toBuffer();
  context.log(`${agents.length} agents are in the picture`);
  const names = agents.map(({ layer, id }) => ({ layer: layers[layer].name, id }));
  const files = new Map<string, Uint8Array>([
    [idsFile(frame), await png(image)],
    [`preview/ids/${frame}.json`, new TextEncoder().encode(`${JSON.stringify({ agents: names })}\n`)],
  ]);
  if (isShaded) files.set(previewFile(frame), await png(canvas.picture()));
  return { ...(await writeFiles(context, files)), shown: await writeData(context, agents satisfies Shown) };
}

async function lookOf(model: Model): Promise<Look> {
  return { materials: model.materials, colorMaps: await loadColorMaps(model), tinted: tintedMaterials(model) };
}

function pieceSubject(piece: SetPiece, look: Look, frame: number, view: View): Subject {
  const skinning = piece.skinning(frame, 0);
  const [, , depth] = transformPoint(view.toScreen, 0, transformPoint(skinning, 0, [0, 0, 0]));
  return { depth, look, meshes: piece.model.lods[0], skinning: () => skinning };
}

async function agentSubjects(
  index: number,
  layer: PosedLayer,
  frame: number,
  view: View,
  rect: Rect,
): Promise<Subject[]> {
  const { crowd } = layer;
  const looks = await Promise.all(crowd.models.map(lookOf));
  layer.moveTo(frame, 0);
  return [...crowd.agents.ids].flatMap((id, agent) => {
    if (!crowd.isAlive(agent, frame)) return [];
    const onScreen = layer.place(agent, view);
    if (!onScreen.isIn(view, rect)) return [];
    const { pose, meshes } = layer.body(agent);
    const toWorld = identityAffine();
    crowd.matrix(agent, frame, 0, toWorld, 0);
    return {
      depth: onScreen.footprint.nearest,
      look: looks[crowd.agents.character[agent]],
      meshes,
      skinning: () => skinningMatrices(crowd.modelOf(agent).skeleton, pose, toWorld),
      colorOf: (material: number) => agentColor(crowd.agents, crowd.models, agent, material),
      agent: {
        layer: index,
        row: agent,
        id,
        clip: crowd.mainClip(agent, frame)?.name ?? null,
        position: vec3At(crowd.frame(frame).positions, 3 * agent),
      },
    };
  });
}

function paint(
  canvas: Canvas,
  { look, meshes, skinning, colorOf, agent }: Subject,
  index: number,
  opaque: boolean,
): void {
  const chosen = meshes.filter((mesh) => (look.materials[mesh.material].alphaMode === "opaque") === opaque);
  if (chosen.length === 0) return;
  const matrices = skinning();
  for (const mesh of chosen) {
    const material = look.materials[mesh.material];
    canvas.paint({
      mesh,
      positions: skinPositions(mesh, matrices),
      normals: skinNormals(mesh, matrices),
      material,
      colorMap: look.colorMaps[mesh.material],
      color: (look.tinted.includes(material) && colorOf?.(mesh.material)) || material.color,
      owner: agent ? index : NOTHING,
    });
  }
}

/** A pixel's red, green and blue spell a 24-bit number n: 0 for no agent, and else `agents[n - 1]`. */
function idImage(owners: Int32Array, subjects: Subject[]) {
  const numbers = new Map<number, number>();
  const image = Buffer.alloc(3 * owners.length);
  owners.forEach((owner, pixel) => {
    if (owner === NOTHING) return;
    const number = numbers.get(owner) ?? numbers.size + 1;
    numbers.set(owner, number);
    image.writeUIntBE(number, 3 * pixel, 3);
  });
  return { image, agents: [...numbers.keys()].flatMap((owner) => subjects[owner].agent ?? []) };
}
