// The names that columns go by. It loads nothing heavy, since the API checks specs with it.
import { quote } from "@crowdfarm/common";

const about = (axis: string, stems: string[]) => stems.map((stem) => stem + axis);
const position = (axis: string, index: number) => [
  ...about(axis, ["", "p", "t", "pos", "position", "translate", "location"]),
  `p${index}`,
];
const rotation = (axis: string) => about(axis, ["r", "rot", "rotate", "rotation"]);

/** Which one, and where. Names here are as `foldedName` gives them. */
export const PLACE_COLUMNS = {
  id: ["id", "particleid", "agentid", "seatid"],
  x: position("x", 0),
  y: position("y", 1),
  z: position("z", 2),
};

export const COLUMN_NAMES = {
  ...PLACE_COLUMNS,
  frame: ["frame", "framenumber"],
  rx: rotation("x"),
  ry: rotation("y"),
  rz: rotation("z"),
};

/** Without its letter case, its punctuation and a unit that is crowdfarm's own: `P.x (m)` is `px`. */
function foldedName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[([](m|metres|meters|deg|degrees|°)[)\]]$/, "")
    .replace(/[\s._#()[\]-]/g, "");
}

/** Where the column with some of these names stands. One that is spelled as the first counts alone. */
export function placesOf(names: readonly string[], header: readonly string[]): number[] {
  const places = [...header.keys()].filter((at) => names.includes(foldedName(header[at])));
  const plain = places.filter((at) => header[at] === names[0]);
  return plain.length > 0 ? plain : places;
}

/** A kind of table, from the names that each of its columns goes by. Any other is an attribute of the user's. */
export function tableKind<Key extends string>(names: Record<Key, string[]>, required: NoInfer<Key>[]) {
  const keys = Object.keys(names) as Key[];

  /** Where each known column stands, or -1. */
  function findColumns(header: readonly string[]): Record<Key, number> {
    return Object.fromEntries(keys.map((key) => [key, placesOf(names[key], header)[0] ?? -1])) as Record<Key, number>;
  }

  function headerFault({ file, columns }: { file: string; columns: readonly string[] }): string | undefined {
    for (const key of keys) {
      const [one, other] = placesOf(names[key], columns).map((at) => quote(columns[at]));
      if (other) return `${quote(file)} has the columns ${one} and ${other}, which both mean ${key}. Rename one.`;
    }
    const missing = required.filter((key) => placesOf(names[key], columns).length === 0);
    if (missing.length === 0) return undefined;
    return `${quote(file)} has no column ${missing.join(", ")}. Its header must name ${required.join(", ")}, and reads ${columns.map(quote).join(", ")}.`;
  }
  return { findColumns, headerFault };
}
