import type Jolt from "jolt-physics/types";
import initJolt from "jolt-physics/wasm-multithread";

export type { Jolt };
export type JoltModule = typeof Jolt;

let loaded: Promise<JoltModule> | undefined;

/** The build with threads is the one with SIMD. It is given no threads, and a process needs only one. */
export function loadJolt(): Promise<JoltModule> {
  loaded ??= (initJolt as JoltModule)();
  return loaded;
}

/** After it has aborted. The next to ask gets a new one. */
export function forgetJolt(): void {
  loaded = undefined;
}
