// Commands that take turns at owning one home, with no `serve`.
import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { cli, cliJson, scratchFolder, startCli, startService } from "../support/cli.ts";
import { specFile, tinyShot } from "../support/shots.ts";

const home = path.join(scratchFolder(), "a home with a path too long for a socket ".repeat(3));

function startRun(changes) {
  const out = scratchFolder();
  const command = startCli(["run", specFile(tinyShot(changes)), "--out", out, "--json"], { home });
  async function succeeds() {
    const { status, stderr } = await command.ended;
    expect(status, stderr).toBe(0);
    expect(JSON.parse(readFileSync(path.join(out, "manifest.json"), "utf8")).shot).toBe(changes.shot);
  }
  return { ...command, succeeds };
}

/** Enough jobs that the run is far from done when its first one is. */
const LONG = { frames: "1-10", chunkSize: 1 };
const FIRST_JOB_DONE = /\[\d+\/\d+\] \S+ \(/;

describe("one home", () => {
  it("serves two commands that start together when it is new, though one finishes first", async () => {
    const runs = [startRun({ shot: "short" }), startRun({ shot: "long", ...LONG })];
    await Promise.all(runs.map((run) => run.succeeds()));
    expect(runs.filter((run) => run.output.stderr.includes("Sharing"))).toHaveLength(1);
  });

  it("passes to a waiting command when its owner is killed in mid-run", async () => {
    const owner = await startService(["serve", "--slots", "1", "--name", "owner"], { home });
    const guest = startRun({ shot: "orphaned", seed: 1, ...LONG });
    await guest.says(FIRST_JOB_DONE);
    await owner.stop("SIGKILL");
    await guest.succeeds();
    const jobsRun = JSON.parse(guest.output.stdout).jobs.filter((job) => !job.cached);
    expect(new Set(jobsRun.map((job) => job.worker))).toEqual(new Set(["owner", hostname()]));
  });

  it("keeps a run that is submitted with nothing running, for `wait` to carry on after Ctrl-C too", async () => {
    const submitted = await cli(["submit", specFile(tinyShot({ seed: 2, ...LONG }))], { home });
    const id = submitted.stdout.trim();
    expect(submitted).toMatchObject({ status: 0, stderr: expect.stringContaining(`"crowdfarm wait ${id}"`) });

    const interrupted = startCli(["wait", id], { home });
    await interrupted.says(FIRST_JOB_DONE);
    expect((await interrupted.stop("SIGINT")).status).toBe(130);

    const out = scratchFolder();
    expect(await cliJson(["wait", id, "--out", out], { home })).toMatchObject({ id, state: "succeeded" });
    expect(readFileSync(path.join(out, "scene.usda"), "utf8")).toMatch(/^#usda/);
  });
});
