import "./tabs.css";
import { Link } from "wouter";
import { navigate } from "../app/urls.ts";
import { useKeys } from "./keys.ts";

interface Tab {
  label: string;
  href: string;
  isCurrent: boolean;
}

/** Each tab is a link, so it has its own URL. A note beside them can come and go without moving the view. */
export function Tabs({ tabs, note }: { tabs: Tab[]; note?: string | null }) {
  const step = (by: number) => {
    const current = tabs.findIndex(({ isCurrent }) => isCurrent);
    navigate(tabs[(current + by + tabs.length) % tabs.length].href);
  };
  useKeys("Tabs", [
    { keys: ["]"], does: "Next tab", run: () => step(1) },
    { keys: ["["], does: "Previous tab", run: () => step(-1) },
  ]);
  return (
    <nav className="tabs" aria-label="Tabs">
      {tabs.map(({ label, href, isCurrent }) => (
        <Link key={href} href={href} aria-current={isCurrent ? "page" : undefined}>
          {label}
        </Link>
      ))}
      {note && (
        <span className="push clip muted" title={note}>
          {note}
        </span>
      )}
    </nav>
  );
}
