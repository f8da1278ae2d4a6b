import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { counted, messageOf } from "@crowdfarm/common";
import { farmSetting } from "../settings.ts";
import { type Check, fixBy } from "./check.ts";

const UNSET: [RegExp, string] = [
  /is not set/,
  "The farm profile needs all three of its URLs. Set it, or unset the others.",
];
const MALFORMED: [RegExp, string] = [
  /must look like|Invalid URL|URI malformed/,
  "Correct the URL. Percent-encode any @ : / ? # or % in a password.",
];

export const databaseCheck: Check = {
  name: "database",
  async run() {
    const { inspectDatabase } = await import("@crowdfarm/database");
    const { version, pending, mayMigrate } = await inspectDatabase({ url: farmSetting("CROWDFARM_DATABASE_URL") });
    if (!mayMigrate) throw new Error("Its role may not create tables, which every service does as it starts.");
    if (pending.length === 0) return { detail: `PostgreSQL ${version}, with every migration applied` };
    return {
      detail: `PostgreSQL ${version} lacks ${counted(pending.length, "migration")}: ${pending.join(", ")}`,
      warning: "The next API or worker to start applies them. Back up first if the database holds work.",
    };
  },
  fix: fixBy(
    [
      UNSET,
      MALFORMED,
      [/password|authentication|role .* does not exist/, "Correct the user and password in CROWDFARM_DATABASE_URL."],
      [/database .* does not exist/, "Create it with createdb, or correct its name in CROWDFARM_DATABASE_URL."],
      [/may not create|permission denied/, "Make the role the owner of the database."],
      [/of crowdfarm/, "Run one release on the whole farm."],
    ],
    "Check that PostgreSQL is running, and that this machine may reach the host and port in CROWDFARM_DATABASE_URL.",
  ),
};

export const redisCheck: Check = {
  name: "redis",
  async run() {
    const { inspectRedis } = await import("@crowdfarm/farm");
    const { version, evictionPolicy, isReplica } = await inspectRedis(farmSetting("CROWDFARM_REDIS_URL"));
    if (isReplica) throw new Error("It is a replica, which takes no writes.");
    const detail = `Redis ${version}, with the eviction policy ${evictionPolicy}`;
    if (evictionPolicy === "noeviction") return { detail };
    return { detail, warning: "Set maxmemory-policy to noeviction. Evicted keys lose no work, but delay its start." };
  },
  fix: fixBy(
    [
      UNSET,
      MALFORMED,
      [/WRONGPASS|NOAUTH|AUTH /, "Correct the password in CROWDFARM_REDIS_URL."],
      [/replica/, "Point CROWDFARM_REDIS_URL at the primary."],
    ],
    "Check that Redis is running, and that this machine may reach the host and port in CROWDFARM_REDIS_URL.",
  ),
};

export const storageCheck: Check = {
  name: "storage",
  async run() {
    const url = farmSetting("CROWDFARM_STORAGE_URL");
    const store = await (await import("@crowdfarm/storage")).openStore(url);
    // A write would make the folder, and so hide a mount that is missing.
    if (url.startsWith("file:") && !existsSync(fileURLToPath(url))) throw new Error("There is no such directory.");
    const { sha256 } = await store.write(randomBytes(64));
    await store.read(sha256);
    try {
      await store.delete(sha256);
      await store.list().next();
      return { detail: "Wrote, read, deleted and listed a blob" };
    } catch (error) {
      const detail = `Wrote and read a blob, but: ${messageOf(error)}`;
      return { detail, warning: "That will do for a worker. For gc, the API must also delete and list." };
    }
  },
  fix: fixBy(
    [
      UNSET,
      [/must look like/, "Correct CROWDFARM_STORAGE_URL."],
      [/no such directory/, "Mount or create the directory in CROWDFARM_STORAGE_URL."],
      [/NoSuchBucket/, "Create the bucket, or correct its name in CROWDFARM_STORAGE_URL."],
      [/Region/i, "Set AWS_REGION to the bucket's region."],
      [
        /Signature|AccessKey|AccessDenied|credentials/i,
        "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and what they may do.",
      ],
      [/EACCES|EPERM|EROFS|ENOSPC|ENOTDIR/, "Give this user room and the right to write in the directory."],
    ],
    "Check that this machine can reach the storage: AWS_ENDPOINT_URL for S3, or else the mount.",
  ),
};
