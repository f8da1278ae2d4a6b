import { Argument, type Command, Option } from "commander";
import type { Kind } from "../commands/entries.ts";
import {
  assignments,
  batchOptions,
  dryRun,
  force,
  json,
  name,
  names,
  priority,
  reference,
  shot,
  show,
  slots,
  supersede,
  tag,
  versionNumber,
} from "../flags.ts";
import { commandsOf } from "./commands-of.ts";

const publishing = () => import("../commands/publish.ts");
const entries = () => import("../commands/entries.ts");

const versioned = (meaning: string) => new Argument("<name>", meaning).argParser(reference);
const bless = () => new Option("--bless", "make it the version that shots follow");
const scope = () => show("look among this show's own first");

export function addRigCommands(rig: Command): void {
  const command = commandsOf(rig);
  command(
    "publish <file>",
    "publish a rig file as a new version, with the files that it names",
    bless(),
    show("the only show that may use it (default: the file's, or the whole studio)"),
    json(),
  ).action(async (file, options) => (await publishing()).publishRig(file, options));
  addEntryCommands(rig, "rigs");
  command(
    "diff <name>",
    "list what differs between two versions",
    new Argument("<from>", "a version's number").argParser(versionNumber),
    new Argument("<to>", "another's").argParser(versionNumber),
    scope(),
    json(),
  ).action(async (entry, from, to, options) => (await entries()).diff(entry, from, to, options));
  command(
    "deploy",
    "put a rig on a shot, and submit it",
    versioned("NAME keeps the shot's pin or follows the blessed version, and NAME@3 pins the shot"),
    new Argument("[spec]", "the shot's file (default: the stored shot that --show and --shot name)"),
    show("the shot's show"),
    shot("the shot's name"),
    new Option("--param <name=value>", "set a parameter, or with no value unset it; repeat it for more").argParser(
      assignments,
    ),
    new Option("--unpin", "make a pinned shot follow the blessed version"),
    dryRun(),
    new Option("--out <dir>", "wait for the run, and write its files to this folder"),
    priority(),
    force(),
    supersede(),
    slots(),
    tag(),
    json(),
  ).action(async (entry, spec, options) => (await import("../commands/deploy.ts")).deploy(entry, spec, options));
  command(
    "checkout",
    "build a work area: a shot, its rig, their assets, the latest scene and schemas for an editor",
    versioned("NAME for the version that the shot pins or follows, or NAME@3"),
    new Argument("<dir>", "a new or empty folder"),
    show("the shot's show").makeOptionMandatory(),
    shot("the shot, which need not exist yet").makeOptionMandatory(),
    json(),
  ).action(async (entry, folder, options) =>
    (await import("../commands/checkout.ts")).checkout(entry, folder, options),
  );
}

export function addLibraryCommands(library: Command): void {
  commandsOf(library)(
    "publish",
    "upload a file as a new version of lib:NAME",
    versioned("NAME for the next version, or NAME@3"),
    new Argument("<file>"),
    bless(),
    show("the only show that may use it (default: the whole studio)"),
    new Option("--description <text>", "what is new in this version"),
    json(),
  ).action(async (entry, file, options) => (await publishing()).publishAsset(entry, file, options));
  addEntryCommands(library, "library");
}

function addEntryCommands(group: Command, kind: Kind): void {
  const command = commandsOf(group);
  command(
    "list",
    "list them, with their blessed and latest versions",
    show("only what this show may use"),
    json(),
  ).action(async (options) => (await entries()).list(kind, options));
  command(
    "show",
    "show a version, and list the others",
    versioned("NAME for the blessed version, or NAME@3"),
    scope(),
    json(),
  ).action(async (entry, options) => (await entries()).show(kind, entry, options));
  command(
    "bless",
    "make a version the one that shots follow; an older one rolls back",
    versioned("such as NAME@3"),
    scope(),
    json(),
  ).action(async (entry, options) => (await entries()).bless(kind, entry, options));
  command(
    "redistribute",
    "run every shot that uses it on one version",
    versioned("NAME for the blessed version, or NAME@3, blessed or not"),
    show("only this show's shots"),
    new Option("--sequence <name>", "only this sequence's").argParser(name),
    new Option("--pattern <pattern>", "only shots with such names, as in 'sq010_*'").argParser(name),
    new Option("--shot <name>", "only this shot; repeat it for more").argParser(names),
    kind === "rigs"
      ? new Option("--asset <name>", "only shots that use this library asset too")
      : new Option("--rig <name>", "only shots that use this rig too"),
    new Option("--include-pinned", "move the pins of pinned shots, which are otherwise left alone"),
    new Option("--no-supersede", "let each shot's older unfinished runs finish"),
    ...batchOptions(),
  ).action(async (entry, options) => (await import("../commands/redistribute.ts")).redistribute(kind, entry, options));
}
