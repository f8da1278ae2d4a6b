// crowdfarm's own services, from the build.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type Daemon, freePort, LOOPBACK, startDaemon } from "./daemon.ts";

export const BUILT_CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

interface ServiceOptions {
  name: string;
  /** Gets its log and its home. */
  directory: string;
  cli?: string;
  /** The farm's settings. */
  env: Record<string, string>;
}

/** Start it again with the same `port` to get the same URL. */
export function startApi(options: ServiceOptions, port?: number): Promise<Daemon & { url: string }> {
  return startListening(options, ["api"], port);
}

/** The local profile, whose home is the folder `name` in the directory. */
export function startLocalService(options: ServiceOptions, flags: string[]): Promise<Daemon & { url: string }> {
  return startListening(options, ["serve", ...flags]);
}

async function startListening(options: ServiceOptions, args: string[], port?: number) {
  port ??= await freePort();
  const url = `http://${LOOPBACK}:${port}`;
  const daemon = await startService(options, [...args, "--port", String(port)], async () => {
    const { status } = await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5_000) });
    if (status !== 200) throw new Error(`/readyz answered ${status}`);
  });
  return { ...daemon, url };
}

export function startWorker(options: ServiceOptions, flags: string[]): Promise<Daemon> {
  const logFile = path.join(options.directory, `${options.name}.log`);
  const starts = () => (existsSync(logFile) ? readFileSync(logFile, "utf8").split('"worker started"').length - 1 : 0);
  const earlier = starts();
  return startService(options, ["worker", "--name", options.name, ...flags], async () => {
    if (starts() === earlier) throw new Error("it has not logged its start");
  });
}

function startService(options: ServiceOptions, args: string[], probe: () => Promise<void>): Promise<Daemon> {
  const { name, directory, cli = BUILT_CLI } = options;
  // The caller's own AWS profile or farm must not leak into this one.
  const inherited = Object.entries(process.env).filter(([variable]) => !/^(AWS|CROWDFARM)_/.test(variable));
  const env = { ...Object.fromEntries(inherited), ...options.env, CROWDFARM_HOME: path.join(directory, name) };
  return startDaemon({ name, directory, command: [process.execPath, cli, ...args], env, probe });
}
