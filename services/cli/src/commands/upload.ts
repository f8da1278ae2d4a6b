import { InputError } from "@crowdfarm/common";
import type { Asset } from "@crowdfarm/spec/api";
import { type Connection, withConnection } from "../connection.ts";
import { readAsset } from "../local-files.ts";
import { readSpecFile, uploadAssets } from "../spec-file.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { table } from "../terminal/words.ts";
import { sendAsset } from "../uploader.ts";

/** Sends the files even if the service knows of them, which mends an upload that storage has lost. */
export async function upload(file: string, { show, json }: { show?: string; json?: boolean }): Promise<void> {
  const specFile = /\.(ya?ml|json)$/i.test(file) ? await readSpecFile(file) : undefined;
  if (specFile && show !== undefined)
    throw new InputError("A spec's files go to the spec's show, so leave out --show.");
  const items: (Asset & { file: string })[] = [];
  async function send(connection: Connection, path: string, owner?: string): Promise<Asset> {
    const asset = await sendAsset(connection, path, await readAsset(path), owner);
    items.push({ ...asset, file: path });
    return asset;
  }
  await withConnection<unknown>((connection) =>
    specFile ? uploadAssets(connection, specFile, send) : send(connection, file, show),
  );
  if (json) printJson({ items, next: null });
  else if (items.length === 0) note(`${file} names no file.`);
  else print(...table(items.map((item) => [item.id, item.file])));
}
