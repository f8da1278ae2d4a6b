import { type Inventory, pairOf } from "@crowdfarm/spec";
import { stringify } from "csv-stringify/sync";

const COLUMNS = [
  "character",
  "clip",
  "state",
  "footSlide",
  "penetration",
  "faults",
  "reason",
  "sheet",
  "row",
  "column",
];

/** A row for every pair. Text that a spreadsheet would take for a formula gets a leading `'`. */
export function inventoryCsv(inventory: Inventory): string {
  const { columns, charactersPerPage } = inventory.sheet;
  // Without the mark, Excel misreads accents.
  const head = stringify([COLUMNS], { bom: true });
  const bodies = inventory.characters.map(({ name }, character) => {
    const page = Math.floor(character / charactersPerPage);
    const place = character % charactersPerPage;
    const tile = [Math.floor(place / columns) + 1, (place % columns) + 1];
    const rows = inventory.clips.map((clip, index) => {
      const { gap, faults, footSlide, penetration } = pairOf(inventory, character, index);
      const state = gap !== null ? "gap" : faults.length > 0 ? "fault" : "ok";
      return [name, clip.name, state, footSlide, penetration, faults.join(" "), gap, clip.sheets[page], ...tile];
    });
    return stringify(rows, { escape_formulas: true, quoted_string: true });
  });
  return head + bodies.join("");
}
