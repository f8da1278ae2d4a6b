import { groupBy } from "@crowdfarm/common";
import type { Agent } from "@crowdfarm/spec/api";

export type Rgb = [red: number, green: number, blue: number];

const GREY: Rgb = [120, 128, 140];

/** Okabe and Ito's, which most colour-blind eyes can tell apart. Their blues are left to the selection. */
const PALETTE: Rgb[] = [
  [213, 94, 0],
  [240, 228, 66],
  [0, 158, 115],
  [204, 121, 167],
  [230, 159, 0],
];

const UNKNOWN = "not known yet";
const NOT_SIMULATED = "not simulated";

export const COLOURINGS = {
  lod: { label: "LOD", of: ({ lod }) => `LOD ${lod}` },
  prototype: { label: "Prototype", of: ({ prototype }) => prototype ?? UNKNOWN },
  clip: { label: "Clip", of: ({ clip }) => clip ?? "rest pose" },
  layer: { label: "Layer", of: ({ layer }) => layer },
  character: { label: "Character", of: ({ character }) => character },
  physics: { label: "Physics", of: ({ physics }) => (physics ? "physically simulated" : NOT_SIMULATED) },
} satisfies Record<string, { label: string; of(agent: Agent): string }>;

export type Colouring = keyof typeof COLOURINGS;

export function isColouring(name: string | undefined): name is Colouring {
  return name !== undefined && Object.hasOwn(COLOURINGS, name);
}

export interface Group {
  name: string;
  color: Rgb;
  agents: Agent[];
}

/** The order in which each colouring's names were first met, so that a name keeps its colour from frame to frame. */
const met = new Map<Colouring, Map<string, number>>();

export function groupsOf(agents: Agent[], by: Colouring): Group[] {
  const places = met.get(by) ?? new Map<string, number>();
  met.set(by, places);
  const groups = [...groupBy(agents, COLOURINGS[by].of)].sort(([a], [b]) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  return groups.map(([name, members]) => {
    if (name === UNKNOWN || name === NOT_SIMULATED) return { name, color: GREY, agents: members };
    if (!places.has(name)) places.set(name, places.size);
    return { name, color: nthColor(by === "lod" ? members[0].lod : (places.get(name) as number)), agents: members };
  });
}

/** Past the palette, hues a golden angle apart. */
function nthColor(n: number): Rgb {
  const channel = (phase: number) => 150 + (70 + 15 * (n % 3)) * Math.cos(n * 2.39996 + phase);
  return PALETTE[n] ?? [channel(0), channel(2.094), channel(4.189)];
}
