export { Balls } from "./balls.ts";
export { Selection } from "./select.ts";
export { mergePushes, type Pushes, type Stretch, solveTile } from "./solve-tile.ts";
export { mountOf, Surroundings, scheduleTiles, splitIntoTiles, type TileTurn } from "./tiles.ts";
export { CAPACITY } from "./world.ts";
