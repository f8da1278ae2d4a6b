// The commands and their flags. Each loads its code only when it runs, so that a light command starts at once.
import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "./installation.ts";

const ENVIRONMENT = `
Environment:
  CROWDFARM_URL, CROWDFARM_TOKEN   The service to use. Without a URL, commands work on this machine.
  CROWDFARM_HOME                   Where this machine's runs and results are kept (~/.crowdfarm).

Exit status: 0 done, 1 the run or the service failed, 2 bad input.`;

function wholeNumber(least: number, most: number) {
  return (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

function name(text: string): string {
  if (/^[^\p{Cc}]{1,200}$/u.test(text) && text.trim() === text) return text;
  throw new InvalidArgumentError("It must be 1 to 200 characters, with no space at either end.");
}

const json = () => new Option("--json", "print one JSON document");
const out = () => new Option("--out <dir>", "the folder to write the files to");
const port = () => new Option("--port <n>", "0 takes any free port").argParser(wholeNumber(0, 65535)).default(7420);
const host = () => new Option("--host <address>", "the address to listen on").default("127.0.0.1");
const slots = () =>
  new Option("--slots <n>", "jobs to run at once on this machine (default: its cores)").argParser(wholeNumber(1, 1024));
const tag = () =>
  new Option("--tag <tag>", "also take the jobs that ask for this tag; repeat it for more").argParser(
    (text, earlier: string[] = []) => [...earlier, name(text)],
  );
const workerOptions = () => [
  new Option("--name <name>", "what the farm knows it by, across restarts (default: the host's name)").argParser(name),
  slots(),
  new Option("--memory <mb>", "what its jobs may ask for between them (default: all there is)").argParser(
    wholeNumber(1, 2 ** 24),
  ),
  tag(),
  // Below the 10 s that `docker stop` allows.
  new Option("--grace <seconds>", "how long running jobs may go on after SIGTERM")
    .argParser(wholeNumber(0, 14 * 24 * 3600))
    .default(8),
];

export function buildProgram(): Command {
  const program = new Command("crowdfarm")
    .description("A render farm for film crowds: a shot spec goes in, a render-ready OpenUSD crowd comes out.")
    .version(version)
    .addHelpText("after", ENVIRONMENT)
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  function command(usage: string, description: string, ...options: Option[]): Command {
    const added = program.command(usage).description(description);
    for (const option of options) added.addOption(option);
    return added;
  }

  program.commandsGroup("Making a shot:");
  command("init <dir>", "write a working shot.yaml to start from", json()).action(async (folder, options) =>
    (await import("./commands/init.ts")).init(folder, options),
  );
  command("inspect <file>", "list the joints, clips, size and units of a file or of builtin:human", json()).action(
    async (file, options) => (await import("./commands/inspect.ts")).inspect(file, options),
  );
  command("plan <spec>", "check a spec, and list the jobs that it would run", json()).action(async (spec, options) =>
    (await import("./commands/plan.ts")).plan(spec, options),
  );
  command(
    "run <spec>",
    "submit, show progress and write the files",
    out().makeOptionMandatory(),
    slots(),
    json(),
  ).action(async (spec, options) => (await import("./commands/run.ts")).run(spec, options));

  program.commandsGroup("Step by step:");
  command("submit <spec>", "submit a spec and print its run's id", json()).action(async (spec, options) =>
    (await import("./commands/submit.ts")).submit(spec, options),
  );
  command(
    "status [run]",
    "show a run and its jobs, or list the latest runs",
    new Option("--show <name>", "list only this show's runs"),
    new Option("--shot <name>", "list only this shot's runs"),
    new Option("--state <state>", "list only runs in this state"),
    new Option("--limit <n>", "how many runs to list").argParser(wholeNumber(1, 1000)).default(20),
    json(),
  ).action(async (run, options) => (await import("./commands/status.ts")).status(run, options));
  command("wait <run>", "show a run's progress until it ends", out(), slots(), json()).action(async (run, options) =>
    (await import("./commands/run.ts")).wait(run, options),
  );
  command("logs <run> [job]", "print the logs of a run, or of one job or stage", json()).action(
    async (run, job, options) => (await import("./commands/logs.ts")).logs(run, job, options),
  );
  command("fetch <run>", "write a succeeded run's files", out().makeOptionMandatory(), json()).action(
    async (run, options) => (await import("./commands/run.ts")).fetchFiles(run, options),
  );

  program.commandsGroup("Services:");
  command("serve", "run the API and workers in one process", port(), host(), ...workerOptions()).action(
    async (options) => (await import("./commands/services.ts")).serve(options),
  );
  command("api", "run the farm's API", port(), host()).action(async (options) =>
    (await import("./commands/services.ts")).api(options),
  );
  command("worker", "run one of the farm's workers", ...workerOptions()).action(async (options) =>
    (await import("./commands/services.ts")).worker(options),
  );
  return program;
}
