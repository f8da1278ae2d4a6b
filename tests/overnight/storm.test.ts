// CROWDFARM_TEST_FAULTS and CROWDFARM_TEST_SEED choose another storm. `npm run test:faults` has 200 faults.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "@crowdfarm/common";
import { Redis } from "ioredis";
import { expect, it, onTestFailed, onTestFinished } from "vitest";
import { describeWith } from "../support/needs.ts";
import { until } from "../support/until.ts";
import { startProxy } from "./testing/proxy.ts";
import { KINDS, nthShot, planFaults, storm, WORKERS } from "./testing/storm.ts";
import { NEEDS, useServers } from "./testing/use-servers.ts";

const seed = process.env.CROWDFARM_TEST_SEED || "1";
const count = Number(process.env.CROWDFARM_TEST_FAULTS || KINDS.length);
if (!Number.isInteger(count) || count < 1) throw new Error("CROWDFARM_TEST_FAULTS must be a whole number above 0.");

/** Each finds the rows that break its rule. */
const RULES = {
  "a job has succeeded by one attempt, which is its last": `
    SELECT id, stage, jobs.state, array_agg(attempts.state::text ORDER BY number) AS attempts
    FROM jobs LEFT JOIN attempts ON job_id = id GROUP BY id
    HAVING jobs.state <> 'succeeded'
      OR array_agg(number) FILTER (WHERE attempts.state = 'succeeded') IS DISTINCT FROM ARRAY[attempt]`,
  "no attempt is left running, and none was blamed for a fault of the farm": `
    SELECT job_id, number, worker, state, error FROM attempts WHERE state NOT IN ('succeeded', 'lost', 'returned')`,
  "an attempt starts only when the one before has ended": `
    SELECT job_id, later.number FROM attempts earlier JOIN attempts later USING (job_id)
    WHERE later.number > earlier.number AND later.started_at < earlier.finished_at`,
  "a job starts only when its inputs have succeeded": `
    SELECT edges.job_id, role FROM edges
    JOIN attempts own ON own.job_id = edges.job_id
    JOIN attempts input ON input.job_id = input_id AND input.state = 'succeeded'
    WHERE own.started_at < input.finished_at`,
  "a run has counted each of its jobs once": `
    SELECT id, done, total FROM runs
    WHERE done <> total OR total <> (SELECT count(*) FROM run_jobs WHERE run_id = id)`,
};

async function outputsByJob(farm) {
  const jobs = await farm.sql("SELECT id, outputs FROM jobs");
  return Object.fromEntries(jobs.map(({ id, outputs }) => [id, JSON.parse(outputs)]));
}

describeWith(NEEDS, "a farm in a storm", () => {
  const { servers, newFarm } = useServers();

  it(`finishes every shot as a calm one does, through ${count} faults of seed ${seed}`, {
    timeout: 600_000 + 30_000 * count,
  }, async () => {
    const s3Path = await startProxy(servers().s3.port);
    onTestFinished(() => s3Path.close());
    const farm = await newFarm({ env: { AWS_ENDPOINT_URL: s3Path.url } });
    const journal = path.join(farm.directory, "faults.log");
    onTestFailed(() => {
      const story = existsSync(journal) ? readFileSync(journal, "utf8") : "";
      console.error(
        `${story}To repeat: CROWDFARM_TEST_SEED=${seed} CROWDFARM_TEST_FAULTS=${count} npm run test:faults`,
      );
    });
    await Promise.all(Object.entries(WORKERS).map(([name, options]) => farm.startWorker(name, options)));

    const shots = await storm({ servers: servers(), farm, s3Path, seed, faults: planFaults(seed, count), journal });
    for (const { run } of shots) expect(await farm.ended(run)).toMatchObject({ state: "succeeded", failure: null });

    // No process is left out of the farm, or has only been carried by the others.
    expect(farm.died).toEqual([]);
    const calmSince = await farm.now();
    await until("every worker has finished another job", async () => {
      const recent = await farm.sql(
        "SELECT DISTINCT worker FROM attempts WHERE state = 'succeeded' AND started_at > $1",
        calmSince,
      );
      if (recent.length === Object.keys(WORKERS).length) return true;
      const spec = nthShot(seed, shots.length);
      shots.push({ spec, run: await farm.ended(await farm.submit(spec)) });
    });

    // Workers find their jobs without Redis too, only later, so finished work does not show this.
    const redis = new Redis(servers().redis.url);
    const listeners = async () => Number(/blocked_clients:(\d+)/.exec(await redis.info("clients"))[1]);
    await until(
      "every worker waits on Redis again",
      async () => (await listeners()) >= Object.keys(WORKERS).length,
    ).finally(() => redis.disconnect());

    const runs = await farm.sql("SELECT id FROM runs");
    expect(runs.map(({ id }) => id).sort(), "one run for each shot").toEqual(shots.map(({ run }) => run.id).sort());
    for (const [rule, breaches] of Object.entries(RULES)) expect(await farm.sql(breaches), rule).toEqual([]);

    // A worker's cache could hide a blob that never reached S3.
    const outputs = await outputsByJob(farm);
    for (const name of new Set(
      Object.values(outputs).flatMap((job) => Object.values(job).map((blob) => blob.sha256)),
    )) {
      const url = `${farm.env.CROWDFARM_STORAGE_URL}/${name.slice(0, 2)}/${name}`;
      expect(sha256(await servers().readObject(url))).toBe(name);
    }

    const calm = await newFarm();
    await calm.startWorker("calm", { slots: 2 });
    const calmRuns = [];
    for (const { spec } of shots) calmRuns.push(await calm.submit(spec));
    for (const [n, { spec, run }] of shots.entries()) {
      expect(await farm.files(run), spec.shot).toEqual(await calm.files(await calm.ended(calmRuns[n])));
    }
    expect(outputs).toEqual(await outputsByJob(calm));

    const ends = await farm.sql("SELECT count(*) || ' ' || state AS text FROM attempts GROUP BY state ORDER BY state");
    console.log(`${count} faults, ${shots.length} shots. Attempts: ${ends.map(({ text }) => text).join(", ")}.`);
  });
});
