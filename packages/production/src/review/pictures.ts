// A run's pictures. Each is there as soon as its own job has ended, long before the run's files are.
import type { BlobRef } from "@crowdfarm/farm/graph";
import { formatFrames } from "@crowdfarm/spec";
import type { Frames, PictureKind } from "@crowdfarm/spec/api";
import { fileOf, idsFile, previewFile, previewFrames, previewJob, renderedImages } from "@crowdfarm/stages/review";
import type { Caller } from "../caller.ts";
import { ConflictError, NotFoundError } from "../errors.ts";
import { findRun } from "../runs.ts";
import type { Studio } from "../studio.ts";
import { notYet, openRun, outputsOf, readerOf } from "./run-data.ts";

type OpenRun = Awaited<ReturnType<typeof openRun>>;

const VIEWABLE = ["png", "jpg", "jpeg", "webp", "tif", "tiff"];

async function rendersOf(studio: Studio, runId: string) {
  const jobs = await outputsOf(studio, runId, { stage: "render" });
  const images = [...jobs.values()].flatMap((outputs) => renderedImages(outputs ?? {}));
  // A renderer may write a frame in several formats.
  const viewableLast = images.sort(
    (a, b) => Number(VIEWABLE.includes(a.extension)) - Number(VIEWABLE.includes(b.extension)),
  );
  return new Map(viewableLast.map((image) => [image.frame, image]));
}

function renderedFrames({ data: { shot } }: OpenRun): number[] {
  return shot.render ? (shot.render.frames ?? shot.frames) : [];
}

export async function listFrames(studio: Studio, caller: Caller, id: string): Promise<Frames> {
  const open = await openRun(studio, caller, id);
  const { camera, fps } = open.data.shot;
  const previews = await outputsOf(studio, id, { stage: "preview" });
  const renders = await rendersOf(studio, id);
  const all = new Set([...previewFrames(open.data.shot).map(({ frame }) => frame), ...renderedFrames(open)]);
  const frames = [...all]
    .sort((a, b) => a - b)
    .map((frame) => {
      const [preview, idsAlone] = [true, false].map((isShaded) => Boolean(previews.get(previewJob(frame, isShaded))));
      return {
        frame,
        preview,
        ids: preview || idsAlone,
        render: VIEWABLE.includes(renders.get(frame)?.extension ?? ""),
      };
    });
  return { resolution: camera.resolution, pixelAspect: camera.pixelAspect, fps, frames };
}

function lacking({ run }: OpenRun, what: string, frame: number, frames: number[], field: string): NotFoundError {
  const others = frames.length > 0 ? `It has them of ${formatFrames(frames)}` : "It has none";
  return new NotFoundError(`Run ${run.id} has no ${what} of frame ${frame}. ${others}: see its spec's ${field}.`);
}

/** The job that makes a frame's preview or id image. */
export function previewJobOf(open: OpenRun, frame: number, kind: "preview" | "ids"): string {
  const planned = previewFrames(open.data.shot).filter(({ isShaded }) => isShaded || kind === "ids");
  const found = planned.find((one) => one.frame === frame);
  if (found) return previewJob(frame, found.isShaded);
  const frames = planned.map((one) => one.frame);
  throw lacking(open, kind === "ids" ? "id image" : "preview", frame, frames, "preview.frames");
}

export async function previewBlob(open: OpenRun, frame: number, kind: "preview" | "ids"): Promise<BlobRef> {
  const job = previewJobOf(open, frame, kind);
  const blob = fileOf((await open.data.outputs([job])).get(job), kind === "ids" ? idsFile(frame) : previewFile(frame));
  if (!blob) throw notYet(open.run, `frame ${frame}`);
  return blob;
}

/** As a PNG. The hash is that of what it is made from. */
export async function findPicture(studio: Studio, caller: Caller, id: string, frame: number, kind: PictureKind) {
  const open = await openRun(studio, caller, id);
  const { read } = open.data;
  if (kind !== "render") {
    const { sha256 } = await previewBlob(open, frame, kind);
    return { sha256, read: () => read(sha256) };
  }
  if (!renderedFrames(open).includes(frame)) throw lacking(open, "render", frame, renderedFrames(open), "render");
  const image = (await rendersOf(studio, id)).get(frame);
  if (!image) throw notYet(open.run, `the render of frame ${frame}`);
  const { extension, blob } = image;
  if (!VIEWABLE.includes(extension))
    throw new ConflictError(
      `The render is an .${extension} file, which cannot be shown. Fetch it among the run's files.`,
    );
  const convert = async (bytes: Uint8Array) => (await import("@crowdfarm/review")).toPng(bytes);
  return {
    sha256: blob.sha256,
    read: () => (extension === "png" ? read(blob.sha256) : read(blob.sha256).then(convert)),
  };
}

/** Of the middle preview among those that are there, as a JPEG. Tables ask for many, so this reads no spec. */
export async function findThumbnail(studio: Studio, caller: Caller, id: string) {
  const run = await findRun(studio, caller, id);
  const shaded = [...(await outputsOf(studio, id, { stage: "preview" }))].flatMap(
    ([job, outputs]) => fileOf(outputs, previewFile(Number(job.split("/").at(-1)))) ?? [],
  );
  const blob = shaded.at(Math.floor(shaded.length / 2));
  if (!blob) throw new NotFoundError(`Run ${id} has no preview.`);
  const read = async () => (await import("@crowdfarm/review")).thumbnail(await readerOf(studio, run)(blob.sha256));
  return { sha256: blob.sha256, read };
}
