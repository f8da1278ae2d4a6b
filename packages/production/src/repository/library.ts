import { SpecError } from "@crowdfarm/spec";
import type { LibraryRequest } from "@crowdfarm/spec/api";
import { usableSummaries } from "../assets.ts";
import type { Caller } from "../caller.ts";
import type { Studio } from "../studio.ts";
import { checkPublisher, publish } from "./entries.ts";

export interface LibraryContent {
  asset: string;
}

export async function publishAsset(
  studio: Studio,
  caller: Caller,
  { asset, ...request }: LibraryRequest & { bless?: boolean },
) {
  checkPublisher(caller, request.show);
  if (!/^sha256:\w+$/.test(asset) || (await usableSummaries(studio, [asset], request.show)).size === 0) {
    const message = `must be the sha256:… id of an upload for ${request.show === undefined ? "" : "this show or "}the whole studio`;
    throw new SpecError([{ field: "asset", message }]);
  }
  return publish<LibraryContent>(studio, caller, { ...request, kind: "asset", content: { asset } });
}
