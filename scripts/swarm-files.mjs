// Writes the creature, the tower and the street of examples/swarm: node scripts/swarm-files.mjs
import { writeFileSync } from "node:fs";
import { creatureGlb } from "./swarm/creature.mjs";
import { streetGlb } from "./swarm/street.mjs";
import { towerGlb } from "./swarm/tower.mjs";

for (const [name, make] of Object.entries({ street: streetGlb, tower: towerGlb, creature: creatureGlb }))
  writeFileSync(new URL(`../examples/swarm/${name}.glb`, import.meta.url), await make());
