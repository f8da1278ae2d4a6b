import { Keyboard, LogOut } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useSession } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { useKeys } from "../ui/keys.ts";
import { KeyList } from "./key-list.tsx";
import logo from "./logo.svg";
import { navigate, urls } from "./urls.ts";

const SECTIONS = [
  { label: "Shots", href: urls.shots(), key: "s", paths: /^\/($|ui\/runs)/ },
  { label: "Rigs", href: urls.entry("rigs"), key: "r", paths: /^\/ui\/(rigs|library)/ },
  { label: "Characters", href: urls.characters(), key: "c", paths: /^\/ui\/characters/ },
  { label: "Catalogs", href: urls.catalogs(), key: "a", paths: /^\/ui\/catalogs/ },
  { label: "Batches", href: urls.batches(), key: "b", paths: /^\/ui\/batches/ },
  { label: "Workers", href: urls.workers(), key: "w", paths: /^\/ui\/workers/ },
  { label: "Submit", href: urls.submit(), key: "n", paths: /^\/ui\/submit/, isControl: true },
];

export function TopBar() {
  const { user, role, maySubmit, signOut } = useSession();
  const [path] = useLocation();
  const [showsKeys, setShowsKeys] = useState(false);
  const sections = SECTIONS.filter(({ isControl }) => maySubmit || !isControl);
  useKeys("Everywhere", [
    { keys: ["?"], does: "List the keys", run: () => setShowsKeys(true) },
    ...sections.map(({ label, href, key }) => ({
      keys: [`g ${key}`],
      does: `Go to ${label}`,
      run: () => navigate(href),
    })),
  ]);
  return (
    <header className="top-bar">
      <Link href={urls.shots()} className="brand">
        <img src={logo} alt="" width={20} /> crowdfarm
      </Link>
      <nav aria-label="Sections">
        {sections.map(({ label, href, paths }) => (
          <Link key={href} href={href} aria-current={paths.test(path) ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <span className="push clip">{user}</span>
      <span className="tag">{role === "read" ? "read only" : role}</span>
      <Button variant="quiet" icon={Keyboard} label="List the keys" onClick={() => setShowsKeys(true)} />
      {signOut && <Button variant="quiet" icon={LogOut} label="Sign out" onClick={signOut} />}
      {showsKeys && <KeyList onClose={() => setShowsKeys(false)} />}
    </header>
  );
}
