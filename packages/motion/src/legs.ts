// What a solver needs to know of a humanoid's legs, without the retargeter.

export { fleshOf } from "./rig/flesh.ts";
export { type Rig, type RigSide, rigOf } from "./rig/rig.ts";
export { STANDARD_LEG } from "./source/footing.ts";
