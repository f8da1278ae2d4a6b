#!/usr/bin/env node
import { CommanderError } from "commander";
import { reportFailure } from "./failure.ts";
import { version } from "./installation.ts";
import { buildProgram } from "./program.ts";

// `crowdfarm logs … | head` closes the pipe early, which is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

try {
  await buildProgram(version).parseAsync();
} catch (error) {
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  if (!isHelp) reportFailure(error, process.argv.includes("--json"));
}
