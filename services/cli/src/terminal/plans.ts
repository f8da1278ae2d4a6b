// What a dry run prints.
import { counted, groupBy, grouped } from "@crowdfarm/common";
import type { Difference } from "@crowdfarm/spec";
import type { BatchPlan, Plan } from "@crowdfarm/spec/api";
import { runName, skippedLines } from "./batches.ts";
import { shotTitle, warningLines } from "./reports.ts";
import { table } from "./words.ts";

const LONGEST_VALUE = 70;
const LINE_WIDTH = 110;

function valueText(value: unknown): string {
  const text = JSON.stringify(value).replace(/(sha256:[\da-f]{8})[\da-f]{56}/g, "$1…");
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE - 1)}…` : text;
}

export function changeLine({ field, from, to }: Difference): string {
  if (from === undefined) return `+ ${field}: ${valueText(to)}`;
  return to === undefined ? `- ${field}: ${valueText(from)}` : `~ ${field}: ${valueText(from)} → ${valueText(to)}`;
}

function workText(run: number, cached: number): string {
  return `${counted(run, "job")} would run, ${grouped(cached)} cached`;
}

function workOf({ jobs }: Plan): string {
  const cached = jobs.filter((job) => job.cached).length;
  return workText(jobs.length - cached, cached);
}

export function planLines(plan: Plan): string[] {
  return [
    ...plan.changes.map(changeLine),
    ...table(plan.jobs.map((job) => [job.cached ? "cached" : "run", job.name, job.why ?? ""])),
    `${shotTitle(plan)}: ${workOf(plan)}`,
  ];
}

/** Frames in jobs' names differ from shot to shot, and would hide that the shots fare alike. */
const withoutFrames = (text: string) => text.replace(/\/-?\d+(--?\d+)?(?="|$)/g, "/*");

function jobLines({ jobs }: Plan): string[] {
  const rows = jobs.flatMap(({ name, why }) => (why === null ? [] : [[withoutFrames(name), withoutFrames(why)]]));
  return table(
    [...groupBy(rows, String).values()].map(([[name, why], ...more]) => [
      `run ${name}${more.length > 0 ? ` ×${more.length + 1}` : ""}`,
      why,
    ]),
  );
}

function wrapped(names: string[]): string[] {
  const lines: string[] = [];
  for (const name of names) {
    const last = lines.at(-1);
    if (last === undefined || last.length + name.length > LINE_WIDTH) lines.push(name);
    else lines[lines.length - 1] = `${last}  ${name}`;
  }
  return lines;
}

/** Changes that all shots share are listed once, and so are shots that fare alike. */
export function batchPlanLines({ shots, skipped, jobs }: BatchPlan): string[] {
  const changes = shots.map((plan) => plan.changes.map(changeLine));
  const shared = shots.length > 1 ? changes[0].filter((line) => changes.every((own) => own.includes(line))) : [];
  const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
  const detailsOf = (plan: Plan) =>
    indented([
      ...plan.changes.map(changeLine).filter((line) => !shared.includes(line)),
      ...jobLines(plan),
      ...warningLines(plan.warnings),
    ]);
  return [
    ...(shared.length > 0 ? ["In every shot:", ...indented(shared), ""] : []),
    ...[...groupBy(shots, (plan) => [plan.show, workOf(plan), ...detailsOf(plan)].join("\n")).values()].flatMap(
      (alike) => [
        `${alike[0].show}, ${counted(alike.length, "shot")}: ${alike.length > 1 ? "in each, " : ""}${workOf(alike[0])}`,
        ...indented(wrapped(alike.map(runName))),
        ...detailsOf(alike[0]),
        "",
      ],
    ),
    ...skippedLines(skipped),
    `${counted(shots.length, "shot")}: ${workText(jobs.run, jobs.cached)}. A job that shots share counts once.`,
  ];
}
