import type { Agent, Frames } from "@crowdfarm/spec/api";
import { type CSSProperties, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { IdImage } from "./frame-data.ts";
import { drawMarks, HOVERED, type Mark } from "./overlay.ts";
import type { Combine } from "./selection.ts";
import { type Point, type Region, type Tool, useGesture } from "./use-gesture.ts";

interface Props extends Pick<Frames, "resolution" | "pixelAspect"> {
  picture: Blob | undefined;
  label: string;
  ids: IdImage | undefined;
  agents: Agent[];
  marks: (Mark | undefined)[];
  hovered: Agent | undefined;
  tool: Tool;
  zoom: number;
  onHover(agent: Agent | undefined): void;
  onRegion(region: Region, how: Combine): void;
  /** Shown beside the pointer. */
  tip: ReactNode;
}

export function agentAt(ids: IdImage | undefined, agents: Agent[], [x, y]: Point): Agent | undefined {
  if (!ids || x < 0 || x >= ids.width) return undefined;
  return agents[ids.numbers[Math.floor(y) * ids.width + Math.floor(x)] - 1];
}

/** The frame, with the marks over it. It keeps the last picture until the next is decoded, so a flipbook never blinks. */
export function Picture({ resolution, pixelAspect, picture, ids, agents, marks, hovered, ...props }: Props) {
  const [width, height] = resolution;
  const [base, marked, lit] = [useCanvas(), useCanvas(), useCanvas()];
  const [pointer, setPointer] = useState<Point>();
  const viewport = useCentredZoom(props.zoom);
  const { handlers, outline } = useGesture(
    resolution,
    props.tool,
    (point) => {
      setPointer(point);
      props.onHover(point && agentAt(ids, agents, point));
    },
    props.onRegion,
  );

  useEffect(() => {
    let isWanted = true;
    void (picture && createImageBitmap(picture))?.then((bitmap) => {
      const context = isWanted ? base.current?.getContext("2d") : undefined;
      context?.clearRect(0, 0, width, height);
      context?.drawImage(bitmap, 0, 0, width, height);
      bitmap.close();
    });
    return () => {
      isWanted = false;
    };
  }, [base, picture, width, height]);
  useEffect(() => {
    if (marked.current) drawMarks(marked.current, ids, marks);
  }, [marked, ids, marks]);
  useEffect(() => {
    const only = agents.map((agent) => (agent === hovered ? HOVERED : undefined));
    if (lit.current) drawMarks(lit.current, ids, only);
  }, [lit, ids, agents, hovered]);

  const shape = { "--aspect": (width * pixelAspect) / height, "--zoom": props.zoom } as CSSProperties;
  return (
    <div ref={viewport} className="review-viewport">
      <div
        className="review-picture"
        style={shape}
        role="img"
        aria-label={props.label}
        data-pickable={Boolean(ids)}
        {...handlers}
      >
        <canvas ref={base} width={width} height={height} />
        <canvas ref={marked} width={width} height={height} />
        <canvas ref={lit} width={width} height={height} />
        {outline && (
          <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden="true">
            <polygon points={outline.join(" ")} />
          </svg>
        )}
        {pointer && hovered && (
          <div
            className="review-tip"
            data-left={pointer[0] > 0.6 * width}
            data-up={pointer[1] > 0.5 * height}
            style={{ left: `${(100 * pointer[0]) / width}%`, top: `${(100 * pointer[1]) / height}%` }}
          >
            {props.tip}
          </div>
        )}
      </div>
    </div>
  );
}

function useCanvas() {
  return useRef<HTMLCanvasElement>(null);
}

/** Scrolls so that what was in the middle stays there. */
function useCentredZoom(zoom: number) {
  const ref = useRef<HTMLDivElement>(null);
  const before = useRef(1);
  useLayoutEffect(() => {
    const view = ref.current;
    const growth = zoom / before.current;
    before.current = zoom;
    view?.scrollTo({
      left: (view.scrollLeft + view.clientWidth / 2) * growth - view.clientWidth / 2,
      top: (view.scrollTop + view.clientHeight / 2) * growth - view.clientHeight / 2,
    });
  }, [zoom]);
  return ref;
}
