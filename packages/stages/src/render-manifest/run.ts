import { compareText, quote } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { chunkFrames, formatFrames, type Manifest, parseFrames } from "@crowdfarm/spec";
import { cameraPath, DEFAULT_ROOT, layerPath, SCENE_FILE } from "@crowdfarm/usd";
import { filesIn, readData } from "../data.ts";
import { BUILT_IN_RENDERERS, fillCommand, frameValues, shotValues } from "../render/command.ts";
import { usdrecordPrefix } from "../unroll/hydra.ts";
import type { LayerStats } from "../unroll/layer.ts";
import type { ChunkSplit, SplitError } from "../unroll/layout.ts";
import { type ManifestParams, manifestRole } from "./plan.ts";

/** A split that moves a vertex further than this is plain to see. */
const VISIBLE_SPLIT_PX = 2;

/** The manifest holds no time stamp and no run id, so equal inputs give equal bytes. */
export async function renderManifest(context: JobContext<ManifestParams>): Promise<Outputs> {
  const {
    show,
    sequence,
    shot,
    chunkSize,
    fps,
    resolution,
    pixelAspect,
    warningsFrom,
    rootPrim = DEFAULT_ROOT,
  } = context.params;
  const camera = cameraPath(rootPrim);
  const frames = parseFrames(context.params.frames);
  // A job may be an input under two roles.
  const files = [...new Map(Object.values(context.inputs).flatMap(filesIn))].sort(([a], [b]) => compareText(a, b));
  const splitters = Object.keys(context.inputs).filter((role) => context.inputs[role].split);
  const splits = await Promise.all(splitters.map((role) => readData<ChunkSplit>(context, role, "split")));
  const layers = await Promise.all(
    context.params.layers.map(async (name, layer) => ({
      name,
      prim: rootPrim + layerPath(name),
      ...(await readData<LayerStats>(context, manifestRole.layer(layer), "stats")),
      splitError: largestOf(splits.filter((split) => split.layer === name)),
    })),
  );
  const warnings = warningsFrom.map(async (job, index) =>
    (await readData<string[]>(context, manifestRole.warner(index), "warnings")).map((warning) => `${job}: ${warning}`),
  );
  const total = (count: keyof Manifest["stats"]) => layers.reduce((sum, { stats }) => sum + stats[count], 0);

  const manifest: Manifest = {
    manifestVersion: 1,
    show,
    sequence,
    shot,
    frames,
    fps,
    resolution,
    pixelAspect,
    scene: SCENE_FILE,
    camera,
    stats: {
      simulated: total("simulated"),
      inCamera: total("inCamera"),
      delivered: total("delivered"),
      prototypes: total("prototypes"),
      maxPoseErrorPx: Math.max(...layers.map(({ stats }) => stats.maxPoseErrorPx)),
    },
    layers,
    warnings: [...(await Promise.all(warnings)).flat(), ...layers.flatMap(absenceOf), ...layers.flatMap(cracksOf)],
    render: {
      chunks: chunkFrames(frames, chunkSize).map((chunk) => ({
        frames: formatFrames(chunk),
        command: fillCommand([...usdrecordPrefix(layers), ...BUILT_IN_RENDERERS.usdrecord.command], {
          ...shotValues({ resolution, pixelAspect, camera }),
          ...frameValues(chunk),
          scene: SCENE_FILE,
          output: "render",
        }),
      })),
    },
    files: files.map(([path, { sha256, bytes }]) => ({ path, sha256, bytes })),
  };
  const text = `${JSON.stringify(manifest, null, 2)}\n`;
  return { ...Object.fromEntries(files), "manifest.json": await context.write(new TextEncoder().encode(text)) };
}

function largestOf(errors: SplitError[]): SplitError | undefined {
  const largest = (unit: keyof SplitError) => Math.max(...errors.map((error) => error[unit]));
  return errors.length > 0 ? { metres: largest("metres"), pixels: largest("pixels") } : undefined;
}

function cracksOf({ name, splitError }: Manifest["layers"][number]): string[] {
  if (!splitError || splitError.pixels <= VISIBLE_SPLIT_PX) return [];
  const { metres, pixels } = splitError;
  return [
    `the rigid split of ${quote(name)} moves vertices by up to ${pixels} px and ${metres} m, since segments cannot bend or take blend shapes. Set its unroll to skinned or baked`,
  ];
}

function absenceOf({ name, stats, edited }: Manifest["layers"][number]): string[] {
  if (stats.simulated === 0)
    return [`no agent of ${quote(name)} lives on the shot's frames. Check its count and its time.offset`];
  if (stats.inCamera > 0) return [];
  const advice = edited?.deactivated
    ? `Its edits deactivate ${edited.deactivated} of ${stats.simulated}`
    : "Check the camera and the layer's place";
  return [`no agent of ${quote(name)} enters the picture. ${advice}`];
}
