import { matchesPattern, quote, suggest } from "@crowdfarm/common";
import type { ModelSummary } from "@crowdfarm/importers/summary";
import { ROLES } from "@crowdfarm/motion/humanoid";
import type { SpawnSpec } from "@crowdfarm/place/plan";
import { type Contacts, clipsOfMotion } from "@crowdfarm/solvers/plan";
import type { CharacterSpec } from "./character.ts";
import { checkKnown } from "./check-names.ts";
import { type Checker, validFields } from "./checker.ts";
import { findClip } from "./clips.ts";
import { fieldName } from "./faults.ts";
import { simulatedFields } from "./layer.ts";

/** `file` and `aliases` are absent where they have a fault of their own. */
export type Cast = Map<string, { file?: ModelSummary; aliases?: CharacterSpec["clips"]; sockets?: string[] }>;

export interface NamedClip {
  name: string;
  where: string;
}

const CAST_FIELDS = {
  characters: simulatedFields.characters,
  clips: simulatedFields.clips,
  motion: simulatedFields.motion,
};

/** Of a layer or a spawn. Each of its characters must have each of its clips, and of its solver's. So too with `more`, which its modifiers name, but a prop may lack one that another has. */
export function checkCast(
  checker: Checker,
  path: PropertyKey[],
  spec: Record<string, unknown>,
  cast: Cast,
  more: NamedClip[] = [],
  solvers: NamedClip[] = [],
): void {
  const { characters = [], clips: own = [], motion } = validFields(CAST_FIELDS, spec);
  const field = (list: string, i: number, name: string) =>
    fieldName(...path, list, Array.isArray(spec[list]) ? i : name);
  const clips = [
    ...own.map(({ name }, j) => ({ name, where: field("clips", j, name) })),
    ...solvers,
    ...(motion ? clipsOfMotion(motion) : []).map((clip) => ({
      name: clip.name,
      where: fieldName(...path, "motion", ...clip.path),
    })),
  ];
  const someoneHas = ({ name }: NamedClip) => characters.some((character) => canPlay(cast, character.name, name));
  characters.forEach(({ name: character }, i) => {
    if (!cast.has(character))
      checkKnown(checker, field("characters", i, character), "character", character, [...cast.keys()]);
    const isProp = cast.get(character)?.file?.skinned === false;
    for (const { name, where } of [...clips, ...more.filter((clip) => !(isProp && someoneHas(clip)))]) {
      if (canPlay(cast, character, name)) continue;
      const advice = suggest(name, clipNames(cast, [character]));
      checker.fault(where, `${quote(character)} has no clip ${quote(name)}. ${advice}`);
    }
  });
}

/** True too where that cannot be known. */
function canPlay(cast: Cast, character: string, clip: string): boolean {
  const { file, aliases } = cast.get(character) ?? {};
  return !file || !aliases || Object.hasOwn(aliases, clip) || findClip(aliases, file, clip) !== undefined;
}

function clipNames(cast: Cast, characters: string[]): string[] {
  const names = characters.flatMap((character) => {
    const { file, aliases = {} } = cast.get(character) ?? {};
    return [...Object.keys(aliases), ...(file?.clips.map(({ name }) => name) ?? [])];
  });
  return [...new Set(names)];
}

/** That each pattern of a layer's contacts matches a joint of one of its characters. */
export function checkTips(checker: Checker, path: PropertyKey[], contacts: Contacts, layer: string[], cast: Cast) {
  const files = layer.map((name) => cast.get(name)?.file);
  if (files.length === 0 || files.includes(undefined)) return;
  const joints = [...new Set(files.flatMap((file) => file?.joints ?? []))];
  for (const field of ["tips", "roots"] as const) {
    for (const pattern of contacts[field] ?? []) {
      if (joints.some((name) => matchesPattern(name, pattern))) continue;
      const message = `none of the layer's characters has a joint that matches ${quote(pattern)}`;
      checker.fault(fieldName(...path, field), `${message}. ${suggest(pattern, joints)}`);
    }
  }
}

/** That some of a layer's characters are what a spawn on its agents asks for. */
export function checkCarriers(checker: Checker, path: PropertyKey[], spawn: SpawnSpec, layer: string[], cast: Cast) {
  const { from, joint } = spawn;
  from?.forEach((name, i) => {
    if (!layer.includes(name))
      checker.fault(
        fieldName(...path, "from", i),
        `${quote(name)} is not among the layer's characters. ${suggest(name, layer)}`,
      );
  });
  const carriers = from ?? layer;
  const files = carriers.map((name) => cast.get(name)?.file);
  if (files.length === 0 || files.includes(undefined)) return;
  const lacking = (field: string, thing: string, name: string, known: string[]) =>
    checker.fault(
      field,
      `none of the characters that it spawns from has the ${thing} ${quote(name)}. ${suggest(name, known)}`,
    );
  spawn.with?.forEach((clip, i) => {
    if (!carriers.some((name) => canPlay(cast, name, clip)))
      lacking(fieldName(...path, "with", i), "clip", clip, clipNames(cast, carriers));
  });
  const joints = [...new Set(files.flatMap((file) => file?.joints ?? []))];
  // A summary lists no plain nodes, so the `place` stage warns of a socket that is not there.
  if (joint === undefined || carriers.some((name) => cast.get(name)?.sockets?.length)) return;
  if ([...joints, ...ROLES].some((name) => matchesPattern(name, joint))) return;
  lacking(
    fieldName(...path, "joint"),
    "joint",
    joint,
    joints.length < ROLES.length ? joints : [...new Set([...joints, ...ROLES])],
  );
}
