import "./dialog.css";
import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Button } from "./button.tsx";

interface Props {
  title: string;
  onClose: () => void;
  /** Called by Enter in a field, and by a button of the type "submit". */
  onSubmit?: () => void;
  /** The buttons at its foot. */
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside it, and closes it on Escape. */
export function Dialog({ title, onClose, onSubmit, actions, wide, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input, select, [type=submit]")?.focus();
    // Closing gives the focus back to where it was.
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={wide ? "dialog wide" : "dialog"} aria-labelledby={titleId} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <header className="row">
          <h2 id={titleId} className="grow clip">
            {title}
          </h2>
          <Button variant="quiet" icon={X} label="Close" onClick={onClose} />
        </header>
        <div className="stack">{children}</div>
        {actions && <footer className="row">{actions}</footer>}
      </form>
    </dialog>
  );
}
