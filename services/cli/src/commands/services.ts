// The commands that run until they are stopped.
import type { Logger } from "pino";
import { lockHome, type Ownership } from "../home/lock.ts";
import { ownHome } from "../home/own-home.ts";
import { openLog, type Roles, type Service, startService, type WorkerFlags } from "../service.ts";
import { adminToken, farmProfile, homeFolder, type Profile, wantsFarm } from "../settings.ts";
import { stopRequested } from "../signals.ts";

interface Address {
  host: string;
  port: number;
}

/** `grace` is in seconds. */
type Flags = WorkerFlags & { grace: number };

function workerRole({ name, slots, memory, tag, nice, grace }: Flags): Roles["worker"] {
  return { name, slots, memory, tag, nice, graceMs: grace * 1000 };
}

export async function api(address: Address): Promise<void> {
  await serveFarm(farmProfile(), { api: withToken(address) });
}

export async function worker(flags: Flags): Promise<void> {
  await serveFarm(farmProfile(), { worker: workerRole(flags) });
}

export async function serve({ host, port, ...flags }: Address & Flags): Promise<void> {
  const [address, worker] = [{ host, port }, workerRole(flags)];
  if (wantsFarm()) return serveFarm(farmProfile(), { api: withToken(address), worker });
  const access = { kind: "loopback" as const };
  (await import("@crowdfarm/api")).checkHost(access, address.host);
  const log = openLog();
  const lock = await waitForHome(log);
  await untilStopped(ownHome(lock, { api: { ...address, access }, worker }, { log, stays: true }), log);
}

function withToken(address: Address): Roles["api"] {
  return { ...address, access: { kind: "token", token: adminToken() } };
}

async function serveFarm(profile: Profile, roles: Roles): Promise<void> {
  const log = openLog();
  await untilStopped(startService(profile, roles, log), log);
}

async function waitForHome(log: Logger): Promise<Ownership> {
  for (;;) {
    const lock = await lockHome(homeFolder());
    if (lock.kind === "owned") return lock;
    log.warn(`Waiting for process ${lock.pid}, which is using ${homeFolder()}`);
    await lock.gone;
  }
}

async function untilStopped(starting: Promise<Service>, log: Logger): Promise<void> {
  const stop = stopRequested();
  const service = await starting;
  log.info({ signal: await stop }, "Stopping");
  await service.close();
}
