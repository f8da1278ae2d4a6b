import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, statfs } from "node:fs/promises";
import path from "node:path";
import { byteSize } from "@crowdfarm/common";
import { lockHome } from "../home/lock.ts";
import { homeFolder, localProfile } from "../settings.ts";
import { type Check, fixBy } from "./check.ts";

const LOW_BYTES = 5e9;

export const homeCheck: Check = {
  name: "home",
  async run() {
    const home = homeFolder();
    await mkdir(home, { recursive: true, mode: 0o700 });
    await rm(await mkdtemp(path.join(home, "doctor-")), { recursive: true });
    const { bavail, bsize } = await statfs(home);
    const detail = `${home} can be written, and has ${byteSize(bavail * bsize)} free`;
    if (bavail * bsize >= LOW_BYTES) return { detail };
    return { detail, warning: 'Free some space, with "crowdfarm gc" for one, or set CROWDFARM_HOME to a larger disk.' };
  },
  fix: "Set CROWDFARM_HOME to a folder on this machine that this user may write.",
};

export const localDatabaseCheck: Check = {
  name: "database",
  async run() {
    const { database } = localProfile();
    if ("directory" in database && !existsSync(database.directory)) return { detail: "The first run will make it" };
    const lock = await lockHome(homeFolder());
    if (lock.kind === "taken") {
      const greeting = await lock.greeting;
      if (!greeting) return localDatabaseCheck.run();
      const { ok } = await fetch(`${greeting.url}/readyz`);
      if (!ok) throw new Error(`Process ${lock.pid} has it open, and is not ready.`);
      return { detail: `Process ${lock.pid} has it open, and answers at ${greeting.url}` };
    }
    try {
      const { pending } = await (await import("@crowdfarm/database")).inspectDatabase(database);
      return {
        detail: pending.length > 0 ? "It opens, and the next command will upgrade it" : "It opens, and is up to date",
      };
    } finally {
      await lock.release();
    }
  },
  fix: fixBy(
    [[/No answer|is not ready/, "Stop the crowdfarm command that is using this home, or bring it out of suspension."]],
    "If it cannot be mended, move the home away or set CROWDFARM_HOME to a new folder. Shots then run afresh.",
  ),
};
