import type { SelectRequest } from "@crowdfarm/spec/api";
import { type PointerEvent, useState } from "react";
import type { Combine } from "./selection.ts";

export type Tool = "box" | "lasso";
export type Point = [x: number, y: number];
export type Region = Pick<SelectRequest, "point" | "box" | "lasso">;

/** In pixels of the screen. A shorter drag is a click, and a lasso takes no point nearer than this to its last. */
const LEAST_DRAG = 4;
const MOST_LASSO_POINTS = 2000;

interface Drag {
  points: Point[];
  last: Point;
}

/** Turns presses on the picture into regions, in the picture's own pixels. */
export function useGesture(
  [width, height]: Point,
  tool: Tool,
  onHover: (point: Point | undefined) => void,
  onRegion: (region: Region, how: Combine) => void,
) {
  const [drag, setDrag] = useState<Drag>();

  function pointOf({ currentTarget, clientX, clientY }: PointerEvent): Point {
    const box = currentTarget.getBoundingClientRect();
    return [((clientX - box.left) / box.width) * width, ((clientY - box.top) / box.height) * height];
  }

  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ points: [pointOf(event)], last: [event.clientX, event.clientY] });
    },
    onPointerMove(event: PointerEvent) {
      if (!drag) return onHover(pointOf(event));
      const last: Point = [event.clientX, event.clientY];
      const isBoxing = tool === "box" && drag.points.length > 1;
      if (!isBoxing && Math.hypot(last[0] - drag.last[0], last[1] - drag.last[1]) < LEAST_DRAG) return;
      onHover(undefined);
      const kept = drag.points.slice(0, tool === "box" ? 1 : MOST_LASSO_POINTS - 1);
      setDrag({ points: [...kept, pointOf(event)], last });
    },
    onPointerUp({ shiftKey, altKey, ctrlKey, metaKey }: PointerEvent) {
      if (!drag) return;
      setDrag(undefined);
      const { points } = drag;
      const how = shiftKey ? "add" : altKey || ctrlKey || metaKey ? "subtract" : "replace";
      if (points.length === 1) onRegion({ point: points[0] }, how);
      else onRegion(points.length === 2 ? { box: [...points[0], ...points[1]] } : { lasso: points }, how);
    },
    onPointerCancel: () => setDrag(undefined),
    onPointerLeave: () => onHover(undefined),
  };
  return { handlers, outline: drag && outlineOf(drag.points, tool) };
}

function outlineOf(points: Point[], tool: Tool): Point[] {
  if (tool === "lasso" || points.length < 2) return points;
  const [[x0, y0], [x1, y1]] = points;
  return [points[0], [x1, y0], points[1], [x0, y1]];
}
