import path from "node:path";
import { isRecord } from "@crowdfarm/common";
import { rigAssetFields } from "@crowdfarm/spec";
import type { LibraryVersion, RigVersion } from "@crowdfarm/spec/api";
import { withConnection } from "../connection.ts";
import { SpecFileError } from "../failure.ts";
import type { Reference } from "../flags.ts";
import { checkRigFile } from "../rig-file.ts";
import { blame, readSpecFile } from "../spec-file.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { forShell } from "../terminal/words.ts";
import { Uploader, uploadIfNew } from "../uploader.ts";

interface Flags {
  bless?: boolean;
  show?: string;
  json?: boolean;
}

export async function publishRig(file: string, { bless, show, json }: Flags): Promise<void> {
  const { spec } = await readSpecFile(file);
  const rig = show !== undefined && isRecord(spec) ? { ...spec, show } : spec;
  // Before any upload, since a misspelt `show` would give the rig's files to the whole studio.
  const owner = checkRigFile(file, rig).show;
  const published = await withConnection(async (connection) => {
    const faults = await new Uploader(connection).forFields(rigAssetFields(rig), path.dirname(file), owner);
    if (faults.length > 0) throw new SpecFileError(file, faults);
    return connection.callOnce((client) => client.rigs.publish(rig, { bless })).catch(blame({ file }));
  });
  announce("rig", published, json);
}

export async function publishAsset(
  entry: Reference,
  file: string,
  flags: Flags & { description?: string },
): Promise<void> {
  const { bless, show, description, json } = flags;
  const published = await withConnection(async (connection) => {
    const { id: asset } = await uploadIfNew(connection, file, show);
    return connection.callOnce((client) => client.library.publish({ ...entry, show, description, asset }, { bless }));
  });
  announce("lib", published, json);
}

function announce(group: "rig" | "lib", published: RigVersion | LibraryVersion, json = false): void {
  const { name, version, show, blessed } = published;
  if (json) printJson(published);
  else print(`${name}@${version}`);
  const target = `${forShell(`${name}@${version}`)}${show === null ? "" : ` --show ${forShell(show)}`}`;
  note(
    `Published for ${show === null ? "every show" : `the show ${show}`}${blessed ? ", and blessed" : ""}. No shot has run.`,
    ...(blessed ? [] : [`To make shots follow it: crowdfarm ${group} bless ${target}`]),
  );
}
