/** A run's priority: the higher goes first. */
export const PRIORITY = { lowest: 0, normal: 50, highest: 100 };

/** A job's place in the queue. It starts at 1, because BullMQ reads 0 as having no priority. */
export function rankOf(priority: number): number {
  return 1 + PRIORITY.highest - priority;
}
