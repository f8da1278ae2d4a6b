import type { Frames, Run } from "@crowdfarm/spec/api";
import { useMemo } from "react";
import { type Shown, useFrames } from "./frame-data.ts";

interface Asked {
  frame?: string;
  kind?: string;
  /** The run that was on show before an edit. Its pictures fill in until this run's own are drawn. */
  from?: string;
}

/** The flipbook that the URL asks for, as near as the run has it. */
export function usePictures(run: Run, own: Frames, asked: Asked) {
  const earlier = useFrames(run.state === "succeeded" ? undefined : asked.from).data;
  const { id } = run;
  const { from, kind: wanted } = asked;
  const book = useMemo(() => {
    const shownOf = (runId: string, { frames }: Frames, kind: Shown["kind"]) =>
      frames.flatMap((one): Shown[] => (one[kind] ? [{ runId, frame: one.frame, kind, hasIds: one.ids }] : []));
    const pagesOf = (kind: Shown["kind"]) => {
      const standIns = from && earlier ? shownOf(from, earlier, kind) : [];
      const planned = new Set(own.frames.map(({ frame }) => frame));
      const all = [...standIns.filter(({ frame }) => planned.has(frame)), ...shownOf(id, own, kind)];
      return new Map(all.map((shown) => [shown.frame, shown]));
    };
    const kinds = (["preview", "render"] as const).filter((kind) => pagesOf(kind).size > 0);
    const kind = kinds.find((one) => one === wanted) ?? kinds.at(0) ?? "preview";
    const pages = pagesOf(kind);
    return { kinds, kind, pages, frames: [...pages.keys()].sort((a, b) => a - b) };
  }, [id, own, from, earlier, wanted]);

  const distance = (frame: number) => Math.abs(frame - Number(asked.frame ?? book.frames[0]));
  const nearest = book.frames.reduce(
    (best, frame) => (distance(frame) < distance(best) ? frame : best),
    book.frames[0],
  );
  return { ...book, shown: book.pages.get(nearest) };
}
