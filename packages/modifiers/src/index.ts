export { compileModifiers, type ModifierStack } from "./compile.ts";
