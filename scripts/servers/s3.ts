import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { CreateBucketCommand, HeadBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { type Daemon, freePort, LOOPBACK, secret, startDaemon } from "./daemon.ts";
import { requireServers } from "./programs.ts";

const BUCKET = "crowdfarm";

interface S3Server extends Daemon {
  /** `s3://…` */
  url: string;
  /** The `AWS_*` variables that reach it. */
  env: Record<string, string>;
  port: number;
}

/** SeaweedFS with one bucket. Start it again with the same `port` to get the same variables. */
export async function startS3(directory: string, port?: number): Promise<S3Server> {
  const [program] = requireServers("s3");
  port ??= await freePort();
  const credentials = { accessKeyId: "crowdfarm", secretAccessKey: secret(directory, "s3.password") };
  const endpoint = `http://${LOOPBACK}:${port}`;
  const env = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const data = path.join(directory, "s3");
  mkdirSync(data, { recursive: true, mode: 0o700 });

  const ports: Record<string, number> = { "s3.port": port, "s3.port.grpc": await freePort() };
  for (const part of ["master", "volume", "filer"]) {
    ports[`${part}.port`] = await freePort();
    ports[`${part}.port.grpc`] = await freePort();
  }
  const flags = {
    ...ports,
    dir: data,
    ip: LOOPBACK,
    "ip.bind": LOOPBACK,
    // No election. Even so, SeaweedFS 4.18 holds writes for its first 15 s; the client waits that out.
    "master.peers": "none",
    "master.telemetry": false,
    "master.volumeSizeLimitMB": 256,
    "volume.max": 0,
    "volume.preStopSeconds": 0,
    s3: true,
    "s3.port.iceberg": 0,
  };
  // Without these, the HTTP ports behind the S3 one ask for no password.
  const signingKeys = ["SIGNING", "SIGNING_READ", "FILER_SIGNING", "FILER_SIGNING_READ"].map((use) => [
    `WEED_JWT_${use}_KEY`,
    credentials.secretAccessKey,
  ]);

  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const requestHandler = { requestTimeout: 10_000, throwOnRequestTimeout: true };
  const client = new S3Client({ endpoint, region: env.AWS_REGION, credentials, forcePathStyle: true, requestHandler });
  const daemon = await startDaemon({
    name: "s3",
    directory,
    command: [program, "server", ...Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`)],
    cwd: data,
    env: { ...process.env, ...env, ...Object.fromEntries(signingKeys) },
    // It saves its volumes at once, but may then wait without end for its own connections to close.
    stopLimitMs: 3_000,
    probe: async () => {
      await client.send(new CreateBucketCommand({ Bucket: BUCKET })).catch(() => {});
      await client.send(new HeadBucketCommand({ Bucket: BUCKET }));
    },
  }).finally(() => client.destroy());
  void daemon.exited.then(() => removeSockets(ports));
  return { ...daemon, url: `s3://${BUCKET}/blobs`, env, port };
}

/** SeaweedFS leaves a socket in /tmp for each of its ports. */
function removeSockets(ports: Record<string, number>): void {
  for (const [flag, port] of Object.entries(ports)) {
    rmSync(`/tmp/seaweedfs-${flag.replace(".port", "").replace(".", "-")}-${port}.sock`, { force: true });
  }
}
