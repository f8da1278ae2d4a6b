export { type Take, writeGlb } from "./write-glb.ts";
