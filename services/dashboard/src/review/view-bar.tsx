import { Lasso, SquareDashedMousePointer, ZoomIn, ZoomOut } from "lucide-react";
import { Button } from "../ui/button.tsx";
import { useKeys } from "../ui/keys.ts";
import { COLOURINGS, type Colouring } from "./colors.ts";
import type { Shown } from "./frame-data.ts";
import type { Tool } from "./use-gesture.ts";

const MOST_ZOOM = 16;

export interface View {
  tool: Tool;
  zoom: number;
}

interface Props {
  view: View;
  kind: Shown["kind"];
  /** Those that the run has. */
  kinds: Shown["kind"][];
  colouring: Colouring | undefined;
  onView(view: View): void;
  onUrl(changes: { kind?: string; colour?: string }): void;
}

export function ViewBar({ view, kind, kinds, colouring, onView, onUrl }: Props) {
  const zoomBy = (factor: number) => onView({ ...view, zoom: Math.min(MOST_ZOOM, Math.max(1, view.zoom * factor)) });
  const take = (tool: Tool) => () => onView({ ...view, tool });
  const colourings = ["", ...Object.keys(COLOURINGS)];
  const nextColouring = colourings[(colourings.indexOf(colouring ?? "") + 1) % colourings.length];
  useKeys("Picture", [
    { keys: ["b"], does: "Drag a box", run: take("box") },
    { keys: ["l"], does: "Drag a lasso", run: take("lasso") },
    { keys: ["c"], does: "Colour by the next thing", run: () => onUrl({ colour: nextColouring }) },
    { keys: ["+", "="], does: "Zoom in", run: () => zoomBy(2) },
    { keys: ["-"], does: "Zoom out", run: () => zoomBy(0.5) },
  ]);
  return (
    <div className="toolbar">
      <Button icon={SquareDashedMousePointer} label="Box" aria-pressed={view.tool === "box"} onClick={take("box")} />
      <Button icon={Lasso} label="Lasso" aria-pressed={view.tool === "lasso"} onClick={take("lasso")} />
      <Button variant="quiet" icon={ZoomOut} label="Zoom out" disabled={view.zoom === 1} onClick={() => zoomBy(0.5)} />
      <Button
        variant="quiet"
        icon={ZoomIn}
        label="Zoom in"
        disabled={view.zoom === MOST_ZOOM}
        onClick={() => zoomBy(2)}
      />
      <span className="grow" />
      {kinds.length > 1 &&
        kinds.map((one) => (
          <Button key={one} aria-pressed={one === kind} onClick={() => onUrl({ kind: one })}>
            {one === "preview" ? "Previews" : "Renders"}
          </Button>
        ))}
      <label className="row muted">
        Colour by
        <select value={colouring ?? ""} onChange={({ target }) => onUrl({ colour: target.value })}>
          <option value="">Nothing</option>
          {Object.entries(COLOURINGS).map(([name, { label }]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </label>
    </div>
  );
}
