import { shot } from "./shots.ts";

/** Posts shots that share nothing but `prepare`, and gives their runs. */
export async function queueShots(farm, show, count) {
  const runs = [];
  for (let n = 0; n < count; n++) runs.push(await farm.submit(shot(`sh${n}`, { show, seed: n })));
  return runs;
}

/**
 * For each stretch after `since` in which the show had no job running, how many of other shows' jobs were completed.
 * The first is the wait for its first start, and the last may still be going on.
 */
export async function completionsWhileWaiting(farm, show, since) {
  const events = await farm.sql(`
    SELECT show, started_at AS time, 'start' AS kind FROM attempts JOIN jobs ON id = job_id
    UNION ALL SELECT show, finished_at, 'end' FROM attempts JOIN jobs ON id = job_id WHERE finished_at IS NOT NULL
    ORDER BY time, kind`);
  const waits = [0];
  let running = 0;
  for (const event of events) {
    const counts = event.time >= since;
    if (event.show === show) {
      running += event.kind === "start" ? 1 : -1;
      if (counts && running === 0) waits.push(0);
    } else if (counts && running === 0 && event.kind === "end") waits[waits.length - 1]++;
  }
  return waits;
}
