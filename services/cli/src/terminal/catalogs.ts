import path from "node:path";
import { byteSize, counted } from "@crowdfarm/common";
import type { CatalogManifest } from "@crowdfarm/spec";
import { table } from "./words.ts";

export function coverageLines({ stats, warnings }: CatalogManifest): string[] {
  const { characters, clips, gaps, footSlide, penetration, characterBytes } = stats;
  return [
    "",
    ...table([
      ["  characters", "clips", "covered", "gaps", "foot slide", "penetration", "stored"],
      [`  ${characters}`, clips, characters * clips - gaps, gaps, footSlide, penetration, byteSize(characterBytes)],
    ]),
    "",
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
}

export function inventoryLines({ files }: CatalogManifest, folder: string): string[] {
  const sheets = files.filter((file) => file.path.startsWith("sheets/"));
  const bytes = sheets.reduce((sum, file) => sum + file.bytes, 0);
  return table([
    ["Inventory", path.join(folder, "inventory.csv")],
    ["Sheets", `${path.join(folder, "sheets")} (${counted(sheets.length, "page")}, ${byteSize(bytes)})`],
  ]);
}
