// What the solver `pack` does for each agent on each frame.
export { place, steer } from "./pack/bearings";
export { claimNodes, sample, useLattice } from "./pack/lattice";
export { confine, findPairs, separate, sortSpheres, unsortSpheres } from "./pack/spheres";
