// The commands and their flags. Each loads its code only when it runs, so that a light command starts at once.
import { Command, Option } from "commander";
import {
  force,
  host,
  json,
  limit,
  out,
  overwrite,
  port,
  priority,
  priorityNumber,
  slots,
  supersede,
  tag,
  wholeNumber,
  workerOptions,
} from "./flags.ts";
import { addBatchCommands } from "./groups/batches.ts";
import { commandsOf } from "./groups/commands-of.ts";
import { addExportCommands } from "./groups/exports.ts";
import { addLibraryCommands, addRigCommands } from "./groups/repository.ts";
import { addReviewCommands } from "./groups/review.ts";
import { addTokenCommands } from "./groups/tokens.ts";

const ENVIRONMENT = `
Environment:
  CROWDFARM_URL, CROWDFARM_TOKEN   The service to use. Without a URL, commands work on this machine.
  CROWDFARM_HOME                   Where this machine's runs and results are kept (~/.crowdfarm).

Exit status: 0 done, 1 the run or the service failed, 2 bad input.`;

const CONTROLS = [
  ["cancel", "stop a run, and those of its jobs that no other run wants"],
  ["retry", "carry on a failed or cancelled run, keeping its finished work"],
  ["pause", "hold a run, and hand back its running jobs"],
  ["resume", "carry on a paused run"],
  ["approve", "make a succeeded run its shot's approved one, which gc keeps"],
] as const;

export function buildProgram(version: string): Command {
  const program = new Command("crowdfarm")
    .description("A render farm for film crowds: a shot spec goes in, a render-ready OpenUSD crowd comes out.")
    .version(version)
    .addHelpText("after", ENVIRONMENT)
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  const command = commandsOf(program);

  program.commandsGroup("Making a shot:");
  command("init <dir>", "write a working shot.yaml to start from", json()).action(async (folder, options) =>
    (await import("./commands/init.ts")).init(folder, options),
  );
  command("inspect <file>", "list the joints, clips, size and units of a file or of builtin:human", json()).action(
    async (file, options) => (await import("./commands/inspect.ts")).inspect(file, options),
  );
  command("plan <spec>", "check a spec, and list the jobs that it would run", force(), json()).action(
    async (spec, options) => (await import("./commands/plan.ts")).plan(spec, options),
  );
  command(
    "run <spec>",
    "submit, show progress and write the files",
    out().makeOptionMandatory(),
    priority(),
    force(),
    supersede(),
    overwrite(),
    slots(),
    tag(),
    json(),
  ).action(async (spec, options) => (await import("./commands/run.ts")).run(spec, options));

  program.commandsGroup("Step by step:");
  command(
    "submit <spec>",
    "submit a spec and print its run's id",
    priority(),
    force(),
    supersede(),
    overwrite(),
    json(),
  ).action(async (spec, options) => (await import("./commands/submit.ts")).submit(spec, options));
  command(
    "status [run]",
    "show a run and its jobs, or list the latest runs",
    new Option("--show <name>", "list only this show's runs"),
    new Option("--shot <name>", "list only this shot's runs"),
    new Option("--state <state>", "list only runs in this state"),
    new Option("--user <name>", "list only this user's runs"),
    limit("runs"),
    json(),
  ).action(async (run, options) => (await import("./commands/status.ts")).status(run, options));
  command("wait <run>", "show a run's progress until it ends", out(), slots(), tag(), json()).action(
    async (run, options) => (await import("./commands/run.ts")).wait(run, options),
  );
  command(
    "logs <run> [job]",
    "print the logs of a run, or of one job or stage",
    new Option("--tail <n>", "only the last lines of each job").argParser(wholeNumber(1, 1000)),
    new Option("--follow", "go on printing until the run ends").conflicts("json"),
    json(),
  ).action(async (run, job, options) => (await import("./commands/logs.ts")).logs(run, job, options));
  command("fetch <run>", "write a succeeded run's files", out().makeOptionMandatory(), json()).action(
    async (run, options) => (await import("./commands/run.ts")).fetchFiles(run, options),
  );
  addExportCommands(
    program.command("export").description("give a run as a job for another farm, a layer as CSV, or a recipe as glTF"),
  );

  command(
    "upload <file>",
    "upload a file with its side files, or all the files of a spec",
    new Option("--show <name>", "the only show that may use it (default: the spec's, or the whole studio)"),
    json(),
  ).action(async (file, options) => (await import("./commands/upload.ts")).upload(file, options));

  program.commandsGroup("Fixing a crowd:");
  addReviewCommands(program);

  program.commandsGroup("Rigs and batches:");
  addRigCommands(program.command("rig").description("publish, deploy, redistribute and check out rigs"));
  addLibraryCommands(program.command("lib").description("publish and redistribute named assets"));
  addBatchCommands(program);

  program.commandsGroup("Controlling runs:");
  const controls = () => import("./commands/controls.ts");
  for (const [verb, description] of CONTROLS) {
    command(`${verb} <run>`, description, json()).action(async (run, options) =>
      (await controls()).control(verb, run, options),
    );
  }
  command("priority <run>", "change a run's priority", json())
    .argument("<n>", "0 to 100, and the higher goes first", priorityNumber)
    .action(async (run, value, options) => (await controls()).setPriority(run, value, options));
  command("rerun <run> <stage...>", "submit a run's spec again, forcing these stages to run", json()).action(
    async (run, stages, options) => (await controls()).rerun(run, stages, options),
  );

  program.commandsGroup("Wrangling:");
  command("shows", "sum up each show's shots", json()).action(async (options) =>
    (await import("./commands/shows.ts")).shows(options),
  );
  command(
    "catalogs",
    "list the builds of characters times clips; run, submit and plan take a catalog's spec",
    new Option("--show <name>", "only this show's"),
    json(),
  ).action(async (options) => (await import("./commands/catalogs.ts")).catalogs(options));
  const workers = () => import("./commands/workers.ts");
  command("workers", "list the workers and their jobs", json()).action(async (options) =>
    (await workers()).list(options),
  );
  command(
    "drain <worker>",
    "let a worker finish its jobs, and give it no more",
    new Option("--reason <text>", "shown in the list of workers"),
    new Option("--wait", "return only when its jobs have ended"),
    json(),
  ).action(async (worker, options) => (await workers()).drain(worker, options));
  command("undrain <worker>", "give jobs again to a worker that was drained or set aside", json()).action(
    async (worker, options) => (await workers()).undrain(worker, options),
  );
  command(
    "audit",
    "list who used which control, newest first",
    new Option("--show <name>", "only in this show"),
    new Option("--user <name>", "only by this user"),
    new Option("--run <id>", "only on this run"),
    limit("entries"),
    json(),
  ).action(async (options) => (await import("./commands/audit.ts")).audit(options));
  addTokenCommands(program.command("token").description("create, list and revoke a farm's tokens"));

  program.commandsGroup("Housekeeping:");
  command("doctor", "check the settings and each connection, and say how to fix what is wrong", json()).action(
    async (options) => (await import("./commands/doctor.ts")).doctor(options),
  );
  command(
    "gc",
    "clear away old runs' files; keeps each shot's approved and latest succeeded runs",
    new Option("--older-than <age>", "only runs that ended this long ago, such as 12h or 0s (default: 30d)"),
    new Option("--dry-run", "list what would go, and delete nothing"),
    json(),
  ).action(async (options) => (await import("./commands/gc.ts")).gc(options));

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
