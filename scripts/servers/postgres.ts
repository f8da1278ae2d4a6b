import { execFile } from "node:child_process";
import { chownSync, existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { type Daemon, freePort, LOOPBACK, secret, startDaemon } from "./daemon.ts";
import { postgresTool } from "./programs.ts";

const run = promisify(execFile);

/** Keeps its data under `directory`. Start it again with the same `port` to get the same URL. */
export async function startPostgres(directory: string, port?: number): Promise<Daemon & { url: string; port: number }> {
  const program = postgresTool("postgres");
  const password = secret(directory, "postgres.password");
  const data = path.join(directory, "postgres");
  const user = await unprivilegedUser(directory);

  if (!existsSync(path.join(data, "PG_VERSION"))) {
    const passwordFile = path.join(directory, "postgres.password");
    mkdirSync(data, { recursive: true, mode: 0o700 });
    if (user) for (const file of [data, passwordFile]) chownSync(file, user.uid, user.gid);
    const access = ["--username=crowdfarm", "--auth=scram-sha-256", `--pwfile=${passwordFile}`];
    await run(postgresTool("initdb"), ["-D", data, ...access, "--encoding=UTF8", "--locale=C", "--no-sync"], {
      ...user,
      cwd: "/",
    });
  }

  port ??= await freePort();
  const url = `postgresql://crowdfarm:${password}@${LOOPBACK}:${port}/postgres`;
  const daemon = await startDaemon({
    name: "postgres",
    directory,
    command: [program, "-D", data, "-h", LOOPBACK, "-p", String(port), "-c", "unix_socket_directories="],
    ...user,
    cwd: "/",
    // The fast shutdown, which does not wait for clients to leave.
    stopSignal: "SIGINT",
    probe: async () => {
      const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5_000 });
      await client.connect();
      await client.end();
    },
  });
  return { ...daemon, url, port };
}

/** PostgreSQL refuses to run as root. */
export async function unprivilegedUser(directory: string): Promise<{ uid: number; gid: number } | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  const [uid, gid] = await Promise.all(
    ["-u", "-g"].map(async (id) => Number((await run("id", [id, "nobody"])).stdout)),
  );
  await run("test", ["-x", directory], { uid, gid, cwd: "/" }).catch(() => {
    throw new Error(
      `PostgreSQL will not run as root, and the user "nobody" cannot enter ${directory}. ` +
        "Run this as another user, or keep the data in a folder that all may enter.",
    );
  });
  return { uid, gid };
}
