import "./notice.css";
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export type Tone = keyof typeof ICONS;

interface Props {
  tone: Tone;
  icon?: LucideIcon;
  /** From edge to edge. */
  banner?: boolean;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon = ICONS[tone], banner, children }: Props) {
  return (
    <div className={banner ? "notice banner" : "notice"} data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <Icon size={15} className="toned" />
      <div className="grow">{children}</div>
    </div>
  );
}
