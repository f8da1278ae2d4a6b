import type { Client } from "@crowdfarm/client";
import { InputError, quote, suggest } from "@crowdfarm/common";
import { type AssetSummary, builtinSummaries, readLibraryName } from "@crowdfarm/spec";
import { withConnection } from "./connection.ts";
import { readAsset } from "./local-files.ts";

/** Of a file, or of anything that a spec can name as an asset. A file is read here, and not uploaded. */
export async function summarise(asset: string): Promise<AssetSummary> {
  if (asset.startsWith("builtin:")) {
    const builtin = builtinSummaries.get(asset);
    if (!builtin) throw new InputError(`There is no ${quote(asset)}. ${suggest(asset, [...builtinSummaries.keys()])}`);
    return builtin;
  }
  if (/^(sha256|lib):/.test(asset)) {
    const uploaded = await withConnection((connection) =>
      connection.call(async (client) => client.findAsset(await idOf(client, asset))),
    );
    if (!uploaded) throw new InputError(`${quote(asset)} has not been uploaded.`);
    return uploaded.summary;
  }
  const files = await readAsset(asset);
  return (await import("@crowdfarm/stages/probe")).probeAsset(files);
}

async function idOf({ library }: Client, asset: string): Promise<string> {
  const named = readLibraryName(asset);
  if (!named) return asset;
  const version = named.version ?? (await library.get(named.name)).blessed;
  if (version === null) throw new InputError(`${quote(asset)} has no blessed version. Name one, as in ${asset}@1.`);
  return (await library.version(named.name, version)).asset;
}
