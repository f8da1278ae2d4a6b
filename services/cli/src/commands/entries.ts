// The commands that rigs and library assets have in common, and `rig diff`.
import { InputError } from "@crowdfarm/common";
import { toYaml } from "@crowdfarm/spec";
import type { LibraryVersion, RigVersion } from "@crowdfarm/spec/api";
import { callService } from "../connection.ts";
import type { Reference } from "../flags.ts";
import { changeLine } from "../terminal/plans.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { forShell, localTime, table } from "../terminal/words.ts";

export type Kind = "rigs" | "library";

interface Flags {
  show?: string;
  json?: boolean;
}

export async function list(kind: Kind, { show, json }: Flags): Promise<void> {
  const items = await callService((client) => client[kind].list(show));
  if (json) return printJson({ items, next: null });
  if (items.length === 0) return note(kind === "rigs" ? "There are no rigs." : "The library is empty.");
  const rows = items.map((entry) => [
    entry.name,
    entry.show ?? "(all)",
    String(entry.blessed ?? "none"),
    String(entry.latest),
    localTime(entry.updatedAt),
    entry.description ?? "",
  ]);
  print(...table([["name", "show", "blessed", "latest", "changed", "description"], ...rows]));
}

export async function show(kind: Kind, { name, version }: Reference, flags: Flags): Promise<void> {
  const { shown, versions } = await callService(async (client) => {
    const versions: (RigVersion | LibraryVersion)[] = await client[kind].versions(name, flags.show);
    const usual = versions.find(({ blessed }) => blessed) ?? versions[0];
    return { versions, shown: version === undefined ? usual : await client[kind].version(name, version, flags.show) };
  });
  if (flags.json) return printJson(shown);
  const { user: _user, createdAt: _time, blessed: _blessed, ...document } = shown;
  const rows = versions.map((each) => [
    `${each.name}@${each.version}`,
    each.blessed ? "blessed" : "",
    localTime(each.createdAt),
    each.user,
    each.description ?? "",
  ]);
  // As comments, so that what is printed is a rig file.
  print(...table(rows).map((line) => `# ${line}`), toYaml(withoutNulls(document)).trimEnd());
}

function withoutNulls(document: object): object {
  return Object.fromEntries(Object.entries(document).filter(([, value]) => value !== null));
}

export async function bless(kind: Kind, { name, version }: Reference, { show, json }: Flags): Promise<void> {
  if (version === undefined) throw new InputError(`Name the version to bless, as in ${name}@3.`);
  const entry = await callService((client) => client[kind].bless(name, version, show));
  if (json) printJson(entry);
  else print(`${name}@${version} is blessed.`);
  const scope = entry.show === null ? "" : ` --show ${forShell(entry.show)}`;
  note(`To run its shots: crowdfarm ${kind === "rigs" ? "rig" : "lib"} redistribute ${forShell(name)}${scope}`);
}

export async function diff(name: string, from: number, to: number, { show, json }: Flags): Promise<void> {
  const found = await callService((client) => client.rigs.diff(name, from, to, show));
  if (json) printJson(found);
  else if (found.changes.length === 0) note("The two versions are alike.");
  else print(...found.changes.map(changeLine));
}
