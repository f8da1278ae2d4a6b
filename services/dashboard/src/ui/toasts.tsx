import "./toasts.css";
import { useEffect, useRef, useState } from "react";
import { Notice, type Tone } from "./notice.tsx";

interface Toast {
  id: number;
  text: string;
  tone: Tone;
}

const SHOWN_MS = 4000;
/** An error takes longer to read. */
const ERROR_SHOWN_MS = 10_000;

let show: ((toast: Toast) => void) | undefined;
let count = 0;

/** Says for a moment how something went. */
export function toast(text: string, tone: Tone = "good"): void {
  show?.({ id: count++, text, tone });
}

export function Toasts() {
  const [toasts, setToasts] = useState<Toast[]>([]);
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    show = (added) => {
      setToasts((shown) => [...shown.slice(-3), added]);
      // Opening it again puts it above any dialog.
      layer.current?.togglePopover(false);
      layer.current?.togglePopover(true);
      const remove = () => setToasts((shown) => shown.filter((other) => other !== added));
      setTimeout(remove, added.tone === "bad" ? ERROR_SHOWN_MS : SHOWN_MS);
    };
  }, []);
  return (
    <div ref={layer} className="toasts" popover="manual">
      {toasts.map(({ id, text, tone }) => (
        <Notice key={id} tone={tone}>
          {text}
        </Notice>
      ))}
    </div>
  );
}
