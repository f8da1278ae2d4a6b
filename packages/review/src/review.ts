// A batch's report with its pictures, and the words that the sheet and the page share.

import { byteSize, counted, grouped } from "@crowdfarm/common";
import type { BatchReport, ReportRow } from "@crowdfarm/spec/api";
import type { Comparison } from "./pictures.ts";

export type ReviewedShot = ReportRow & { pictures: Comparison };

export type Review = Pick<BatchReport, "title" | "state" | "counts" | "failures" | "skipped"> & {
  shots: ReviewedShot[];
};

export const COLOURS = {
  page: "#16181d",
  empty: "#23262e",
  text: "#e6e8ec",
  dim: "#9aa1ad",
  changed: "#ffc857",
  bad: "#ff7b72",
};

/** For HTML and for Pango's markup. Control characters, which neither can hold, become spaces. */
export function escaped(text: string): string {
  return text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ").replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function headline({ title, state, counts }: Review): string {
  const tally = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return `${title}: ${state} (${tally.join(", ")})`;
}

export function failureLines({ failures }: Review): string[] {
  return failures.map(({ shot, source, index, job, error }) => {
    const name = shot ?? source ?? `Spec ${(index ?? 0) + 1}`;
    return `${name} ${job ? `failed in ${job}` : "was refused"}: ${error.replaceAll("\n", "; ")}`;
  });
}

/** The show is named only where the batch has several. */
export function labelOf({ show, shot, wedge }: ReportRow, { shots }: Review): string {
  const values = Object.entries(wedge ?? {}).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return [shots.some((other) => other.show !== show) ? `${show} / ${shot}` : shot, ...values].join("  ");
}

export function verdictOf(row: ReportRow): { text: string; colour: string } {
  const { staleEdits } = row;
  const change = changeOf(row);
  if (staleEdits === 0) return change;
  return { text: `${change.text}, ${counted(staleEdits, "stale edit")}`, colour: COLOURS.bad };
}

function changeOf({ state, before, after, pictureChange }: ReportRow): { text: string; colour: string } {
  if (state !== "succeeded") return { text: state, colour: state === "failed" ? COLOURS.bad : COLOURS.dim };
  if (pictureChange === null)
    return { text: !after ? "no files" : !before ? "new" : "no preview in common", colour: COLOURS.dim };
  if (pictureChange === 0) return { text: "same picture", colour: COLOURS.dim };
  return {
    text: `${pictureChange < 0.001 ? "under 0.1" : (100 * pictureChange).toFixed(1)}% changed`,
    colour: COLOURS.changed,
  };
}

export function figuresOf({ before, after }: ReportRow): string {
  const change = (key: "agents" | "prototypes" | "bytes", write: (value: number) => string) =>
    [...new Set([before, after].flatMap((side) => (side ? write(side[key]) : [])))].join(" → ");
  return after
    ? `agents ${change("agents", grouped)}   prototypes ${change("prototypes", grouped)}   ${change("bytes", byteSize)}`
    : "";
}
