import { writeFileSync } from "node:fs";
import path from "node:path";
import { Redis } from "ioredis";
import { type Daemon, freePort, LOOPBACK, secret, startDaemon } from "./daemon.ts";
import { requireServers } from "./programs.ts";

/** It saves nothing, since the farm can rebuild its queues. Start it again with the same `port` to get the same URL. */
export async function startRedis(directory: string, port?: number): Promise<Daemon & { url: string; port: number }> {
  const [program] = requireServers("redis");
  const password = secret(directory, "redis.password");
  port ??= await freePort();
  const url = `redis://:${password}@${LOOPBACK}:${port}`;
  // In a file, because every user of the machine can read a command line.
  const settings = path.join(directory, "redis.conf");
  writeFileSync(settings, `bind ${LOOPBACK}\nport ${port}\nrequirepass ${password}\nsave ""\n`, { mode: 0o600 });
  const daemon = await startDaemon({
    name: "redis",
    directory,
    command: [program, settings],
    cwd: directory,
    probe: async () => {
      const client = new Redis(url, { lazyConnect: true, retryStrategy: () => null }).on("error", () => {});
      await client.connect();
      await client.quit();
    },
  });
  return { ...daemon, url, port };
}
