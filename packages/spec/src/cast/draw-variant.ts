import type { CharacterSpec } from "../character.ts";
import type { Dice } from "./dice.ts";
import { type CastSpec, NO_MESH } from "./schema.ts";

/** A character from a file, with what its cast draws laid over its own settings. */
export function drawVariant(cast: CastSpec, fixed: CharacterSpec, dice: Dice): CharacterSpec {
  const absent = Object.entries(cast.meshes ?? {}).flatMap(([mesh, chance]) =>
    dice.unit(`mesh ${mesh}`) < chance ? [] : mesh,
  );
  const unchosen = (cast.oneOf ?? []).flatMap((group, i) => {
    const chosen = dice.choose(`group ${i}`, group);
    return group.flatMap(({ name }) => (name === chosen || name === NO_MESH ? [] : name));
  });
  const hide = [...(fixed.hide ?? []), ...absent, ...unchosen];
  const tints = Object.entries(cast.tints ?? {}).map(([name, colors]) => [name, dice.pick(`tint ${name}`, colors)]);
  const shapes = Object.entries(cast.shapes ?? {}).map(([name, spread]) => [
    name,
    dice.within(`shape ${name}`, spread),
  ]);
  return {
    ...fixed,
    ...(cast.height !== undefined && { height: dice.within("height", cast.height) }),
    ...(hide.length > 0 && { hide }),
    ...(cast.tints && { tints: { ...fixed.tints, ...Object.fromEntries(tints) } }),
    ...(cast.shapes && { shapes: { ...fixed.shapes, ...Object.fromEntries(shapes) } }),
  };
}
