import { link, mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { compareText } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { parseFrames } from "@crowdfarm/spec";
import { filesIn, writeFiles } from "../data.ts";
import { gatherWarnings } from "../messages.ts";
import { findProgram, runProgram } from "../programs.ts";
import { imageIn } from "../render/images.ts";
import type { MovieParams } from "./plan.ts";

const MOVIE = "movie.mp4";

/** The frames took far longer to make than a movie does, so they are delivered even where it cannot be made. */
export async function movie(context: JobContext<MovieParams>): Promise<Outputs> {
  const warnings = gatherWarnings(context);
  const ffmpeg = await findProgram("ffmpeg", process.env.PATH);
  const failure = ffmpeg
    ? await runProgram(context, [ffmpeg, ...argumentsFor(context.params, await fetchImages(context))])
    : "is not on the worker's PATH";
  if (failure) warnings.warn(`there is no movie, since ffmpeg ${failure}. Once that is mended, run with --force movie`);
  const files = failure ? [] : [[`render/${MOVIE}`, await readFile(path.join(context.scratch, MOVIE))] as const];
  return { ...(await writeFiles(context, new Map(files))), warnings: await warnings.write() };
}

/** Numbers them from 0, holding each over the frames that were not rendered. Returns their extension. */
async function fetchImages({ params, inputs, scratch, read }: JobContext<MovieParams>): Promise<string> {
  const images = Object.values(inputs)
    .flatMap(filesIn)
    .flatMap(([file, { sha256 }]) => [imageIn(file) ?? []].flat().map((image) => ({ ...image, sha256 })));
  const extensions = images.map((image) => image.extension).sort(compareText);
  const extension = extensions.includes("png") ? "png" : extensions[0];
  const blobs = new Map(
    images.filter((image) => image.extension === extension).map(({ frame, sha256 }) => [frame, sha256]),
  );
  const fileOf = (index: number) => path.join(scratch, `${index}.${extension}`);
  await mkdir(scratch, { mode: 0o700 });
  for (const [index, frame] of parseFrames(params.frames).entries()) {
    const sha256 = blobs.get(frame);
    if (sha256) await writeFile(fileOf(index), await read(sha256));
    else await link(fileOf(index - 1), fileOf(index));
  }
  return extension;
}

function argumentsFor({ fps, shape }: MovieParams, extension: string): string[] {
  const filters = [
    `scale=w=${shape ? `round(ih*${shape})` : "iw"}:h=ih`,
    "setsar=1",
    // H.264 as players know it needs even sides.
    "pad=ceil(iw/2)*2:ceil(ih/2)*2",
    "scale=out_color_matrix=bt709",
    "format=yuv420p",
  ];
  return [
    ["-nostdin", "-loglevel", "error", "-xerror"],
    // EXR holds linear light.
    extension === "exr" ? ["-apply_trc", "iec61966_2_1"] : [],
    ["-framerate", `${fps}`, "-start_number", "0", "-i", `%d.${extension}`],
    ["-vf", filters.join(","), "-colorspace", "bt709", "-c:v", "libx264", "-crf", "18", "-threads", "2"],
    ["-movflags", "+faststart", MOVIE],
  ].flat();
}
