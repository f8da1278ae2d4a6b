import { InputError, LIMITS, quote, theLimit } from "@crowdfarm/common";

const INT32_MAX = 2 ** 31 - 1;
const PIECE = /^([+-]?\d+)(?:\s*(?:-|–|\.\.)\s*([+-]?\d+)(?:([xy])(-?\d+))?)?$/i;

/**
 * The frames that a range means, ascending and each once. A range is a list of `1001`, `1-10`, `1-10x2` (every second
 * frame) and `1-10y2` (all but those).
 */
export function parseFrames(range: string | number): number[] {
  const frames: number[] = [];
  let spanned = 0;
  for (const piece of String(range).split(",")) {
    if (piece.trim() === "") continue;
    const { first, last, step, inverted } = parsePiece(piece.trim());
    const length = Math.abs(last - first) + 1;
    spanned += length;
    if (spanned > LIMITS.frames) throw new InputError(`spans more than ${theLimit("frames", "frames")}`);
    for (let i = 0; i < length; i++) {
      if ((i % step === 0) !== inverted) frames.push(last < first ? first - i : first + i);
    }
  }
  if (frames.length === 0) throw new InputError(`${quote(String(range))} holds no frames`);
  return frames.sort((a, b) => a - b).filter((frame, i) => frame !== frames[i - 1]);
}

function parsePiece(piece: string): { first: number; last: number; step: number; inverted: boolean } {
  const match = PIECE.exec(piece);
  if (!match) throw new InputError(`${quote(piece)} is not a frame range: ${whyNot(piece)}`);
  const first = Number(match[1]);
  const last = Number(match[2] ?? first);
  const step = Number(match[4] ?? 1);
  if (Math.max(Math.abs(first), Math.abs(last)) > INT32_MAX) {
    throw new InputError(`${quote(piece)} goes beyond frame ${INT32_MAX}`);
  }
  if (step === 0) throw new InputError(`${quote(piece)} has a step of 0`);
  if (step < 0 && last > first) throw new InputError(`${quote(piece)} counts up, but its step counts down`);
  return { first, last, step: Math.abs(step), inverted: match[3]?.toLowerCase() === "y" };
}

function whyNot(piece: string): string {
  if (piece.includes(":")) return "tools disagree on what a colon means, so write a step as 1-10x2";
  if (/\d\.\d/.test(piece)) return "frames are whole numbers";
  if (/\d\s+\d/.test(piece)) return "separate frames with commas";
  return "write it like 1001-1048, 1-10x2 or 1,3,17";
}

/** Ascending frames as runs of evenly spaced ones. */
export function frameRuns(frames: readonly number[]): { first: number; last: number; step: number }[] {
  const runs = [];
  for (let start = 0; start < frames.length; ) {
    const step = frames[start + 1] - frames[start];
    let end = start;
    while (frames[end + 1] - frames[end] === step) end++;
    // Two frames with a gap read better as a list, and the second may start a longer run.
    if (step !== 1 && end - start < 2) end = start;
    runs.push({ first: frames[start], last: frames[end], step: end === start ? 1 : step });
    start = end + 1;
  }
  return runs;
}

/** The range that `parseFrames` reads back as these ascending frames. */
export function formatFrames(frames: readonly number[]): string {
  return frameRuns(frames)
    .map(({ first, last, step }) => (first === last ? `${first}` : `${first}-${last}${step === 1 ? "" : `x${step}`}`))
    .join(",");
}

/** In order, `size` frames to a chunk. The last may be shorter. */
export function chunkFrames(frames: readonly number[], size: number): number[][] {
  return Array.from({ length: Math.ceil(frames.length / size) }, (_, i) => frames.slice(i * size, (i + 1) * size));
}
