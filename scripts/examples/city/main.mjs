// Writes the models, placements, seats and lanes of examples/city: node scripts/examples/city/main.mjs
import { writeFileSync } from "node:fs";
import { lanes, placements } from "./layout.mjs";
import { MATERIALS, models, seats } from "./models.mjs";

const write = (file, lines) =>
  writeFileSync(new URL(`../../../examples/city/${file}`, import.meta.url), `${lines.join("\n")}\n`);

for (const [name, model] of Object.entries(models)) write(`models/${name}.obj`, model.lines);
write(
  "models/city.mtl",
  Object.entries(MATERIALS).flatMap(([name, color]) => [`newmtl ${name}`, `Kd ${color.join(" ")}`]),
);
write("seats.csv", seats);
write("blocks.csv", placements);
write("lanes.obj", lanes);
