import { compareText, groupBy } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { type CatalogManifest, type ClipFault, faultsOver, INVENTORY_FILE, type Inventory } from "@crowdfarm/spec";
import { filesIn, readData } from "../data.ts";
import { inventoryCsv } from "./inventory-csv.ts";
import { sheetFile } from "./layout.ts";
import { type InventoryParams, surveyRole } from "./plan.ts";
import type { Survey } from "./survey.ts";

/** Gathers the surveys into tables, and lists the catalog's files. */
export async function inventory(context: JobContext<InventoryParams>): Promise<Outputs> {
  const { show, catalog, characters, clips, allow } = context.params;
  const surveys: Survey[] = [];
  for (const index of characters.keys()) surveys.push(await readData(context, surveyRole(index), "survey"));
  const table = tabulate(context.params, surveys);
  const writeText = (text: string) => context.write(new TextEncoder().encode(text));
  const files = [
    ["inventory.csv", await writeText(inventoryCsv(table))] as const,
    [INVENTORY_FILE, await writeText(`${JSON.stringify(table)}\n`)] as const,
    ...Object.values(context.inputs)
      .flatMap(filesIn)
      .sort(([a], [b]) => compareText(a, b)),
  ];

  const findings = surveys.flatMap((survey) => survey.findings);
  const over = (fault: ClipFault) =>
    findings.filter((finding) => !("gap" in finding) && faultsOver(allow, finding).includes(fault)).length;
  const manifest: CatalogManifest = {
    manifestVersion: 1,
    show,
    catalog,
    stats: {
      characters: characters.length,
      clips: clips.length,
      gaps: findings.filter((finding) => "gap" in finding).length,
      footSlide: over("footSlide"),
      penetration: over("penetration"),
      characterBytes: surveys.reduce((sum, { bytes }) => sum + bytes, 0),
    },
    warnings: warningsOf(characters, surveys),
    files: files.map(([path, { sha256, bytes }]) => ({ path, sha256, bytes })),
  };
  return { ...Object.fromEntries(files), "manifest.json": await writeText(`${JSON.stringify(manifest, null, 2)}\n`) };
}

function tabulate({ characters, clips, layout, allow }: InventoryParams, surveys: Survey[]): Inventory {
  const reasons = new Map<string, number>();
  const indexOf = (reason: string) => reasons.get(reason) ?? reasons.set(reason, reasons.size).size - 1;
  const rows = surveys.map(({ bytes, findings }, index) => {
    const measured = (fault: ClipFault) => findings.map((finding) => ("gap" in finding ? null : finding[fault]));
    return {
      name: characters[index],
      bytes,
      gap: findings.map((finding) => ("gap" in finding ? indexOf(finding.gap) : null)),
      footSlide: measured("footSlide"),
      penetration: measured("penetration"),
    };
  });
  const pages = { length: Math.ceil(characters.length / layout.charactersPerPage) };
  return {
    inventoryVersion: 1,
    allow,
    sheet: layout,
    clips: clips.map((name, clip) => ({ name, sheets: Array.from(pages, (_, page) => sheetFile(clip, name, page)) })),
    reasons: [...reasons.keys()],
    characters: rows,
  };
}

/** Each once, however many of a cast it is true of. */
function warningsOf(characters: string[], surveys: Survey[]): string[] {
  const all = surveys.flatMap(({ warnings }, index) => warnings.map((text) => ({ text, name: characters[index] })));
  return [...groupBy(all, ({ text }) => text)].map(
    ([text, [{ name }, ...more]]) => `${name}${more.length > 0 ? ` and ${more.length} more` : ""}: ${text}`,
  );
}
