import type { AttemptState, Database, Fault } from "@crowdfarm/database";
import { cutPage, PAGE_SIZE, type Page, type PageOptions, readCursor, toPage } from "./page.ts";

export interface Attempt {
  number: number;
  state: AttemptState;
  worker: string;
  /** Of a failed attempt. */
  fault: Fault | null;
  error: string | null;
  startedAt: Date;
  finishedAt: Date | null;
  /** This and the peak are null when the stage process did not live to report them. */
  cpuMs: number | null;
  peakMemoryMb: number | null;
}

export interface LogLine {
  attempt: number;
  /** From 1, within its attempt. */
  number: number;
  time: Date;
  text: string;
}

export interface LogFilter extends PageOptions {
  attempt?: number;
  /** The last so many lines of those that match, in place of the first. */
  tail?: number;
}

export interface LogPage extends Page<LogLine> {
  /** Pass it as `after` for the lines that follow, whenever they are written. */
  follow: string;
}

export function listAttempts(db: Database, jobId: string): Promise<Attempt[]> {
  return db.attempt.findMany({ where: { jobId }, omit: { jobId: true, claimId: true }, orderBy: { number: "asc" } });
}

type RunAttempt = Attempt & { job: { id: string; name: string; stage: string } };

/** In the order of their jobs. A cached job's attempts were another run's work, and are left out. */
export async function listRunAttempts(db: Database, runId: string, page: PageOptions): Promise<Page<RunAttempt>> {
  const { after = "0.0", limit = PAGE_SIZE } = page;
  const [position, number] = readCursor(after, /^(\d{1,9})\.(\d{1,9})$/);
  const rows = await db.$queryRaw<(RunAttempt & { position: number })[]>`
    SELECT link.position, json_build_object('id', jobs.id, 'name', link.name, 'stage', jobs.stage) AS job,
      attempts.number, attempts.state::text, attempts.worker, attempts.fault::text, attempts.error,
      attempts.started_at AS "startedAt", attempts.finished_at AS "finishedAt",
      attempts.cpu_ms AS "cpuMs", attempts.peak_memory_mb AS "peakMemoryMb"
    FROM run_jobs AS link JOIN jobs ON jobs.id = link.job_id JOIN attempts ON attempts.job_id = jobs.id
    WHERE link.run_id = ${runId} AND NOT link.cached
      AND (link.position, attempts.number) > (${position}::int, ${number}::int)
    ORDER BY link.position, attempts.number LIMIT ${limit + 1}`;
  return toPage(
    rows,
    limit,
    (row) => `${row.position}.${row.number}`,
    ({ position: _, ...attempt }) => attempt,
  );
}

export async function readLog(db: Database, jobId: string, filter: LogFilter): Promise<LogPage> {
  const { attempt, tail, after = "0.0", limit = PAGE_SIZE } = filter;
  const [lastAttempt, lastNumber] = readCursor(after, /^(\d{1,9})\.(\d{1,9})$/);
  const isLater = [{ attempt: { gt: lastAttempt } }, { attempt: lastAttempt, number: { gt: lastNumber } }];
  const order = tail === undefined ? "asc" : "desc";
  const lines = await db.logLine.findMany({
    where: { jobId, attempt, OR: isLater },
    omit: { jobId: true },
    orderBy: [{ attempt: order }, { number: order }],
    take: tail ?? limit + 1,
  });
  const cursorOf = (line: LogLine) => `${line.attempt}.${line.number}`;
  const page = tail === undefined ? cutPage(lines, limit, cursorOf) : { items: lines.reverse(), next: null };
  const last = page.items.at(-1);
  return { ...page, follow: last ? cursorOf(last) : after };
}
