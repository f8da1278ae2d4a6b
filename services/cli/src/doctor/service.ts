import { ApiError, Client, UnreachableError } from "@crowdfarm/client";
import { counted, isRecord } from "@crowdfarm/common";
import { remoteService } from "../settings.ts";
import { type Check, fixBy } from "./check.ts";

const REACH = "Check CROWDFARM_URL, and that the service is running and may be reached from this machine.";

function service() {
  const remote = remoteService();
  if (!remote) throw new Error("CROWDFARM_URL is not set.");
  return remote;
}

export const serviceCheck: Check = {
  name: "service",
  async run() {
    const { url } = service();
    const response = await fetch(`${url.replace(/\/+$/, "")}/readyz`).catch((error: unknown) => {
      throw new UnreachableError(url, error);
    });
    const answer = await response.json().catch(() => undefined);
    if (isRecord(answer) && answer.status === 503) throw new Error(`${url} is not ready: ${answer.detail}`);
    if (!isRecord(answer) || answer.status !== "ok") {
      throw new Error(`${url} answered ${response.status}, and not as a crowdfarm service does.`);
    }
    if (answer.queue !== "down") return { detail: `${url} is ready` };
    return { detail: `${url} is ready, but cannot reach Redis`, warning: "Jobs start later until Redis is back." };
  },
  fix: fixBy([[/is not ready/, 'Run "crowdfarm doctor" on its machine, with its settings.']], REACH),
};

export const tokenCheck: Check = {
  name: "token",
  async run() {
    const client = new Client(service());
    await client.runs({ limit: 1 });
    const workers = await client.workers().catch((error: unknown) => {
      // A token that is limited to shows may not see them.
      if (!(error instanceof ApiError && error.problem.status === 403)) throw error;
    });
    if (!workers) return { detail: "It is accepted" };
    const active = workers.filter(({ state }) => state === "active").length;
    const detail = `It is accepted, and the service has ${counted(active, "active worker")}`;
    return active > 0 ? { detail } : { detail, warning: 'No job will run. Start "crowdfarm worker", or undrain one.' };
  },
  fix: fixBy(
    [[/token/i, 'Set CROWDFARM_TOKEN to a token of this service. An admin makes one with "crowdfarm token create".']],
    REACH,
  ),
};
