import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../../../tests/support/cli.ts";
import { lockHome } from "./lock.ts";

async function killAnOwnerOf(home) {
  const program = `const { lockHome } = await import(${JSON.stringify(new URL("lock.ts", import.meta.url))});
    console.log((await lockHome(${JSON.stringify(home)})).kind);
    process.stdin.resume();`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", program]);
  expect(String(await once(child.stdout, "data"))).toBe("owned\n");
  const other = await lockHome(home);
  expect(other).toMatchObject({ kind: "taken", pid: child.pid });
  child.kill("SIGKILL");
  await other.gone;
  expect(await other.greeting).toBeUndefined();
  await once(child, "close");
}

describe("the lock on a home", () => {
  it("is held by one at a time while many take and release it", async () => {
    const home = scratchFolder();
    let owners = 0;
    let most = 0;
    async function takeTurns() {
      for (let turns = 0; turns < 8; ) {
        const lock = await lockHome(home);
        if (lock.kind === "taken") {
          await lock.gone;
          continue;
        }
        most = Math.max(most, ++owners);
        // Holding on until a newcomer has been turned away gives the others time to get it wrong.
        const newcomer = await lockHome(home);
        expect(newcomer.kind).toBe("taken");
        owners--;
        turns++;
        await lock.release();
      }
    }
    await Promise.all(Array.from({ length: 10 }, takeTurns));
    expect(most).toBe(1);
  });

  it("goes to exactly one of many after its owner is killed, in a home with a long path", async () => {
    const home = path.join(scratchFolder(), "é".repeat(100));
    await killAnOwnerOf(home);
    const locks = await Promise.all(Array.from({ length: 10 }, () => lockHome(home)));
    const [owner, ...moreOwners] = locks.filter((lock) => lock.kind === "owned");
    expect(moreOwners).toEqual([]);

    const greeting = { url: "http://127.0.0.1:1", stays: false };
    owner.greet(greeting);
    for (const other of locks.filter((lock) => lock !== owner)) expect(await other.greeting).toEqual(greeting);
    await owner.release();
    expect(readdirSync(path.join(home, "lock"))).toEqual(["2"]);
  });

  it("is not taken from another machine, whose socket cannot answer here", async () => {
    const home = scratchFolder();
    await killAnOwnerOf(home);
    const file = path.join(home, "lock/1");
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), host: "render07" }));
    await expect(lockHome(home)).rejects.toThrow(/in use by process \d+ on render07/);
  });
});
