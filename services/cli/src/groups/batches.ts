import { type Command, Option } from "commander";
import {
  assignments,
  batchOptions,
  json,
  limit,
  reportOut,
  shot,
  show,
  slots,
  supersede,
  tag,
  versionNumber,
} from "../flags.ts";
import { commandsOf } from "./commands-of.ts";

const batches = () => import("../commands/batches.ts");

export function addBatchCommands(program: Command): void {
  commandsOf(program)(
    "wedge",
    "run a stored shot with every combination of some parameter values",
    show("the shot's show").makeOptionMandatory(),
    shot("the shot's name").makeOptionMandatory(),
    new Option("--param <name=values>", "such as count=100,200; repeat it for more")
      .argParser(assignments)
      .makeOptionMandatory(),
    new Option("--rig-version <n>", "default: the one that the shot pins or follows").argParser(versionNumber),
    ...batchOptions(),
  ).action(async (options) => (await import("../commands/wedge.ts")).wedge(options));

  const command = commandsOf(program.command("batch").description("submit many shots, and follow and control batches"));
  command(
    "submit <source>",
    "submit a folder of specs, or a CSV shot list",
    new Option("--base <spec>", "a spec that each shot is laid over"),
    supersede(),
    ...batchOptions(),
  ).action(async (source, options) => (await import("../commands/batch-submit.ts")).submitBatch(source, options));
  command(
    "list",
    "list the latest batches",
    show("only this show's"),
    new Option("--user <name>", "only this user's"),
    limit("batches"),
    json(),
  ).action(async (options) => (await batches()).list(options));
  command("status <batch>", "show a batch and its shots", json()).action(async (id, options) =>
    (await batches()).status(id, options),
  );
  command("wait <batch>", "show a batch's progress until it ends", reportOut(), slots(), tag(), json()).action(
    async (id, options) => (await batches()).wait(id, options),
  );
  command("cancel <batch>", "cancel its unfinished runs", json()).action(async (id, options) =>
    (await batches()).control("cancel", id, options),
  );
  command("retry <batch>", "carry on its failed and cancelled runs", json()).action(async (id, options) =>
    (await batches()).control("retry", id, options),
  );
  command("report <batch>", "compare each shot before and after, the most changed first", reportOut(), json()).action(
    async (id, options) => (await batches()).report(id, options),
  );
}
