import os from "node:os";
import { type Daemon, secret } from "./daemon.ts";
import { startPostgres } from "./postgres.ts";
import { requireServers } from "./programs.ts";
import { startRedis } from "./redis.ts";
import { startS3 } from "./s3.ts";
import { startApi, startWorker } from "./services.ts";

interface FarmOptions {
  /** Holds the data, the generated passwords and a log for each process. */
  directory: string;
  workers?: number;
  /** More variables for its API and workers. */
  settings?: Record<string, string>;
}

interface RunningFarm {
  url: string;
  token: string;
  /** The variables that its API and workers were given. */
  env: Record<string, string>;
  /** The first of its processes to end, but for workers, which a farm does without. */
  firstExit: Promise<Daemon>;
  stop(): Promise<void>;
}

/** A whole farm on loopback: PostgreSQL, Redis, S3, an API and workers. */
export async function startFarm({ directory, workers = 2, settings }: FarmOptions): Promise<RunningFarm> {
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
      ...settings,
      ...s3.env,
      CROWDFARM_DATABASE_URL: postgres.url,
      CROWDFARM_REDIS_URL: redis.url,
      CROWDFARM_STORAGE_URL: s3.url,
      CROWDFARM_ADMIN_TOKEN: token,
    };
    const slots = Math.max(1, Math.floor(os.availableParallelism() / workers));
    for (let n = 1; n <= workers; n++) {
      const name = `worker-${n}`;
      // They share this machine with the API and the database.
      const flags = ["--name", name, "--slots", String(slots), "--nice", "10"];
      services.push(await startWorker({ name, directory, env }, flags));
    }
    const api = await startApi({ name: "api", directory, env });
    services.push(api);

    const firstExit = Promise.race([...servers, api].map((daemon) => daemon.exited.then(() => daemon)));
    return { url: api.url, token, env, firstExit, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
