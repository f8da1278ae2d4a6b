import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type Daemon, freePort, LOOPBACK, secret, startDaemon } from "./daemon.ts";
import { startPostgres } from "./postgres.ts";
import { requireServers } from "./programs.ts";
import { startRedis } from "./redis.ts";
import { startS3 } from "./s3.ts";

export interface FarmOptions {
  /** Holds the data, the generated passwords and a log for each process. */
  directory: string;
  cli?: string;
  workers?: number;
}

export interface RunningFarm {
  url: string;
  token: string;
  /** The variables that its API and workers were given. */
  env: Record<string, string>;
  /** The first of its processes to end. */
  firstExit: Promise<Daemon>;
  stop(): Promise<void>;
}

const BUILT_CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** A whole farm on loopback: PostgreSQL, Redis, S3, an API and workers. */
export async function startFarm({ directory, cli = BUILT_CLI, workers = 2 }: FarmOptions): Promise<RunningFarm> {
  requireServers("postgres", "redis", "s3");
  const servers: Daemon[] = [];
  const services: Daemon[] = [];
  async function stop(): Promise<void> {
    for (const group of [services, servers]) await Promise.all(group.map((daemon) => daemon.stop()));
  }

  try {
    // One at a time: PostgreSQL refuses a directory that is in use, before the others have touched it.
    const postgres = await startPostgres(directory);
    servers.push(postgres);
    const redis = await startRedis(directory);
    servers.push(redis);
    const s3 = await startS3(directory);
    servers.push(s3);

    const token = secret(directory, "admin.token");
    const env = {
      ...s3.env,
      CROWDFARM_DATABASE_URL: postgres.url,
      CROWDFARM_REDIS_URL: redis.url,
      CROWDFARM_STORAGE_URL: s3.url,
      CROWDFARM_ADMIN_TOKEN: token,
    };
    // The caller's own AWS profile or farm must not leak into this one.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(AWS_|CROWDFARM_(URL|TOKEN)$)/.test(name));
    const startService = async (name: string, args: string[], probe?: () => Promise<void>) => {
      const serviceEnv = { ...Object.fromEntries(inherited), ...env, CROWDFARM_HOME: path.join(directory, name) };
      const command = [process.execPath, cli, ...args];
      services.push(await startDaemon({ name, directory, command, env: serviceEnv, probe }));
    };

    const slots = Math.max(1, Math.floor(os.availableParallelism() / workers));
    for (let n = 1; n <= workers; n++) await startService(`worker-${n}`, ["worker", "--slots", String(slots)]);
    const port = await freePort();
    const url = `http://${LOOPBACK}:${port}`;
    await startService("api", ["api", "--port", String(port)], async () => {
      const { status } = await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5_000) });
      if (status !== 200) throw new Error(`/readyz answered ${status}`);
    });

    const firstExit = Promise.race([...servers, ...services].map((daemon) => daemon.exited.then(() => daemon)));
    return { url, token, env, firstExit, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
