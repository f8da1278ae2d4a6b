// All that crowdfarm reads from the environment. No message repeats a value, since URLs hold passwords.
import { homedir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "@crowdfarm/common";
import type { DatabaseLocation } from "@crowdfarm/database";

/** Where a profile keeps its state. */
export interface Profile {
  name: "local" | "farm";
  database: DatabaseLocation;
  redisUrl?: string;
  storageUrl: string;
}

export const FARM_VARIABLES = ["CROWDFARM_DATABASE_URL", "CROWDFARM_REDIS_URL", "CROWDFARM_STORAGE_URL"];
const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

/** A variable that is set but empty counts as unset. */
function setting(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

function token(name: string): string | undefined {
  const value = setting(name);
  if (value === undefined || /^[!-~]+$/.test(value)) return value;
  throw new InputError(`${name} must be printable ASCII with no spaces, since it travels in a header.`);
}

export function homeFolder(): string {
  return path.resolve(setting("CROWDFARM_HOME") ?? path.join(homedir(), ".crowdfarm"));
}

export function localProfile(): Profile {
  const home = homeFolder();
  const storageUrl = pathToFileURL(path.join(home, "blobs")).href;
  return { name: "local", database: { directory: path.join(home, "database") }, storageUrl };
}

export function wantsFarm(): boolean {
  return FARM_VARIABLES.some(setting);
}

export function farmProfile(): Profile {
  const [url, redisUrl, storageUrl] = FARM_VARIABLES.map(setting);
  if (url && redisUrl && storageUrl) return { name: "farm", database: { url }, redisUrl, storageUrl };
  const missing = FARM_VARIABLES.filter((name) => !setting(name)).join(", ");
  throw new InputError(
    `The farm profile needs ${missing}. On one machine, "crowdfarm serve" needs none of its settings.`,
  );
}

export function adminToken(): string {
  const value = token("CROWDFARM_ADMIN_TOKEN");
  if (value) return value;
  throw new InputError(
    'The farm profile needs CROWDFARM_ADMIN_TOKEN: a secret, such as "openssl rand -hex 32" prints.',
  );
}

/** The service that commands are clients of, or undefined for the local profile. */
export function remoteService(): { url: string; token?: string } | undefined {
  const url = setting("CROWDFARM_URL");
  if (url === undefined) return undefined;
  if (!/^https?:\/\/[^@?#]+$/.test(url) || !URL.canParse(url)) {
    throw new InputError("CROWDFARM_URL must look like http://farm:7420. A token goes in CROWDFARM_TOKEN.");
  }
  return { url, token: token("CROWDFARM_TOKEN") };
}

export function requestsPerMinute(): number | undefined {
  const value = setting("CROWDFARM_RATE_LIMIT");
  if (value === undefined) return undefined;
  if (/^[1-9]\d{0,14}$/.test(value)) return Number(value);
  throw new InputError("CROWDFARM_RATE_LIMIT must be a whole number of requests a minute, 1 or more.");
}

/** The file of this machine's renderer profiles. */
export function renderersFile(): string | undefined {
  return setting("CROWDFARM_RENDERERS");
}

/** Where the files that a rendered scene refers to may be. Unless it is set, a farm allows none and the local profile any. */
export function referenceRoots({ name }: Profile): string[] | undefined {
  const roots = setting("CROWDFARM_REFERENCE_ROOTS")?.split(",");
  return roots?.map((root) => root.trim()).filter(Boolean) ?? (name === "local" ? undefined : []);
}

export function logLevel(): string {
  const level = setting("CROWDFARM_LOG_LEVEL") ?? "info";
  if (LOG_LEVELS.includes(level)) return level;
  throw new InputError(`CROWDFARM_LOG_LEVEL must be one of ${LOG_LEVELS.join(", ")}.`);
}

export function wantsRemote(): boolean {
  return setting("CROWDFARM_URL") !== undefined;
}

export function farmSetting(name: `CROWDFARM_${"DATABASE" | "REDIS" | "STORAGE"}_URL`): string {
  const value = setting(name);
  if (value === undefined) throw new InputError(`${name} is not set.`);
  return value;
}

/** Throws for the first setting that is malformed. */
export function checkSettings(): void {
  token("CROWDFARM_ADMIN_TOKEN");
  remoteService();
  requestsPerMinute();
  logLevel();
}
