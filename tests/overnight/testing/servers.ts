import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { GetObjectCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { startPostgres } from "../../../scripts/servers/postgres.ts";
import { startRedis } from "../../../scripts/servers/redis.ts";
import { startS3 } from "../../../scripts/servers/s3.ts";
import { until } from "../../support/until.ts";

/** PostgreSQL, Redis and S3, for any number of farms. Whoever restarts one puts the new one in its place. */
export async function startServers() {
  const directory = mkdtempSync(path.join(tmpdir(), "crowdfarm-overnight-"));
  // Under root, PostgreSQL runs as another user.
  chmodSync(directory, 0o755);
  const [s3, postgres, redis] = await Promise.all(
    [startS3, startPostgres, startRedis].map((start) => start(directory)),
  );
  const client = new S3Client({
    endpoint: s3.env.AWS_ENDPOINT_URL,
    region: s3.env.AWS_REGION,
    credentials: { accessKeyId: s3.env.AWS_ACCESS_KEY_ID, secretAccessKey: s3.env.AWS_SECRET_ACCESS_KEY },
    forcePathStyle: true,
  });
  const locate = (url) => ({ Bucket: new URL(url).host, Key: new URL(url).pathname.slice(1) });

  const servers = {
    directory,
    s3,
    postgres,
    redis,
    /** How many farms have been opened on them. */
    farms: 0,
    /** Leaves the folder, with every process's log, in place. */
    keepsLogs: false,
    /** The bytes at `s3://…`, read with no help from the product. */
    readObject: async (url) => (await client.send(new GetObjectCommand(locate(url)))).Body.transformToByteArray(),
    async stop() {
      client.destroy();
      await Promise.all([servers.s3, servers.postgres, servers.redis].map((server) => server.stop()));
      if (!servers.keepsLogs) rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  const firstWrite = () => client.send(new PutObjectCommand({ ...locate(`${s3.url}/first`), Body: "first" }));
  await until("S3 takes a write", () => firstWrite().catch(() => false));
  return servers;
}
