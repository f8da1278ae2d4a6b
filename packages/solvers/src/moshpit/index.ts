export { Balls } from "./balls.ts";
export { Selection } from "./select.ts";
export { joinPushes, type Pushes, solveTile } from "./solve-tile.ts";
export type { Stray, Stretch } from "./tile-run.ts";
export { mountOf, Surroundings, scheduleTiles, splitIntoTiles, type TileTurn } from "./tiles.ts";
export { CAPACITY } from "./world.ts";
