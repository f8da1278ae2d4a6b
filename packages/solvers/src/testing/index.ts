// For benchmarks, and the tests of other packages.
export { bodyOf } from "../body.ts";
export { Spheres } from "../pack/spheres.ts";
export { heapOf, overlapOf } from "../pack/testing/heap.ts";
export { PlainSpheres } from "../pack/testing/plain-spheres.ts";
export { mean, PEOPLE, slab } from "../walk/testing/walked.ts";
export { boxMember, builtin, line, ring } from "./bodies.ts";
export { inputFor, member, simulate } from "./simulate.ts";
