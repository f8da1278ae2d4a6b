import { groupBy } from "@crowdfarm/common";
import { Dialog } from "../ui/dialog.tsx";
import { activeKeys } from "../ui/keys.ts";

const SIGNS: Record<string, string> = {
  $mod: /Mac/.test(navigator.userAgent) ? "⌘" : "Ctrl",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
};

const spell = (key: string) => key.replace(/\$?\w+/g, (name) => SIGNS[name] ?? name).replace(" ", " then ");

export function KeyList({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      {[...groupBy(activeKeys(), ({ group }) => group)].map(([group, bindings]) => (
        <section key={group} className="key-list">
          <h3>{group}</h3>
          {bindings.map(({ keys, does }) => (
            <div key={does} className="row">
              <span className="grow">{does}</span>
              {keys.map((key) => (
                <kbd key={key}>{spell(key)}</kbd>
              ))}
            </div>
          ))}
        </section>
      ))}
    </Dialog>
  );
}
