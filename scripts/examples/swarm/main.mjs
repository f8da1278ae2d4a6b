// Writes the creature, the tower and the street of examples/swarm: node scripts/examples/swarm/main.mjs
import { writeFileSync } from "node:fs";
import { creatureGlb } from "./creature.mjs";
import { streetGlb } from "./street.mjs";
import { towerGlb } from "./tower.mjs";

for (const [name, make] of Object.entries({ street: streetGlb, tower: towerGlb, creature: creatureGlb }))
  writeFileSync(new URL(`../../../examples/swarm/${name}.glb`, import.meta.url), await make());
