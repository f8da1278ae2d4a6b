// The flags that commands share, and how their values are read.
import { InvalidArgumentError, Option } from "commander";

export function wholeNumber(least: number, most: number) {
  return (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function name(text: string): string {
  if (/^[^\p{Cc}]{1,200}$/u.test(text) && text.trim() === text) return text;
  throw new InvalidArgumentError("It must be 1 to 200 characters, with no space at either end.");
}

export function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, name(text)];
}

export const priorityNumber = wholeNumber(0, 100);

export const json = () => new Option("--json", "print one JSON document");
export const out = () => new Option("--out <dir>", "the folder to write the files to");
export const port = () =>
  new Option("--port <n>", "0 takes any free port").argParser(wholeNumber(0, 65535)).default(7420);
export const host = () => new Option("--host <address>", "the address to listen on").default("127.0.0.1");
export const slots = () =>
  new Option("--slots <n>", "jobs to run at once on this machine (default: its cores)").argParser(wholeNumber(1, 1024));
export const tag = () =>
  new Option("--tag <tag>", "also take the jobs that ask for this tag; repeat it for more").argParser(
    (text, earlier: string[] = []) => [...earlier, ...text.split(",").map(name)],
  );
export const workerOptions = () => [
  new Option("--name <name>", "what the farm knows it by, across restarts (default: the host's name)").argParser(name),
  slots(),
  new Option("--memory <mb>", "what its jobs may ask for between them (default: all there is)").argParser(
    wholeNumber(1, 2 ** 24),
  ),
  tag(),
  new Option("--nice <n>", "0 to 19: how far its jobs give way to the machine's other work (default: 0)").argParser(
    wholeNumber(0, 19),
  ),
  // Below the 10 s that `docker stop` allows.
  new Option("--grace <seconds>", "how long running jobs may go on after SIGTERM")
    .argParser(wholeNumber(0, 14 * 24 * 3600))
    .default(8),
];

export const limit = (what: string) =>
  new Option("--limit <n>", `how many ${what} to list`).argParser(wholeNumber(1, 1000)).default(20);
export const force = () =>
  new Option("--force <stages>", "run these stages again although they are cached, such as simulate,cull").argParser(
    (text, earlier: string[] = []) => [...earlier, ...text.split(",")],
  );
export const priority = () =>
  new Option("--priority <n>", "0 to 100, and the higher goes first (default: 50)").argParser(priorityNumber);
export const supersede = () => new Option("--supersede", "end each shot's older unfinished runs");
export const dryRun = () =>
  new Option("--dry-run", "list what would change and run, and submit nothing").conflicts("out");
export const show = (meaning: string) => new Option("--show <name>", meaning).argParser(name);
export const shot = (meaning: string) => new Option("--shot <name>", meaning).argParser(name);

/** The flags of every command that makes a batch. */
export const batchOptions = () => [
  dryRun(),
  new Option("--no-wait", "print the batch's id, and return at once").conflicts("out"),
  reportOut(),
  priority(),
  force(),
  slots(),
  tag(),
  json(),
];
export const reportOut = () => new Option("--out <dir>", "the folder to write the report and the contact sheet to");

export const versionNumber = wholeNumber(1, 1_000_000_000);

/** A rig or a library asset, and perhaps one version of it. */
export interface Reference {
  name: string;
  version?: number;
}

export function reference(text: string): Reference {
  const [, entry, version] = /^([^@]+)(?:@([1-9]\d{0,8}))?$/.exec(text) ?? [];
  if (entry === undefined) throw new InvalidArgumentError("Write it as NAME, or as NAME@3 for one version.");
  return version === undefined ? { name: name(entry) } : { name: name(entry), version: Number(version) };
}

/** Gathers `NAME=VALUE`s. */
export function assignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  if (Object.hasOwn(earlier, key)) throw new InvalidArgumentError(`${key} is given twice.`);
  return { ...earlier, [key]: value };
}
export const overwrite = () =>
  new Option("--overwrite", "from a work area, submit although the shot has been changed since");
