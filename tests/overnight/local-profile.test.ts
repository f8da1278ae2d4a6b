import { expect, it, onTestFinished } from "vitest";
import { cliJson, scratchFolder, startCli, startService } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { PROC, processesFrom } from "../support/processes.ts";
import { filesIn, specFile } from "../support/shots.ts";
import { until } from "../support/until.ts";
import { holdableBuild } from "./testing/builds.ts";
import { layer, shot } from "./testing/shots.ts";

describeWith([PROC], "the local profile", () => {
  it("resumes when the same command follows kill -9, and leaves no stray process", async () => {
    const [installation, home, out, calmOut] = Array.from({ length: 4 }, scratchFolder);
    const build = holdableBuild(installation);
    onTestFinished(build.releaseAll);
    const spec = specFile(shot("local", { layers: [layer("guards"), layer("fans")] }));
    const command = [["run", spec, "--out", out, "--slots", "2"], { home, program: build.cli }];

    const hold = build.hold("fans");
    const killed = startCli(...command);
    const busy = await hold.caught();
    await killed.says(/\] lod\/guards \(/);
    // The command, the stage process that is spinning, and another.
    expect(processesFrom(installation)).toEqual(expect.arrayContaining([killed.pid, busy]));
    expect(processesFrom(installation).length).toBeGreaterThan(2);
    await killed.stop("SIGKILL");
    await until("its processes have all gone", () => processesFrom(installation).length === 0);

    hold.release();
    const { id, state, jobs } = await cliJson(...command);
    expect(state).toBe("succeeded");
    const job = (name) => jobs.find((job) => job.name === name);
    for (const name of ["simulate/guards", "lod/guards"])
      expect(job(name)).toMatchObject({ cached: true, attempts: 1 });
    expect(job("simulate/fans")).toMatchObject({ cached: false, attempts: 2 });
    expect(processesFrom(installation)).toEqual([]);

    // Not "lost", which would mean a wait for its lease.
    const service = await startService(["serve"], { home });
    const { history } = await (await fetch(`${service.url}/v1/runs/${id}/jobs/${job("simulate/fans").id}`)).json();
    expect(history.map((attempt) => attempt.state)).toEqual(["returned", "succeeded"]);
    await service.stop();

    await cliJson(["run", spec, "--out", calmOut]);
    expect(filesIn(out)).toEqual(filesIn(calmOut));
  });
});
