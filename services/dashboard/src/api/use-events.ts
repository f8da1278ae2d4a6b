import type { Changes } from "@crowdfarm/client";
import type { EventsQuery } from "@crowdfarm/spec/api";
import { useEffect, useEffectEvent, useMemo, useSyncExternalStore } from "react";
import { noteFailure, useIsOnline } from "./queries.ts";
import { useClient } from "./session.ts";

const RECONNECT_MS = 1000;
/** The service speaks every 15 s, so a stream that is quiet for this long has been lost on the way. */
const SILENCE_MS = 40_000;

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/**
 * Hears of every change after the first `changedSince` that it is given, across outages. A change may come twice.
 * A browser allows a service six connections in all, so a hidden tab gives up its stream and catches up later.
 */
export function useEvents({ show, run, batch, changedSince }: EventsQuery, onChanges: (changes: Changes) => void) {
  const client = useClient();
  const isOnline = useIsOnline();
  const isVisible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  const hear = useEffectEvent(onChanges);
  const isWanted = changedSince !== undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: once it has begun, the stream keeps its own place.
  const query = useMemo(() => ({ show, run, batch, changedSince }), [show, run, batch, isWanted]);

  useEffect(() => {
    if (query.changedSince === undefined || !isOnline || !isVisible) return;
    const left = new AbortController();
    let timer: number | undefined;

    async function listen() {
      const lost = new AbortController();
      const signal = AbortSignal.any([left.signal, lost.signal]);
      const after = (milliseconds: number, act: () => void) => {
        clearTimeout(timer);
        if (!left.signal.aborted) timer = window.setTimeout(act, milliseconds);
      };
      try {
        after(SILENCE_MS, () => lost.abort());
        for await (const changes of client.events(query, { signal })) {
          after(SILENCE_MS, () => lost.abort());
          query.changedSince = changes.asOf;
          if (changes.runs.length > 0 || changes.jobs.length > 0 || changes.batch) hear(changes);
        }
      } catch (error) {
        if (!signal.aborted) noteFailure(error);
      }
      after(RECONNECT_MS, listen);
    }

    void listen();
    return () => {
      left.abort();
      clearTimeout(timer);
    };
  }, [client, query, isOnline, isVisible]);
}
