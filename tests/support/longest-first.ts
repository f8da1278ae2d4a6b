import { BaseSequencer } from "vitest/node";

/** Those that wait longest for leases and servers, and those that work longest. */
const LONG = [
  "overnight/recovery",
  "overnight/install",
  "overnight/manual",
  "overnight/storm",
  "overnight/housekeeping",
  "overnight/dashboard",
  "overnight/dashboard-review",
  "overnight/scheduling",
  "overnight/commands",
  "overnight/farm-profile",
  "overnight/isolation",
  "overnight/promises",
  "overnight/city",
  "overnight/shared-home",
  "storage/src/blob-store",
  "service/served",
  "farm/worker",
];

/** Starts the long files first, so that no core is idle while the last one ends. A fresh clone has no times to go by. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isNamed = ({ moduleId }, name) => moduleId.endsWith(`/${name}.test.ts`);
    const long = LONG.flatMap((name) => files.filter((file) => isNamed(file, name)));
    return [...long, ...(await super.sort(files.filter((file) => !long.includes(file))))];
  }
}
