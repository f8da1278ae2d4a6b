// prepare -> survey -> sheet -> inventory. The first two have one job for each character, which knows of no other.
import type { GraphJob } from "@crowdfarm/farm/graph";
import { type Allowance, type CatalogMember, type CheckedCatalog, type ClipChoice, findClip } from "@crowdfarm/spec";
import { GraphPlan, type Salts } from "../graph-plan.ts";
import { planCharacter } from "../prepare/plan.ts";
import { numbered } from "../roles.ts";
import { BASE_MEMORY_MB } from "../shot-plan.ts";
import { type SheetLayout, sheetLayout } from "./layout.ts";

export const SURVEY_VERSION = "1";
export const SHEET_VERSION = "3";
export const INVENTORY_VERSION = "1";

/** The last job of a catalog's graph. Its outputs are the run's files, by path. */
export const INVENTORY_JOB = "inventory";

export interface SurveyParams {
  /** By the names that the model gives them, or why it has none. */
  clips: (ClipChoice | { gap: string })[];
  tile: [width: number, height: number];
  frames: number;
  /** The tiles of this many clips go in one output, which is all that one sheet job reads. */
  groupSize: number;
}

export interface SheetParams {
  page: number;
  group: number;
  firstClip: number;
  clips: string[];
  layout: SheetLayout;
  frames: number;
  allow: Allowance;
}

export interface InventoryParams {
  show: string;
  catalog: string;
  characters: string[];
  clips: string[];
  layout: SheetLayout;
  allow: Allowance;
}

export const surveyRole = (character: number) => `survey${character}`;
export const tilesOutput = (group: number) => `tiles${group}`;

/** What one sheet job draws, which bounds both its time and the tiles that it holds. */
const SHEET_PIXELS = 200e6;
const INVENTORY_MB_PER_PAIR = 0.001;

/** A catalog's whole graph: a pure function of its spec and of its assets' summaries. */
export function planCatalog({ catalog: spec, summaries }: CheckedCatalog, salts: Salts = {}): GraphJob[] {
  const { show, catalog, clips, allow, sheets, farm } = spec;
  const tooLarge = (limit: string) => ({
    field: "characters",
    message: `the catalog is over ${limit}. Split it, or lower sheets.tileHeight or sheets.frames`,
  });
  const plan = new GraphPlan({ summaries, needs: farm.stages, salts, tooLarge });
  const layout = sheetLayout(sheets);
  const { tileWidth, tileHeight, charactersPerPage } = layout;
  const { frames } = sheets;
  const groupSize = Math.ceil(SHEET_PIXELS / (charactersPerPage * tileWidth * tileHeight * frames));

  const surveys = spec.characters.map((member) =>
    plan.add<SurveyParams>(member.name, {
      stage: "survey",
      version: SURVEY_VERSION,
      params: { clips: clipsOn(plan, member, clips), tile: [tileWidth, tileHeight], frames, groupSize },
      inputs: { character: planCharacter(plan, member.name, member.character) },
      memoryMb: BASE_MEMORY_MB,
    }),
  );
  const pages = inPieces(surveys, charactersPerPage).flatMap((members, page) =>
    inPieces(clips, groupSize).map((names, group) => {
      const firstClip = group * groupSize;
      return plan.add<SheetParams>(`page${page + 1}/${firstClip + 1}-${firstClip + names.length}`, {
        stage: "sheet",
        version: SHEET_VERSION,
        params: { page, group, firstClip, clips: names, layout, frames, allow },
        inputs: numbered(members, surveyRole),
        memoryMb: 2 * BASE_MEMORY_MB,
      });
    }),
  );
  plan.add<InventoryParams>(undefined, {
    stage: INVENTORY_JOB,
    version: INVENTORY_VERSION,
    params: { show, catalog, characters: spec.characters.map(({ name }) => name), clips, layout, allow },
    inputs: { ...numbered(surveys, surveyRole), ...numbered(pages, (job) => `sheets${job}`) },
    memoryMb: BASE_MEMORY_MB + INVENTORY_MB_PER_PAIR * surveys.length * clips.length,
  });
  return plan.jobs;
}

function clipsOn(plan: GraphPlan, { character, gaps }: CatalogMember, clips: string[]): SurveyParams["clips"] {
  const file = plan.summary(character.asset, "model");
  return clips.map((alias) => {
    const gap = gaps.get(alias);
    return gap === undefined ? (findClip(character.clips, file, alias) ?? { name: alias }) : { gap };
  });
}

function inPieces<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}
