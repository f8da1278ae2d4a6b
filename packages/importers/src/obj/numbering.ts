// The names of the files of an OBJ sequence.
import { LIMITS, quote, theLimit } from "@crowdfarm/common";
import type { AssetFiles } from "../asset-files.ts";
import { fileFault } from "../faults.ts";

const PATTERN = /^(.*?)(#{1,20})(\.obj)$/i;
const NUMBERED = /^(.*?)(\d{1,20})(\.obj)$/i;

const LATEST_START = 9999;
/** A frame that is missing is told from the sequence's end by looking this far past it. */
const LOOK_PAST = 10;

/** Files to a second of a sequence's clip, unless a character says otherwise. */
export const SEQUENCE_FPS = 24;

export function frameNumberOf(path: string): number {
  return Number(NUMBERED.exec(path)?.[2] ?? 0);
}

/** Such as `walk.####.obj`. */
export function isSequencePattern(path: string): boolean {
  return PATTERN.test(path);
}

/** The files that a pattern stands for, from the lowest number on. */
export async function findFrames(pattern: string, exists: (path: string) => Promise<boolean>): Promise<string[]> {
  const [, head, signs, tail] = PATTERN.exec(pattern) as RegExpExecArray;
  const pathOf = (frame: number) => head + String(frame).padStart(signs.length, "0") + tail;
  const paths: string[] = [];
  for (let frame = 0, end = LATEST_START; frame <= end; frame++) {
    if (!(await exists(pathOf(frame)))) continue;
    if (paths.push(pathOf(frame)) > LIMITS.uploadFiles)
      throw fileFault(pattern, `it is over ${theLimit("uploadFiles", "files")}.`);
    end = frame + LOOK_PAST;
  }
  if (paths.length > 0) return paths;
  throw fileFault(pattern, `there is no file from ${quote(pathOf(0))} to ${quote(pathOf(LATEST_START))}.`);
}

/** An asset's files that are numbered like its main one, in order, and what they are called. */
export function framesOf({ main, files }: AssetFiles): { name: string; paths: string[] } {
  const head = NUMBERED.exec(main)?.[1];
  const frames = [...files.keys()]
    .flatMap((path) => {
      const [, own, number] = NUMBERED.exec(path) ?? [];
      return head !== undefined && own === head ? { path, number: Number(number) } : [];
    })
    .sort((a, b) => a.number - b.number);
  frames.forEach(({ path, number }, i) => {
    if (number !== frames[0].number + i)
      throw fileFault(path, `frame ${frames[0].number + i}, which comes before it, is missing.`);
  });
  if (frames.length > 1 && frames[0].path !== main)
    throw fileFault(main, `it is not the first frame. Upload ${quote(frames[0].path)} first.`);
  return { name: head?.replace(/^.*\/|[._ -]{1,20}$/g, "") || "clip", paths: frames.map(({ path }) => path) };
}
