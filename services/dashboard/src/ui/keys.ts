import { useEffect, useRef } from "react";
import { tinykeys } from "tinykeys";

export interface Binding {
  /** As tinykeys writes them: "j", "Space", "Shift+ArrowLeft", "$mod+z", or "g s" for one after the other. */
  keys: string[];
  /** For the list that `?` shows. */
  does: string;
  run: (event: KeyboardEvent) => void;
  /** It works in a text field too. */
  whileTyping?: boolean;
}

const active = new Set<{ current: { group: string; bindings: Binding[] } }>();

export function activeKeys() {
  return [...active].flatMap(({ current: { group, bindings } }) => bindings.map((binding) => ({ ...binding, group })));
}

/** Binds keys for as long as the component is shown. They rest while a dialog is open. */
export function useKeys(group: string, bindings: Binding[]): void {
  const latest = useRef({ group, bindings });
  latest.current = { group, bindings };
  const layout = JSON.stringify(bindings.map(({ keys }) => keys));

  useEffect(() => {
    const handlers = (JSON.parse(layout) as string[][]).flatMap((keys, index) =>
      keys
        .flatMap(spellings)
        .map((key) => [key, (event: KeyboardEvent) => press(latest.current.bindings[index], event)]),
    );
    const unbind = tinykeys(window, Object.fromEntries(handlers));
    active.add(latest);
    return () => {
      unbind();
      active.delete(latest);
    };
  }, [layout]);
}

/** Whether a sign needs Shift depends on the keyboard. */
function spellings(key: string): string[] {
  return /^\W$/.test(key) ? [key, `Shift+${key}`] : [key];
}

function press({ run, whileTyping }: Binding, event: KeyboardEvent): void {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (!whileTyping && isForFocused(event)) return;
  event.preventDefault();
  run(event);
}

/** Whether the focused element has its own use for the key. */
function isForFocused(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("[type=range], [type=radio], [role=slider]")) return /^(Arrow|Home|End|Page)/.test(event.key);
  if (target.matches("button, summary, [type=checkbox]")) return event.key === "Enter" || event.key === " ";
  if (target.matches("a")) return event.key === "Enter";
  return target.isContentEditable || target.matches("input, select, textarea");
}
