import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../api/use-action.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

interface Props {
  label: string;
  icon: LucideIcon;
  /** The dialog's title, and the words on its button. */
  question: string;
  answer: string;
  act: () => Promise<unknown>;
  /** What will happen, and any fields. */
  children: ReactNode;
}

/** A control that asks before it acts. */
export function ConfirmButton({ label, icon, question, answer, act, children }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  const close = () => setIsOpen(false);
  const action = useAction(act, close);
  const actions = (
    <>
      <Button onClick={close}>Not now</Button>
      <Button type="submit" variant="primary" busy={action.isPending}>
        {answer}
      </Button>
    </>
  );
  return (
    <>
      <Button icon={icon} onClick={() => setIsOpen(true)}>
        {label}
      </Button>
      {isOpen && (
        <Dialog title={question} onClose={close} onSubmit={action.mutate} actions={actions}>
          {children}
        </Dialog>
      )}
    </>
  );
}
