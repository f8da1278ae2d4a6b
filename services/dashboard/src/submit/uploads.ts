import type { Client } from "@crowdfarm/client";
import { InputError, quote } from "@crowdfarm/common";
import { collectAsset } from "@crowdfarm/importers/collect";
import { assetFields, type Fault, isPath, paramAssetFields, rigUseSchema } from "@crowdfarm/spec";
import { basename, dirname, join } from "pathe";
import { statusOf } from "../api/errors.ts";
import { type DroppedFiles, findPath } from "./dropped-files.ts";

/** Puts ids in place of a spec's paths. However often the spec is checked, each file is uploaded once. */
export class Uploads {
  readonly #client: Client;
  readonly #files: DroppedFiles;
  readonly #ids = new Map<string, string>();

  constructor(client: Client, files: DroppedFiles) {
    this.#client = client;
    this.#files = files;
  }

  /** Changes the spec in place. A path whose file is at fault stays. */
  async replacePaths(spec: Record<string, unknown>, show: string, folder: string): Promise<Fault[]> {
    const rig = rigUseSchema.safeParse(spec.rig).data;
    const params = rig?.params ? await this.#client.rigs.params(rig.name, rig.version, show) : {};
    const fields = [...assetFields(spec), ...paramAssetFields(spec, params)];
    const faults: Fault[] = [];
    for (const { field, value, replace } of fields.filter(({ value }) => isPath(value))) {
      try {
        replace(await this.#upload(join(folder, value), show));
      } catch (error) {
        if (!(error instanceof InputError) && ![400, 403, 413, 422].includes(statusOf(error) ?? 0)) throw error;
        faults.push({ field, message: (error as Error).message });
      }
    }
    return faults;
  }

  async #upload(wanted: string, show: string): Promise<string> {
    const main = findPath(this.#files, wanted);
    if (main === undefined)
      throw new InputError(`${quote(wanted)} is not among the files here. Add it, or its folder.`);
    const key = JSON.stringify([main, show]);
    const read = (relative: string) => this.#read(join(dirname(main), relative));
    const id =
      this.#ids.get(key) ?? (await this.#client.uploadAsset(await collectAsset(basename(main), read), show)).id;
    this.#ids.set(key, id);
    return id;
  }

  async #read(path: string): Promise<Uint8Array | undefined> {
    const file = this.#files.get(findPath(this.#files, path) ?? "");
    try {
      return file && new Uint8Array(await file.arrayBuffer());
    } catch {
      throw new InputError(`${quote(path)} has changed or gone since it was added. Add it again.`);
    }
  }
}
