export { writeGlb } from "./write-glb.ts";
