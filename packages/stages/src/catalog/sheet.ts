import { inflateSync } from "node:zlib";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { clamp } from "@crowdfarm/geometry";
import { faultsOver } from "@crowdfarm/spec";
import sharp from "sharp";
import { readData, writeFiles } from "../data.ts";
import { BACKDROP, sheetFile } from "./layout.ts";
import { type SheetParams, surveyRole, tilesOutput } from "./plan.ts";
import type { Tile } from "./survey.ts";

const FAULT_COLOR = Uint8Array.of(226, 179, 92);
const GAP_COLOR = Uint8Array.of(242, 125, 120);
const BAR_ROWS = 2;
/** A clip plays at its own speed, unless its frames would then stand longer or shorter than this. */
const FRAME_MS = [20, 500];

/** One page of characters, as an animated picture for each of some clips. */
export async function sheet(context: JobContext<SheetParams>): Promise<Outputs> {
  const { page, group, firstClip, clips } = context.params;
  const characters: Tile[][] = [];
  for (let i = 0; i < Object.keys(context.inputs).length; i++)
    characters.push(await readData(context, surveyRole(i), tilesOutput(group)));
  const files = new Map<string, Uint8Array>();
  for (const [clip, name] of clips.entries()) {
    const tiles = characters.map((own) => own[clip]);
    files.set(sheetFile(firstClip + clip, name, page), await animate(tiles, context.params));
  }
  return writeFiles(context, files);
}

function animate(tiles: Tile[], { layout, frames, allow }: SheetParams): Promise<Uint8Array> {
  const { tileWidth, tileHeight, columns } = layout;
  const width = tileWidth * Math.min(columns, tiles.length);
  const pageHeight = tileHeight * Math.ceil(tiles.length / columns);
  const pixels = Buffer.alloc(3 * width * pageHeight * frames, Uint8Array.from(BACKDROP));
  const rowBytes = 3 * tileWidth;
  tiles.forEach((tile, place) => {
    const own = tile && inflateSync(tile.deflated);
    const bar = tile ? faultsOver(allow, tile).length > 0 && FAULT_COLOR : GAP_COLOR;
    const left = tileWidth * (place % columns);
    const top = tileHeight * Math.floor(place / columns);
    for (let row = 0; row < frames * tileHeight; row++) {
      const y = row % tileHeight;
      const at = 3 * ((Math.floor(row / tileHeight) * pageHeight + top + y) * width + left);
      own?.copy(pixels, at, row * rowBytes, (row + 1) * rowBytes);
      // A pixel short at each end, so that the bars of neighbours stay apart.
      if (bar && y >= tileHeight - BAR_ROWS) pixels.fill(bar, at + 3, at + rowBytes - 3);
    }
  });
  const seconds = tiles.find((tile) => tile !== null)?.seconds ?? 0;
  const delay = clamp(Math.round((1000 * seconds) / frames), FRAME_MS[0], FRAME_MS[1]);
  return sharp(pixels, { raw: { width, height: pageHeight * frames, pageHeight, channels: 3 } })
    .webp({ quality: 80, effort: 0, loop: 0, delay: new Array(frames).fill(delay) })
    .toBuffer();
}
