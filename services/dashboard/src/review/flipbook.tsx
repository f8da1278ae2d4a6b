import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { Button } from "../ui/button.tsx";
import { useKeys } from "../ui/keys.ts";

/** Frames far apart are held for this long at most. */
const LONGEST_HOLD_MS = 600;

interface Props {
  frames: number[];
  frame: number;
  fps: number;
  isPlaying: boolean;
  onPlay(isPlaying: boolean): void;
  onFrame(frame: number): void;
  /** Resolves once a frame can be shown at once. */
  load(frame: number): Promise<unknown>;
}

export function Flipbook({ frames, frame, fps, isPlaying, onPlay, onFrame, load }: Props) {
  const index = frames.indexOf(frame);
  const after = (by: number) => frames[(index + by + frames.length) % frames.length];
  const go = (to: number) => {
    onPlay(false);
    onFrame(to);
  };
  useKeys("Flipbook", [
    { keys: ["Space"], does: "Play or stop", run: () => onPlay(!isPlaying) },
    { keys: ["ArrowLeft"], does: "Previous frame", run: () => go(after(-1)) },
    { keys: ["ArrowRight"], does: "Next frame", run: () => go(after(1)) },
  ]);

  const next = after(1);
  const gap = next > frame ? next - frame : frame - after(-1);
  const hold = Math.min(LONGEST_HOLD_MS, (1000 * gap) / fps);
  const loadNext = useEffectEvent(load);
  const advance = useEffectEvent(onFrame);
  useEffect(() => {
    if (!isPlaying) return;
    let isWanted = true;
    void Promise.allSettled([loadNext(next), new Promise((resolve) => setTimeout(resolve, hold))]).then(
      () => isWanted && advance(next),
    );
    return () => {
      isWanted = false;
    };
  }, [isPlaying, next, hold]);

  const isStill = frames.length < 2;
  return (
    <div className="toolbar review-flipbook">
      <Button
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Stop" : "Play"}
        disabled={isStill}
        onClick={() => onPlay(!isPlaying)}
      />
      <Button
        variant="quiet"
        icon={ChevronLeft}
        label="Previous frame"
        disabled={isStill}
        onClick={() => go(after(-1))}
      />
      <Button variant="quiet" icon={ChevronRight} label="Next frame" disabled={isStill} onClick={() => go(after(1))} />
      <input
        className="grow"
        type="range"
        aria-label="Frame"
        aria-valuetext={String(frame)}
        max={frames.length - 1}
        value={index}
        disabled={isStill}
        onChange={({ target }) => go(frames[target.valueAsNumber])}
      />
      <strong>Frame {frame}</strong>
      <span className="muted">
        {index + 1} of {frames.length}
      </span>
    </div>
  );
}
