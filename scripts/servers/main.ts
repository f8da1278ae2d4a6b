// `npm run farm [-- DIRECTORY]`: runs a whole farm on this machine until Ctrl-C.
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { messageOf, shellQuote } from "@crowdfarm/common";
import { endOfLog } from "./daemon.ts";
import { startFarm } from "./farm.ts";

const directory = path.resolve(process.argv[2] ?? ".farm");
const interrupted = new Promise<undefined>((resolve) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve(undefined));
});

try {
  console.error(`Starting PostgreSQL, Redis, S3, an API and two workers. Data and logs are in ${directory}.`);
  const farm = await startFarm({ directory });
  console.error("The farm is up; Ctrl-C stops it. In another terminal:\n");
  console.log(`export CROWDFARM_URL=${farm.url}\nexport CROWDFARM_TOKEN=${farm.token}`);
  const settings = path.join(directory, "farm.env");
  const exports = Object.entries(farm.env).map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
  await writeFile(settings, exports.join(""), { mode: 0o600 });
  console.error(`\nTo add a worker, source ${settings} and run "crowdfarm worker".`);

  const dead = await Promise.race([interrupted, farm.firstExit]);
  if (dead) {
    console.error(`\n${dead.name} has stopped. The end of ${dead.logFile}:\n${endOfLog(dead.logFile)}`);
    process.exitCode = 1;
  }
  console.error("\nStopping the farm.");
  await farm.stop();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
