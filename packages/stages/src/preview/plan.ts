import type { Vec3 } from "@crowdfarm/geometry";
import type { Shot } from "@crowdfarm/spec";
import type { PieceUse, Prepared } from "../prepare/plan.ts";
import { numbered, role, sharedLayerInputs, wholeSet } from "../roles.ts";
import { crowdMemoryMb, type SharedLayerPlan, type ShotPlan } from "../shot-plan.ts";

export const PREVIEW_VERSION = "6";

export interface PreviewParams {
  frame: number;
  /** That of the shot which holds the frame. */
  chunk: number;
  /** Without it, the job makes only the id image. */
  isShaded: boolean;
  layers: { name: string; timeOffset: number; showCapsules?: true }[];
  set: PieceUse[];
}

/** Pictures of up to this many pixels are drawn at twice the size, to smooth their edges. */
const MOST_SMOOTHED_PIXELS = 2048 * 1152;
const BYTES_PER_SAMPLE = 40;

export function samplesPerSide([width, height]: [number, number]): number {
  return width * height <= MOST_SMOOTHED_PIXELS ? 2 : 1;
}

/** The output `shown`: the agents of the id image, in its order. */
export type Shown = { layer: number; row: number; clip: string | null; position: Vec3 }[];

export const previewFile = (frame: number) => `preview/${frame}.png`;
export const idsFile = (frame: number) => `preview/ids/${frame}.png`;
export const previewJob = (frame: number, isShaded: boolean) => `preview/${isShaded ? "" : "ids/"}${frame}`;

/** The frames that get an id image, ascending. One that is only rendered gets no shaded picture. */
export function previewFrames({ frames, preview, render }: Shot): { frame: number; isShaded: boolean }[] {
  if (preview.frames === false) return [];
  const usual = [frames[0], frames[Math.floor((frames.length - 1) / 2)], frames[frames.length - 1]];
  const shaded = new Set(preview.frames ?? usual);
  const all = new Set([...shaded, ...(render ? (render.frames ?? frames) : [])]);
  return [...all].sort((a, b) => a - b).map((frame) => ({ frame, isShaded: shaded.has(frame) }));
}

export function planPreviews(plan: ShotPlan, layers: SharedLayerPlan[], chunks: number[][], prepared: Prepared) {
  const set = wholeSet(prepared.set, layers);
  const { resolution } = plan.shot.camera;
  const samples = resolution[0] * resolution[1] * samplesPerSide(resolution) ** 2;
  const shadedFirst = previewFrames(plan.shot).sort((a, b) => Number(b.isShaded) - Number(a.isShaded));
  return shadedFirst.map(({ frame, isShaded }) => {
    const chunk = chunks.findLastIndex(([first]) => first <= frame);
    return plan.add<PreviewParams>(previewJob(frame, isShaded).slice("preview/".length), {
      stage: "preview",
      version: PREVIEW_VERSION,
      params: {
        frame,
        chunk,
        isShaded,
        layers: layers.map(({ spec }) => ({
          name: spec.name,
          timeOffset: spec.time.offset,
          showCapsules: spec.moshpit?.showCapsules || undefined,
        })),
        set: set.map(({ use }) => use),
      },
      inputs: {
        ...sharedLayerInputs(layers, chunk),
        ...numbered(
          set.map(({ job }) => job),
          role.setPiece,
        ),
        [role.camera]: prepared.camera,
      },
      memoryMb: crowdMemoryMb(layers, 1) + (samples * BYTES_PER_SAMPLE) / 2 ** 20,
    });
  });
}
