import { type Material, makeMaterial } from "@crowdfarm/character";
import { clamp, type Vec3 } from "@crowdfarm/geometry";
import { lineFault } from "../faults.ts";
import { nameIn, numbersIn, type Statement, statementsOf } from "../statements.ts";

export interface MtlMap {
  reference: string;
  clamp: boolean;
  offset: number[];
  scale: number[];
}

export interface MtlMaterial {
  /** Without its maps, and see-through until its alpha has been looked at. */
  material: Material;
  maps: Partial<Record<"color" | "emissive" | "normal", MtlMap>>;
  /** The keywords of the maps that are not read. */
  unread: string[];
}

const MAP_SLOTS = new Map<string, keyof MtlMaterial["maps"]>([
  ["map_kd", "color"],
  ["map_ke", "emissive"],
  ["norm", "normal"],
]);

/** The files that an OBJ's `mtllib` lines name. A line may name several, and a name may hold spaces. */
export function materialLibraries(obj: string): string[] {
  const lines = [...obj.matchAll(/^[ \t]*mtllib[ \t](.*)$/gim)].map(([, names]) => names.trim());
  const names = lines.flatMap((line) => line.split(/(?<=\.mtl"?)\s+/i));
  return [...new Set(names.filter((name) => name !== "" && !name.startsWith("#")).map(unquoted))];
}

export function parseMtl(file: string, text: string): MtlMaterial[] {
  const blocks: Statement[][] = [];
  for (const statement of statementsOf(text)) {
    if (statement.words[0].toLowerCase() === "newmtl") blocks.push([]);
    blocks.at(-1)?.push(statement);
  }
  return blocks.map((block) => parseMaterial(file, block));
}

function parseMaterial(file: string, [heading, ...statements]: Statement[]): MtlMaterial {
  const byKeyword = new Map(statements.map((statement) => [statement.words[0].toLowerCase(), statement]));
  const numbers = (keyword: string) => {
    const statement = byKeyword.get(keyword);
    const words = statement?.words.slice(1).filter((word) => word !== "-halo");
    return statement && words && numbersIn(file, statement.line, words, 1);
  };

  const maps: MtlMaterial["maps"] = {};
  for (const [keyword, slot] of MAP_SLOTS) {
    const statement = byKeyword.get(keyword);
    if (statement && statement.words.length > 1) maps[slot] = parseMap(file, statement);
  }
  const colorOf = (keyword: string, map: MtlMap | undefined, fallback: number): Vec3 => {
    const [red = map ? 1 : fallback, green = red, blue = red] = numbers(keyword) ?? [];
    // Maya writes black for a colour that comes from a map.
    return map && red + green + blue === 0 ? [1, 1, 1] : [red, green, blue];
  };

  const shininess = numbers("ns")?.[0] ?? 40;
  const material = makeMaterial(nameIn(heading), {
    color: colorOf("kd", maps.color, 0.8),
    emissive: colorOf("ke", maps.emissive, 0),
    opacity: clamp(numbers("d")?.[0] ?? 1 - (numbers("tr")?.[0] ?? 0), 0, 1),
    alphaMode: "blend",
    // The inverse of what Blender writes: Ns = 1000 (1 - roughness)².
    roughness: numbers("pr")?.[0] ?? 1 - Math.sqrt(clamp(shininess / 1000, 0, 1)),
    metallic: numbers("pm")?.[0] ?? 0,
    // OBJ has no word for sidedness, and the programs that write it draw both sides.
    doubleSided: true,
  });
  const unread = [...byKeyword]
    .filter(([keyword]) => /^(map_|bump$|disp$|decal$|refl$)/.test(keyword) && !MAP_SLOTS.has(keyword))
    .map(([, { words }]) => words[0]);
  return { material, maps, unread };
}

/** An option and its values, which are one word or up to three numbers. */
const MAP_OPTION =
  /^-(?:(o|s|t|mm)((?:\s+[-+.\d][-+.,\de]*(?=\s)){1,3})|(blendu|blendv|bm|boost|cc|clamp|imfchan|texres|type|colorspace)\s+(\S+))\s+/i;

function parseMap(file: string, statement: Statement): MtlMap {
  const options = new Map<string, string[]>();
  let rest = nameIn(statement);
  for (let match = MAP_OPTION.exec(rest); match; match = MAP_OPTION.exec(rest)) {
    options.set((match[1] ?? match[3]).toLowerCase(), (match[2] ?? match[4]).toLowerCase().trim().split(/\s+/));
    rest = rest.slice(match[0].length);
  }
  if (/^-\w+\s/.test(rest)) throw lineFault(file, statement.line, "the map has an unknown option, or no file name.");
  const pair = (option: string, fallback: number) => {
    const [u = fallback, v = fallback] = numbersIn(file, statement.line, options.get(option) ?? [], 0);
    return [u, v];
  };
  const reference = unquoted(rest.replace(/(?<=\.\w{3,4})\s+#.*$/, ""));
  return { reference, clamp: options.get("clamp")?.[0] === "on", offset: pair("o", 0), scale: pair("s", 1) };
}

function unquoted(name: string): string {
  return name.replace(/^"(.*)"$/, "$1");
}
