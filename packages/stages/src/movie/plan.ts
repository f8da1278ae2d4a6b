import { formatFrames } from "@crowdfarm/spec";
import { withRenderer } from "../render/plan.ts";
import { numbered } from "../roles.ts";
import { BASE_MEMORY_MB, type ShotPlan } from "../shot-plan.ts";

const MOVIE_VERSION = 1;

/** The encoder looks some fifty frames ahead. */
const BYTES_PER_PIXEL = 300;

export interface MovieParams {
  /** The shot's frames, from the first that is rendered to the last. */
  frames: string;
  fps: number;
  /** The picture's width over its height. Absent where pixels are square. */
  shape?: number;
}

/** The workers that render make the movie too, so only they need ffmpeg. */
export function movieVersion(renderer: string): string {
  return withRenderer(MOVIE_VERSION, renderer);
}

/** One job, or none. */
export function planMovie(plan: ShotPlan, renders: string[]): string[] {
  const { render, frames, fps, camera } = plan.shot;
  if (!render?.movie) return [];
  const rendered = render.frames ?? frames;
  if (rendered.length < 2) return [];
  const [width, height] = camera.resolution;
  const job = plan.add<MovieParams>(undefined, {
    stage: "movie",
    version: movieVersion(render.renderer),
    params: {
      frames: formatFrames(frames.filter((frame) => rendered[0] <= frame && frame <= rendered[rendered.length - 1])),
      fps,
      shape: camera.pixelAspect === 1 ? undefined : (width * camera.pixelAspect) / height,
    },
    inputs: numbered(renders, (chunk) => `images${chunk}`),
    memoryMb: BASE_MEMORY_MB + (width * Math.max(1, camera.pixelAspect) * height * BYTES_PER_PIXEL) / 2 ** 20,
  });
  return [job];
}
