import { remembering } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { pictureRect, viewAt } from "@crowdfarm/geometry";
import { Footprints, NOTHING, PosedLayer } from "@crowdfarm/optimize";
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
  const canvas = new Canvas(camera.resolution, isShaded ? samplesPerSide(camera.resolution) : 1, view);
  const pieceLook = remembering(lookOf);
  const pictureAt = canvas.kernel.rect(pictureRect(camera));
  const groups = await Promise.all([
    ...(await loadSet(context, set)).map(async (piece) =>
      pieceSubject(piece, await pieceLook(piece.model), frame, view, canvas.raster),
    ),
    ...layers.map(async ({ timeOffset, showCapsules }, index) => {
      const shared = await loadSharedLayer(context, index, { chunk, frames: [frame], timeOffset });
      const layer = new PosedLayer(canvas.kernel, shared, layers.length);
      const footprints = new Footprints(canvas.kernel, [layer]);
      return agentSubjects({ index, layer, footprints, frame, view }, pictureAt, showCapsules);
    }),
  ]);
  const subjects = groups.flat().sort((a, b) => a.depth - b.depth);

  const nearToFar = [...subjects.keys()];
  for (const index of nearToFar) paint(canvas, subjects[index], index, true);
  for (const index of nearToFar.reverse()) paint(canvas, subjects[index], index, false);

  const { picture, owners } = canvas.finish();
  const { image, agents } = idImage(owners, subjects);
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
  if (isShaded) files.set(previewFile(frame), await png(picture));
  return { ...(await writeFiles(context, files)), shown: await writeData(context, agents satisfies Shown) };
}

function paint(canvas: Canvas, subject: Subject, index: number, opaque: boolean): void {
  const { look, meshes } = subject;
  const chosen = meshes.filter((mesh) => (look.materials[mesh.material].alphaMode === "opaque") === opaque);
  if (chosen.length === 0 || (subject.footprint && !canvas.couldShow(subject.footprint()))) return;
  const skinning = subject.skinning();
  for (const mesh of chosen) {
    const material = look.materials[mesh.material];
    canvas.paint({
      mesh,
      skinning,
      material,
      colorMap: look.colorMaps[mesh.material],
      color: (look.tinted.includes(material) && subject.colorOf?.(mesh.material)) || material.color,
      owner: subject.describe ? index : NOTHING,
    });
  }
}

/** A pixel's red, green and blue spell a 24-bit number n: 0 for no agent, and else `agents[n - 1]`. */
function idImage(owners: Int32Array, subjects: Subject[]) {
  const numbers = new Int32Array(subjects.length);
  const shown: Subject[] = [];
  const image = new Uint8Array(3 * owners.length);
  for (let pixel = 0; pixel < owners.length; pixel++) {
    const owner = owners[pixel];
    if (owner === NOTHING) continue;
    numbers[owner] ||= shown.push(subjects[owner]);
    for (let byte = 0; byte < 3; byte++) image[3 * pixel + byte] = numbers[owner] >> (16 - 8 * byte);
  }
  return { image, agents: shown.flatMap((subject) => subject.describe?.() ?? []) };
}
