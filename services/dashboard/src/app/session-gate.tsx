import { Client } from "@crowdfarm/client";
import { withDeadline } from "@crowdfarm/common";
import { onlineManager, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { isOutage, statusOf } from "../api/errors.ts";
import { IDENTITY, queries, useIsOnline } from "../api/queries.ts";
import { SessionContext } from "../api/session.ts";
import { ErrorState, Loading, Offline } from "../ui/states.tsx";
import { SignIn } from "./sign-in.tsx";

const TOKEN_KEY = "crowdfarm.token";
const HEARTBEAT_MS = 10_000;
const PROBE_MS = 1000;
/** A network that swallows requests gives no error. */
const PATIENCE_MS = 15_000;

function keepToken(token: string | undefined): string | undefined {
  if (token) localStorage.setItem(TOKEN_KEY, token);
  else localStorage.removeItem(TOKEN_KEY);
  // What one token was shown is not for the next.
  queries.clear();
  return token;
}

/** Shows its children once the service has said who the caller is. */
export function SessionGate({ children }: { children: ReactNode }) {
  const [token, setToken] = useState(() => localStorage.getItem(TOKEN_KEY) ?? undefined);
  const client = useMemo(() => new Client({ url: location.origin, token }), [token]);
  const isOnline = useIsOnline();
  const { data, error } = useQuery({
    queryKey: [IDENTITY, token],
    queryFn: () => identify(client),
    networkMode: "always",
    retry: false,
    refetchInterval: isOnline ? HEARTBEAT_MS : PROBE_MS,
  });
  const session = useMemo(
    () =>
      data && {
        ...data,
        client,
        maySubmit: data.role !== "read",
        runsFarm: data.role === "admin" && data.shows === null,
        signOut: token ? () => setToken(keepToken(undefined)) : undefined,
      },
    [data, client, token],
  );

  if (session) return <SessionContext value={session}>{children}</SessionContext>;
  if (session === null)
    return <SignIn wasRefused={token !== undefined} onToken={(next) => setToken(keepToken(next))} />;
  if (!isOnline) return <Offline />;
  return error ? <ErrorState error={error} /> : <Loading />;
}

/** Null for a caller who must sign in. */
async function identify(client: Client) {
  let isThere = true;
  try {
    return await withDeadline(client.me(), PATIENCE_MS);
  } catch (error) {
    isThere = statusOf(error) !== undefined && statusOf(error) !== 503 && !isOutage(error);
    if (statusOf(error) === 401) return null;
    throw error;
  } finally {
    onlineManager.setOnline(isThere);
  }
}
