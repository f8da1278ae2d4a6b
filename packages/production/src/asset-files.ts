import type { Readable } from "node:stream";
import { quote } from "@crowdfarm/common";
import { filesOfAsset } from "@crowdfarm/stages";
import { CorruptBlobError, MissingBlobError } from "@crowdfarm/storage";
import { getAsset } from "./assets.ts";
import type { Caller } from "./caller.ts";
import { GoneError, NotFoundError } from "./errors.ts";
import type { Studio } from "./studio.ts";

export async function listAssetFiles(studio: Studio, caller: Caller, id: string) {
  await getAsset(studio, caller, id);
  return filesOfAsset(id, (hash) => studio.store.read(hash)).catch(explainLoss(id));
}

export async function openAssetFile(studio: Studio, caller: Caller, id: string, sha256: string): Promise<Readable> {
  const { files } = await listAssetFiles(studio, caller, id);
  if (!files.some((file) => file.sha256 === sha256))
    throw new NotFoundError(
      `The asset has no file with the hash ${quote(sha256)}. GET /v1/assets/${id}/files lists them.`,
    );
  return studio.store.stream(sha256).catch(explainLoss(id));
}

function explainLoss(id: string) {
  return (error: unknown): never => {
    if (!(error instanceof MissingBlobError || error instanceof CorruptBlobError)) throw error;
    throw new GoneError(`Storage has lost a file of the asset ${id}. Upload it again.`);
  };
}
