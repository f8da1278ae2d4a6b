// The lock on a home. Node has no file locks, so the owner listens on a Unix socket in the home, which the kernel closes
// however the owner ends.
//
// Claims are files numbered 1, 2, 3…, each naming its claimant's socket. The highest is the owner's. Invariants:
// - A claimant listens before it claims, so a claim whose socket does not answer is dead for ever.
// - Claim n + 1 is made only after finding claim n dead, by a link that fails if another made it first.
// - The highest claim is never removed. So one who was slow, and took a number that had been tidied away, sees a higher
//   one and yields.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { link, mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import net from "node:net";
import { hostname, tmpdir } from "node:os";
import path from "node:path";
import { InputError, messageOf } from "@crowdfarm/common";
import { codeOf, unlessMissing } from "../system-error.ts";

/** What an owner tells the others once it is ready for them. */
export interface Greeting {
  url: string;
  /** Whether it is `crowdfarm serve`, and so goes on working after the command at hand. */
  stays: boolean;
}

export interface Ownership {
  kind: "owned";
  greet(greeting: Greeting): void;
  /** Call it only once the database is closed. */
  release(): Promise<void>;
}

export interface OtherOwner {
  kind: "taken";
  pid: number;
  /** Undefined if the owner ends before it is ready. */
  greeting: Promise<Greeting | undefined>;
  gone: Promise<void>;
  isGone(): boolean;
  leave(): void;
}

interface Claim {
  host: string;
  pid: number;
  socket: string;
}

/** Takes the home, or connects to the process that has it. */
export async function lockHome(home: string): Promise<Ownership | OtherOwner> {
  const folder = path.join(home, "lock");
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new InputError(`Cannot keep runs in ${home}: ${messageOf(error)}. Set CROWDFARM_HOME to another folder.`);
  });
  for (;;) {
    const highest = Math.max(0, ...(await claimNumbers(folder)));
    const holder = (await findOwner(folder, highest)) ?? (await claim(folder, highest + 1));
    if (holder) return holder;
  }
}

async function claimNumbers(folder: string): Promise<number[]> {
  return (await readdir(folder)).filter((name) => /^\d+$/.test(name)).map(Number);
}

async function readClaim(folder: string, number: number): Promise<Claim | undefined> {
  const text = await unlessMissing(readFile(path.join(folder, String(number)), "utf8"));
  // A power cut can leave the file empty.
  return text ? JSON.parse(text) : undefined;
}

async function findOwner(folder: string, number: number): Promise<OtherOwner | undefined> {
  const owner = await readClaim(folder, number);
  if (!owner) return undefined;
  let connection: net.Socket;
  try {
    connection = await viaShortPath(folder, owner.socket, async (address) => {
      const socket = net.connect(address);
      await once(socket, "connect");
      return socket;
    });
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ECONNRESET") return undefined;
    if (codeOf(error) !== "ECONNREFUSED") throw error;
    if (owner.host === hostname()) return undefined;
    // On a network drive, a socket answers only on the machine that made it.
    throw new InputError(
      `${path.dirname(folder)} is in use by process ${owner.pid} on ${owner.host}. Set CROWDFARM_HOME to a folder ` +
        `on this machine, or, if that process has ended, remove ${path.join(folder, owner.socket)}.`,
    );
  }
  // An owner that is killed resets the connection, which then closes like any other.
  connection.on("error", () => {});
  const gone = new Promise<void>((resolve) => connection.once("close", () => resolve()));
  const greeting = new Promise<Greeting | undefined>((resolve) => {
    let text = "";
    connection.setEncoding("utf8").on("data", (piece) => {
      text += piece;
      if (text.endsWith("\n")) resolve(JSON.parse(text));
    });
    connection.once("close", () => resolve(undefined));
  });
  return {
    kind: "taken",
    pid: owner.pid,
    greeting,
    gone,
    isGone: () => connection.closed,
    leave: () => connection.destroy(),
  };
}

async function claim(folder: string, number: number): Promise<Ownership | undefined> {
  const mine: Claim = { host: hostname(), pid: process.pid, socket: `${randomBytes(6).toString("hex")}.sock` };
  const ownership = await listen(folder, mine.socket);
  const draft = path.join(folder, `${mine.socket}.claim`);
  try {
    await writeFile(draft, JSON.stringify(mine));
    await link(draft, path.join(folder, String(number)));
    const numbers = await claimNumbers(folder);
    if (Math.max(...numbers) === number) {
      for (const older of numbers.filter((other) => other < number)) await removeClaim(folder, older);
      return ownership;
    }
  } catch (error) {
    if (codeOf(error) !== "EEXIST") {
      await ownership.release();
      throw error;
    }
  } finally {
    await rm(draft, { force: true });
  }
  await ownership.release();
  return undefined;
}

async function removeClaim(folder: string, number: number): Promise<void> {
  const dead = await readClaim(folder, number);
  if (dead) await rm(path.join(folder, dead.socket), { force: true });
  await rm(path.join(folder, String(number)), { force: true });
}

async function listen(folder: string, name: string): Promise<Ownership> {
  const visitors = new Set<net.Socket>();
  let line: string | undefined;
  const server = net.createServer((visitor) => {
    visitors.add(visitor.unref());
    visitor.on("error", () => {}).on("close", () => visitors.delete(visitor));
    if (line) visitor.write(line);
  });
  await viaShortPath(folder, name, (address) => once(server.listen(address), "listening"));
  // The lock must not keep alive an owner that failed to start.
  server.unref();
  return {
    kind: "owned",
    greet(greeting) {
      line = `${JSON.stringify(greeting)}\n`;
      for (const visitor of visitors) visitor.write(line);
    },
    async release() {
      server.close();
      for (const visitor of visitors) visitor.destroy();
      await rm(path.join(folder, name), { force: true });
    },
  };
}

/** The shortest limit among the systems that have Unix sockets. A longer path is cut off without a word. */
const MOST_SOCKET_PATH_BYTES = 103;

async function viaShortPath<T>(folder: string, name: string, use: (address: string) => Promise<T>): Promise<T> {
  const direct = path.join(folder, name);
  if (Buffer.byteLength(direct) <= MOST_SOCKET_PATH_BYTES) return use(direct);
  const shortTmp = tmpdir().length < MOST_SOCKET_PATH_BYTES / 2 ? tmpdir() : "/tmp";
  const detour = await mkdtemp(path.join(shortTmp, "crowdfarm-"));
  try {
    await symlink(path.resolve(folder), path.join(detour, "lock"));
    return await use(path.join(detour, "lock", name));
  } finally {
    await rm(detour, { recursive: true });
  }
}
