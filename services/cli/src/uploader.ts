import path from "node:path";
import { ApiError } from "@crowdfarm/client";
import { byteSize, InputError, isRecord } from "@crowdfarm/common";
import {
  type AssetField,
  assetFields,
  type Fault,
  isPath,
  type Param,
  paramAssetFields,
  rigUseSchema,
  showOf,
} from "@crowdfarm/spec";
import type { Asset } from "@crowdfarm/spec/api";
import { type AssetFiles, assetId } from "@crowdfarm/stages";
import type { Connection } from "./connection.ts";
import { faultsIn } from "./failure.ts";
import type { Reference } from "./flags.ts";
import { readAsset } from "./local-files.ts";
import { note } from "./terminal/print.ts";

export type Upload = (connection: Connection, file: string, show?: string) => Promise<Asset>;

/** Makes paths independent of the file that they were written in. */
export function anchorPaths(fields: AssetField[], folder: string): void {
  for (const { value, replace } of fields) if (isPath(value)) replace(path.resolve(folder, value));
}

/** Puts ids in place of paths. However many documents name a file or a rig, it is read once. */
export class Uploader {
  readonly #connection: Connection;
  readonly #upload: Upload;
  readonly #uploads = new Map<string, Promise<Asset>>();
  readonly #params = new Map<string, Promise<Record<string, Param>>>();

  constructor(connection: Connection, upload: Upload = uploadIfNew) {
    this.#connection = connection;
    this.#upload = upload;
  }

  paramsOf({ name, version }: Reference, show: string | undefined): Promise<Record<string, Param>> {
    return remember(this.#params, [name, version, show], () =>
      this.#connection.call(({ rigs }) => rigs.params(name, version, show)),
    );
  }

  /** What a shot's rig declares. */
  async paramsOfShot(spec: unknown): Promise<Record<string, Param>> {
    const use = rigUseSchema.safeParse(isRecord(spec) ? spec.rig : undefined).data;
    const show = showOf(spec);
    return use?.params && show !== undefined ? this.paramsOf(use, show) : {};
  }

  /** Every place where a shot names an asset, its rig's parameters included. */
  async fieldsOf(spec: unknown): Promise<AssetField[]> {
    return [...assetFields(spec), ...paramAssetFields(spec, await this.paramsOfShot(spec))];
  }

  async forShot(spec: unknown, folder: string): Promise<Fault[]> {
    const show = showOf(spec);
    const fields = await this.fieldsOf(spec);
    // With no show to own it, an upload would go to the whole studio.
    return show === undefined ? forEachPath(fields, folder, readAsset) : this.forFields(fields, folder, show);
  }

  /** With no show, the files are the studio's. A path whose file is at fault stays. */
  forFields(fields: AssetField[], folder: string, show: string | undefined): Promise<Fault[]> {
    return forEachPath(fields, folder, async (file, { replace }) => {
      const { id } = await remember(this.#uploads, [file, show], () => this.#upload(this.#connection, file, show));
      replace(id);
    });
  }
}

function remember<Value>(known: Map<string, Value>, parts: unknown[], make: () => Value): Value {
  const key = JSON.stringify(parts);
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

async function forEachPath(
  fields: AssetField[],
  folder: string,
  use: (file: string, field: AssetField) => Promise<unknown>,
): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const named of fields.filter(({ value }) => isPath(value))) {
    const { field, value } = named;
    await use(path.isAbsolute(value) ? value : path.join(folder, value), named).catch((error: unknown) => {
      const isForbidden = error instanceof ApiError && error.problem.status === 403;
      const causes = error instanceof InputError || isForbidden ? [error] : faultsIn(error);
      faults.push(...causes.map(({ message }) => ({ field, message })));
    });
  }
  return faults;
}

export async function uploadIfNew(connection: Connection, file: string, show?: string): Promise<Asset> {
  const asset = await readAsset(file);
  const found = await connection.call((client) => client.findAsset(assetId(asset), show));
  // One show's copy is of no use to the whole studio.
  return found && (show !== undefined || found.show === null) ? found : sendAsset(connection, file, asset, show);
}

export function sendAsset(connection: Connection, file: string, asset: AssetFiles, show?: string): Promise<Asset> {
  const bytes = [...asset.files.values()].reduce((sum, content) => sum + content.length, 0);
  note(`Uploading ${file} (${byteSize(bytes)})`);
  return connection.call((client) => client.uploadAsset(asset, show));
}
