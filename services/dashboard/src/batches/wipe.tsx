import { ChevronsLeftRight } from "lucide-react";
import { type PointerEvent, useState } from "react";
import { useKeys } from "../ui/keys.ts";

interface Side {
  /** Undefined while it loads. */
  url?: string;
  label: string;
}

/** In per cent. */
const STEP = 5;

/** Shows `before` to the left of a line, and `after` to its right. */
export function Wipe({ before, after }: { before?: Side; after: Side }) {
  const [at, setAt] = useState(50);
  const moveTo = (share: number) => setAt(Math.min(100, Math.max(0, share)));
  useKeys("Wipe", [
    { keys: ["ArrowLeft"], does: "Show more of the after", run: () => moveTo(at - STEP) },
    { keys: ["ArrowRight"], does: "Show more of the before", run: () => moveTo(at + STEP) },
    { keys: ["x"], does: "Flip between before and after", run: () => moveTo(at === 0 ? 100 : 0) },
  ]);
  function drag({ currentTarget, pointerId, clientX, type }: PointerEvent<HTMLElement>) {
    if (type === "pointerdown") currentTarget.setPointerCapture(pointerId);
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, width } = currentTarget.getBoundingClientRect();
    moveTo((100 * (clientX - left)) / width);
  }
  return (
    <div className="wipe" onPointerDown={drag} onPointerMove={drag}>
      <Picture {...after} />
      {before && (
        <>
          <Picture {...before} clipPath={`inset(0 ${100 - at}% 0 0)`} />
          <input
            type="range"
            aria-label="Wipe"
            value={Math.round(at)}
            onChange={(event) => moveTo(event.target.valueAsNumber)}
          />
          <div className="line" style={{ left: `${at}%` }}>
            <ChevronsLeftRight size={26} />
          </div>
        </>
      )}
    </div>
  );
}

function Picture({ url, label, clipPath }: Side & { clipPath?: string }) {
  return (
    <figure style={{ clipPath }}>
      {url && <img src={url} alt={label} draggable={false} />}
      <figcaption>{label}</figcaption>
    </figure>
  );
}
