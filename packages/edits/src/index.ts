export type { Change } from "./changes.ts";
export { checkPlaces, type PlaceReport } from "./places.ts";
export type { Role } from "./playing.ts";
export { StandIns } from "./stand-ins.ts";
