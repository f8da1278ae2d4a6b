import { decodeText } from "@crowdfarm/common";
import type { Outputs } from "@crowdfarm/farm/graph";
import type { Comparison, ReviewedShot } from "@crowdfarm/review";
import { faultText, type Manifest } from "@crowdfarm/spec";
import { RESULT_JOB } from "@crowdfarm/stages";
import { CorruptBlobError, MissingBlobError } from "@crowdfarm/storage";
import type { Caller } from "../caller.ts";
import { countStaleEdits } from "../edits/status.ts";
import type { Studio } from "../studio.ts";
import { getBatch } from "./batches.ts";

const PREVIEW = /^preview\/(-?\d+)\.png$/;
const NOT_THE_SCENE = /^(preview\/|render\/|manifest\.json$)/;
const SHOTS_AT_ONCE = 4;

/** By the hashes of both pictures, since a report is asked for in several forms. An entry is about 40 kB. */
const comparisons = new Map<string, Comparison>();
const MOST_KEPT = 1000;

/** Each of a batch's shots before and after, as far as it has come. */
export async function reviewBatch(studio: Studio, caller: Caller, id: string) {
  const { runs, etaSeconds: _, ...batch } = await getBatch(studio, caller, id);
  const earlier = await studio.db.$queryRaw<{ of: string; id: string; revision: number }[]>`
    SELECT own.run_id AS of, earlier.* FROM revisions AS own, LATERAL (
      SELECT run_id AS id, number AS revision FROM revisions JOIN runs ON runs.id = run_id
      WHERE shot_id = own.shot_id AND number < own.number AND wedge IS NULL AND (state = 'succeeded' OR succeeded_before)
      ORDER BY number DESC LIMIT 1
    ) AS earlier
    WHERE own.run_id = ANY(${runs.map((run) => run.id)}::text[])`;

  async function reviewShot({
    id: run,
    show,
    shot,
    revision,
    state,
    wedge,
    warnings,
  }: (typeof runs)[number]): Promise<ReviewedShot> {
    const before = await readSide(
      studio,
      earlier.find(({ of }) => of === run),
    );
    const after = await readSide(studio, state === "succeeded" ? { id: run, revision } : undefined);
    const frame = chooseFrame(before?.files, after?.files);
    const pictures = await compare(studio, frame, before, after);
    const sides = { before: before?.figures ?? null, after: after?.figures ?? null };
    return {
      show,
      shot,
      revision,
      state,
      wedge,
      run,
      ...sides,
      frame,
      pictureChange: pictures.change ?? null,
      staleEdits: await countStaleEdits(studio, run),
      warnings: [...warnings.map(faultText), ...(after?.warnings ?? [])],
      pictures,
    };
  }

  const shots: ReviewedShot[] = [];
  for (let from = 0; from < runs.length; from += SHOTS_AT_ONCE) {
    shots.push(...(await Promise.all(runs.slice(from, from + SHOTS_AT_ONCE).map(reviewShot))));
  }
  return { ...batch, shots: shots.sort((a, b) => (b.pictureChange ?? -1) - (a.pictureChange ?? -1)) };
}

type Side = Awaited<ReturnType<typeof readSide>>;

async function readSide(studio: Studio, run?: { id: string; revision: number }) {
  const files = run && (await studio.farm.getOutputs(run.id, RESULT_JOB));
  const manifest = run && files && (await readFile(studio, run.id, files["manifest.json"]));
  if (!run || !files || !manifest) return undefined;
  const { stats, warnings } = JSON.parse(decodeText(manifest)) as Manifest;
  const { delivered: agents, prototypes } = stats;
  const bytes = Object.entries(files).reduce(
    (sum, [path, file]) => sum + (NOT_THE_SCENE.test(path) ? 0 : file.bytes),
    0,
  );
  return { files, warnings, figures: { run: run.id, revision: run.revision, agents, prototypes, bytes } };
}

/** A file that is lost is left out of this report, and made again for the next. */
async function readFile(
  { store, farm }: Studio,
  runId: string,
  file?: Outputs[string],
): Promise<Uint8Array | undefined> {
  if (!file) return undefined;
  try {
    return await store.read(file.sha256);
  } catch (error) {
    if (!(error instanceof MissingBlobError || error instanceof CorruptBlobError)) throw error;
    await farm.repair(runId, file.sha256);
    return undefined;
  }
}

/** The middle one of the previews that differ; or else of those that both have; or else of any. */
function chooseFrame(before: Outputs = {}, after: Outputs = {}): number | null {
  const previews = (files: Outputs) => Object.keys(files).filter((path) => PREVIEW.test(path));
  const common = previews(after).filter((path) => Object.hasOwn(before, path));
  const differing = common.filter((path) => before[path].sha256 !== after[path].sha256);
  const paths = [differing, common, previews(after), previews(before)].find((some) => some.length > 0) ?? [];
  const frames = paths.map((path) => Number(PREVIEW.exec(path)?.[1])).sort((a, b) => a - b);
  return frames[Math.floor(frames.length / 2)] ?? null;
}

async function compare(
  studio: Studio,
  frame: number | null,
  ...sides: [before: Side, after: Side]
): Promise<Comparison> {
  const files = sides.map((side) => side?.files[`preview/${frame}.png`]);
  const key = files.map((file) => file?.sha256).join();
  const known = comparisons.get(key);
  if (known) return known;
  const [before, after] = await Promise.all(
    sides.map((side, i) => side && readFile(studio, side.figures.run, files[i])),
  );
  const comparison = await (await import("@crowdfarm/review")).comparePictures(before, after);
  if ([before, after].every((bytes, i) => bytes || !files[i])) comparisons.set(key, comparison);
  if (comparisons.size > MOST_KEPT) comparisons.delete(comparisons.keys().next().value as string);
  return comparison;
}
