import { callService } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { table, timeLeft } from "../terminal/words.ts";

export async function shows({ json }: { json?: boolean }): Promise<void> {
  const items = await callService((client) => client.shows());
  if (json) return printJson({ items, next: null });
  if (items.length === 0) return note("There are no shows.");
  const rows = items.map(({ show, shots, approvedShots, shotsByState, progress, jobs, etaSeconds }) => [
    show,
    shots,
    approvedShots,
    `${progress.done}/${progress.total}`,
    jobs.running,
    timeLeft(etaSeconds),
    Object.entries(shotsByState)
      .flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : []))
      .join(", "),
  ]);
  print(...table([["show", "shots", "approved", "jobs", "running", "left", "latest runs"], ...rows]));
}
