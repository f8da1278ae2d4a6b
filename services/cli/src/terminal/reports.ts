import path from "node:path";
import { byteSize, counted } from "@crowdfarm/common";
import type { Fault, Manifest } from "@crowdfarm/spec";
import { faultText } from "@crowdfarm/spec";
import type { Job, Run } from "@crowdfarm/spec/api";
import { table, timeBetween, timeLeft } from "./words.ts";

export function shotTitle({ show, shot, revision }: Pick<Run, "show" | "shot" | "revision">): string {
  return `${show} / ${shot}, revision ${revision}`;
}

export function warningLines(warnings: Fault[]): string[] {
  return warnings.map((warning) => `Warning: ${faultText(warning)}`);
}

/** How a run stands, and for one that failed, why. */
export function runLines(run: Run, jobs: Job[]): string[] {
  if (run.collectedAt)
    return [`${shotTitle(run)}: ${run.state}. Its jobs and files were cleared away by crowdfarm gc.`];
  const { done, total } = run.progress;
  const cached = Math.min(done, jobs.filter((job) => job.cached).length);
  const work = `${counted(done - cached, "job")} run, ${cached} cached${done < total ? `, ${total - done} left` : ""}`;
  const verdict =
    run.finishedAt && cached < total ? `${run.state} in ${timeBetween(run.createdAt, run.finishedAt)}` : run.state;
  const lines = [`${shotTitle(run)}: ${verdict} (${work})`];
  if (run.waitingFor) lines.push(`Waiting: ${run.waitingFor}`);
  if (!run.finishedAt && run.etaSeconds !== null) lines.push(`Time left: ${timeLeft(run.etaSeconds)}`);
  if (run.failure) lines.push(`${run.failure.job} failed: ${run.failure.error}`, `Logs: crowdfarm logs ${run.id}`);
  if (run.state === "failed" || run.state === "cancelled")
    lines.push(`To try it again as it is: crowdfarm retry ${run.id}`);
  return lines;
}

/** The funnel from simulated agents to prototypes, by layer. */
export function crowdLines({ layers, stats, warnings }: Manifest): string[] {
  const row = (name: string, counts: Manifest["stats"]) => [
    `  ${name}`,
    counts.simulated,
    counts.inCamera,
    counts.delivered,
    counts.prototypes,
    `${counts.maxPoseErrorPx.toFixed(2)} px`,
  ];
  return [
    "",
    ...table([
      ["  layer", "simulated", "in camera", "delivered", "prototypes", "pose error"],
      ...layers.map((layer) => row(layer.name, layer.stats)),
      ...(layers.length > 1 ? [row("all", stats)] : []),
    ]),
    "",
    ...layers.flatMap(({ name, edited }) =>
      edited
        ? `Edited in ${name}: ${edited.deactivated} deactivated, ${edited.promoted} promoted, ${edited.changed - edited.promoted} others changed`
        : [],
    ),
    ...layers.flatMap(({ name, splitError }) =>
      splitError
        ? `The rigid split of ${name} moved a vertex by at most ${(1000 * splitError.metres).toFixed(1)} mm, and ${splitError.pixels.toFixed(2)} px`
        : [],
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
}

export function fileLines({ files, scene }: Manifest, folder: string): string[] {
  const previews = files.filter((file) => /^preview\/-?\d+\.png$/.test(file.path)).length;
  const renders = files.filter((file) => file.path.startsWith("render/")).length;
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  return table([
    ["Scene", path.join(folder, scene)],
    ...(previews > 0 ? [["Previews", `${path.join(folder, "preview")} (${counted(previews, "frame")})`]] : []),
    ...(renders > 0 ? [["Renders", `${path.join(folder, "render")} (${counted(renders, "file")})`]] : []),
    ["Manifest", `${path.join(folder, "manifest.json")} (${counted(files.length, "file")}, ${byteSize(bytes)})`],
  ]);
}
