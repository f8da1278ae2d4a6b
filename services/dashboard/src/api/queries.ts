// While the service is away, queries keep what they have and wait. The session goes on asking who the caller is, and
// its first answer sets them going again.
import { MutationCache, onlineManager, QueryCache, QueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { isOutage, statusOf } from "./errors.ts";

export const IDENTITY = "identity";

// The browser's own idea of being online says nothing of a service on this machine.
onlineManager.setEventListener(() => undefined);

/** Every failed request passes here, so that the whole page learns of an outage or a revoked token. */
export function noteFailure(error: unknown): void {
  if (isOutage(error)) onlineManager.setOnline(false);
  if (statusOf(error) === 401) void queries.invalidateQueries({ queryKey: [IDENTITY] }, { cancelRefetch: false });
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => {
      if (queryKey[0] !== IDENTITY) noteFailure(error);
    },
  }),
  mutationCache: new MutationCache({ onError: noteFailure }),
  defaultOptions: {
    queries: {
      retry(failures, error) {
        if (isOutage(error)) noteFailure(error);
        return isOutage(error) || (statusOf(error) === 503 && failures < 3);
      },
      retryDelay: 1000,
    },
    // A control that waited for the service could take effect long after it was meant.
    mutations: { networkMode: "always" },
  },
});

const subscribe = (notify: () => void) => onlineManager.subscribe(notify);

export function useIsOnline(): boolean {
  return useSyncExternalStore(subscribe, () => onlineManager.isOnline());
}
