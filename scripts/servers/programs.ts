import { accessSync, constants, existsSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";

type ServerName = "postgres" | "redis" | "s3";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";

const PROGRAMS = {
  postgres: {
    title: "PostgreSQL",
    names: ["postgres"],
    install: {
      Debian: "sudo apt install postgresql",
      "conda-forge": "conda install -c conda-forge postgresql",
      Homebrew: "brew install postgresql@17 && brew link postgresql@17",
    },
  },
  redis: {
    title: "Redis or Valkey",
    names: ["redis-server", "valkey-server"],
    install: {
      Debian: "sudo apt install redis-server",
      "conda-forge": "conda install -c conda-forge valkey-server",
      Homebrew: "brew install valkey",
    },
  },
  s3: {
    title: "SeaweedFS, for S3,",
    names: ["weed"],
    install: {
      Debian: "it has no package; use conda-forge",
      "conda-forge": "conda install -c conda-forge seaweedfs",
      Homebrew: "brew install seaweedfs",
    },
  },
};

/** The path of the first of some programs that is on the PATH, or where Debian keeps PostgreSQL. */
export function onPath(...names: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter).filter(Boolean), ...debianPostgresFolders()];
  return folders.flatMap((folder) => names.map((name) => path.resolve(folder, name))).find(isProgram);
}

export function findServer(server: ServerName): string | undefined {
  return onPath(...PROGRAMS[server].names);
}

/** The one beside the server, and so of its version. */
export function postgresTool(name: string): string {
  return path.join(path.dirname(realpathSync(requireServers("postgres")[0])), name);
}

/** The paths of the servers' programs, or one error that says how to install each that is missing. */
export function requireServers(...servers: ServerName[]): string[] {
  const missing = servers.filter((server) => !findServer(server));
  if (missing.length > 0) throw new Error(missing.map(howToInstall).join("\n"));
  return servers.flatMap((server) => findServer(server) ?? []);
}

function howToInstall(server: ServerName): string {
  const { title, names, install } = PROGRAMS[server];
  const ways = Object.entries(install).map(([system, command]) => `  ${`${system}:`.padEnd(13)}${command}`);
  return [`${title} is missing: there is no ${names.join(" or ")} on the PATH. To install it:`, ...ways].join("\n");
}

/** Newest first. */
function debianPostgresFolders(): string[] {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  return versions.sort((a, b) => Number(b) - Number(a)).map((version) => path.join(DEBIAN_POSTGRES, version, "bin"));
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
