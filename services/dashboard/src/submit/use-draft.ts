import { useEffect, useState } from "react";
import { useSession } from "../api/session.ts";
import type { Draft } from "./send-spec.ts";

/** Kept for as long as the browser's tab, so that a reload or a look at another view loses no text. */
export function useDraft(name: string, start: Draft) {
  const key = `crowdfarm.draft.${JSON.stringify([useSession().user, name])}`;
  const [draft, setDraft] = useState<Draft>(() => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? start);
  const forget = () => sessionStorage.removeItem(key);
  useEffect(() => {
    try {
      sessionStorage.setItem(key, JSON.stringify(draft));
    } catch {
      // It is too long for the browser to keep, and an earlier text must not come back in its place.
      sessionStorage.removeItem(key);
    }
  }, [key, draft]);
  return { draft, change: (changes: Partial<Draft>) => setDraft((was) => ({ ...was, ...changes })), forget };
}
