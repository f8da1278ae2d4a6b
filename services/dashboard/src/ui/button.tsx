import "./button.css";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  variant?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  /** It takes no clicks meanwhile, but keeps the focus. */
  busy?: boolean;
}

/** Give it `aria-pressed` to make it a toggle. */
export function Button({ variant, icon, label, busy, children, onClick, ...rest }: Props) {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className="button"
      data-variant={variant}
      aria-label={label}
      aria-busy={busy}
      title={label}
      onClick={(event) => (busy ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {Icon && <Icon size={14} className={busy ? "spin" : undefined} />}
      {children}
    </button>
  );
}
