import type { PieceUse, Prepared } from "../prepare/plan.ts";
import { numbered, role, sharedLayerInputs } from "../roles.ts";
import { crowdMemoryMb, type SharedLayerPlan, type ShotPlan } from "../shot-plan.ts";

export const PREVIEW_VERSION = "1";

export interface PreviewParams {
  frame: number;
  layers: { name: string; timeOffset: number }[];
  set: PieceUse[];
}

/** Pictures of up to this many pixels are drawn at twice the size, to smooth their edges. */
const MOST_SMOOTHED_PIXELS = 2048 * 1152;
const BYTES_PER_SAMPLE = 40;

export function samplesPerSide([width, height]: [number, number]): number {
  return width * height <= MOST_SMOOTHED_PIXELS ? 2 : 1;
}

export function planPreviews(plan: ShotPlan, layers: SharedLayerPlan[], chunks: number[][], { camera, set }: Prepared) {
  const {
    frames,
    preview,
    camera: { resolution },
  } = plan.shot;
  const usual = new Set([frames[0], frames[Math.floor((frames.length - 1) / 2)], frames[frames.length - 1]]);
  const samples = resolution[0] * resolution[1] * samplesPerSide(resolution) ** 2;
  return (preview.frames === false ? [] : (preview.frames ?? [...usual])).map((frame) =>
    plan.add<PreviewParams>(`${frame}`, {
      stage: "preview",
      version: PREVIEW_VERSION,
      params: {
        frame,
        layers: layers.map(({ spec }) => ({ name: spec.name, timeOffset: spec.time.offset })),
        set: set.map(({ use }) => use),
      },
      inputs: {
        ...sharedLayerInputs(
          layers,
          chunks.findLastIndex(([first]) => first <= frame),
        ),
        ...numbered(
          set.map(({ job }) => job),
          role.setPiece,
        ),
        [role.camera]: camera,
      },
      memoryMb: crowdMemoryMb(layers, 1) + (samples * BYTES_PER_SAMPLE) / 2 ** 20,
    }),
  );
}
