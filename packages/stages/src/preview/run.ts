import { skinNormals, skinPositions } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { NOTHING, pictureRect, viewAt } from "@crowdfarm/geometry";
import { PosedLayer } from "@crowdfarm/optimize";
import sharp from "sharp";
import { writeData, writeFiles } from "../data.ts";
import { loadSharedLayer } from "../edit/load.ts";
import { loadCamera, loadSet } from "../prepare/load.ts";
import { Canvas } from "./canvas.ts";
import { idsFile, type PreviewParams, previewFile, type Shown, samplesPerSide } from "./plan.ts";
import { agentSubjects, lookOf, pieceSubject, type Subject } from "./subjects.ts";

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
    ...layers.map(async ({ timeOffset, showCapsules }, index) => {
      const layer = new PosedLayer(await loadSharedLayer(context, index, { chunk, frames: [frame], timeOffset }));
      return agentSubjects({ index, layer, frame, view }, pictureRect(camera), showCapsules);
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

function paint(canvas: Canvas, subject: Subject, index: number, opaque: boolean): void {
  const { look, meshes } = subject;
  const chosen = meshes.filter((mesh) => (look.materials[mesh.material].alphaMode === "opaque") === opaque);
  if (chosen.length === 0 || (subject.footprint && !canvas.couldShow(subject.footprint()))) return;
  const matrices = subject.skinning();
  for (const mesh of chosen) {
    const material = look.materials[mesh.material];
    canvas.paint({
      mesh,
      positions: skinPositions(mesh, matrices),
      normals: skinNormals(mesh, matrices),
      material,
      colorMap: look.colorMaps[mesh.material],
      color: (look.tinted.includes(material) && subject.colorOf?.(mesh.material)) || material.color,
      owner: subject.describe ? index : NOTHING,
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
  return { image, agents: [...numbers.keys()].flatMap((owner) => subjects[owner].describe?.() ?? []) };
}
