import type Jolt from "jolt-physics/types";
import initJolt from "jolt-physics/wasm-multithread";

export type { Jolt };

/**
 * What the methods of Jolt's classes call, with objects as their addresses. A method wraps what it returns in an object,
 * which costs more than the call, so those that each part needs on each step are called this way.
 */
interface Bindings {
  _emscripten_bind_Body_GetPosition_0(body: number): number;
  _emscripten_bind_Body_GetRotation_0(body: number): number;
  _emscripten_bind_Body_SetLinearVelocity_1(body: number, velocity: number): void;
  _emscripten_bind_Body_SetAngularVelocity_1(body: number, velocity: number): void;
  _emscripten_bind_Body_MoveKinematic_3(body: number, position: number, rotation: number, seconds: number): void;
  _emscripten_bind_SwingTwistConstraintSettings_Create_2(settings: number, first: number, second: number): number;
  _emscripten_bind_PhysicsSystem_AddConstraint_1(system: number, constraint: number): void;
  _emscripten_bind_PhysicsSystem_RemoveConstraint_1(system: number, constraint: number): void;
}

export type JoltModule = typeof Jolt & Bindings;

/** Emscripten's number for a thread's answer that it has loaded. */
const LOADED = 3;

/** Says that it has loaded, and does nothing else. */
class IdleThread {
  onmessage: ((event: { data: object }) => void) | undefined;
  on(): void {}
  unref(): void {}
  terminate(): void {}

  /** A message's first field says what kind it is. */
  postMessage(message: object): void {
    this.onmessage?.({ data: { [Object.keys(message)[0]]: LOADED } });
  }
}

/**
 * The build with threads is the one with SIMD. It is given no work for them, but starts 16 anyway, at 400 MB. It makes
 * them through a global `Worker` that it sets itself, so that is held to a stand-in while it loads.
 */
async function startJolt(): Promise<JoltModule> {
  const before = Object.getOwnPropertyDescriptor(globalThis, "Worker");
  Object.defineProperty(globalThis, "Worker", { configurable: true, get: () => IdleThread, set() {} });
  try {
    return (await (initJolt as typeof Jolt)()) as JoltModule;
  } finally {
    if (before) Object.defineProperty(globalThis, "Worker", before);
    else Reflect.deleteProperty(globalThis, "Worker");
  }
}

let loaded: Promise<JoltModule> | undefined;

/** A process needs only one. */
export function loadJolt(): Promise<JoltModule> {
  loaded ??= startJolt();
  return loaded;
}

/** After it has aborted. The next to ask gets a new one. */
export function forgetJolt(): void {
  loaded = undefined;
}
