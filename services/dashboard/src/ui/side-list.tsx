import "./side-list.css";
import type { ReactNode } from "react";
import { Link } from "wouter";

export function SideList({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav className="side-list" aria-label={label}>
      {children}
    </nav>
  );
}

export function SideLink({ href, isCurrent, children }: { href: string; isCurrent: boolean; children: ReactNode }) {
  return (
    <Link href={href} aria-current={isCurrent ? "page" : undefined}>
      {children}
    </Link>
  );
}
