import { buildHuman } from "@crowdfarm/character";
import { THINNEST, WIDEST } from "@crowdfarm/character/recipe";
import { importCharacter, importTakes } from "@crowdfarm/importers";
import { sharedAsset } from "../support/shared-asset.ts";

export const CAPTURES = ["cmu_01_01_jumps", "cmu_02_01_walk", "cmu_131_01_max_start_walk_stop", "fair_wave_hello"];

export async function takeOf(capture) {
  const [take] = await importTakes(await sharedAsset(`mocap/${capture}.bvh`));
  return take;
}

const imported = async (file, options) => importCharacter(await sharedAsset(`characters/${file}`), options, () => {});

export const BODIES = {
  knight: () => imported("Knight.glb", { height: 1.8, hide: ["*Shield*", "*Sword*"] }),
  mannequin: () => imported("quaternius/AnimationLibrary_Godot_Standard.gltf", {}),
  thinnest: async () => buildHuman(THINNEST),
  widest: async () => buildHuman(WIDEST),
};
