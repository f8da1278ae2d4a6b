import "./field.css";
import type { ReactNode } from "react";

/** Labels the one control inside it. */
export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child.
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}
