// What tests/bench measures.
export { Spheres } from "../pack/spheres.ts";
export { heapOf, overlapOf } from "../pack/testing/heap.ts";
export { PlainSpheres } from "../pack/testing/plain-spheres.ts";
