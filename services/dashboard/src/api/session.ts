import type { Client } from "@crowdfarm/client";
import type { Identity } from "@crowdfarm/spec/api";
import { createContext, use } from "react";

export interface Session extends Identity {
  client: Client;
  /** Without this, show no control at all. */
  maySubmit: boolean;
  /** An admin whose token is not limited to shows. */
  runsFarm: boolean;
  /** Undefined where no token is asked for. */
  signOut?: () => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession is for the views inside a SessionGate.");
  return session;
}

export function useClient(): Client {
  return useSession().client;
}

/** Whether the caller may change what belongs to a show, or to the studio when that is null. */
export function useMayChange(owner: string | null): boolean {
  const { maySubmit, shows } = useSession();
  return maySubmit && (owner !== null || shows === null);
}
