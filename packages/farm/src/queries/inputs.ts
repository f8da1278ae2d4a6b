import type { Database } from "@crowdfarm/database";
import { PAGE_SIZE, type Page, type PageOptions, readCursor, toPage } from "./page.ts";

interface JobInputs {
  id: string;
  name: string;
  /** The ids of the jobs that it needs. */
  inputs: string[];
}

/** A run's jobs, each after its inputs. */
export async function listInputs(db: Database, runId: string, page: PageOptions): Promise<Page<JobInputs>> {
  const { after, limit = PAGE_SIZE } = page;
  const [position] = after === undefined ? [-1] : readCursor(after, /^(\d{1,9})$/);
  const rows = await db.$queryRaw<(JobInputs & { position: number })[]>`
    SELECT position, job_id AS id, name,
      ARRAY(SELECT DISTINCT input_id::text FROM edges WHERE edges.job_id = link.job_id ORDER BY 1) AS inputs
    FROM run_jobs AS link WHERE run_id = ${runId} AND position > ${position}
    ORDER BY position LIMIT ${limit + 1}`;
  return toPage(
    rows,
    limit,
    (row) => String(row.position),
    ({ id, name, inputs }) => ({ id, name, inputs }),
  );
}
