import type { LayerSpec } from "@crowdfarm/spec";

/**
 * What usdrecord's environment needs for a scene whose layers have these modes. The time that OpenUSD 25.11's scene
 * index takes to load rigid prototypes grows with the square of their number. Its older scene delegate is quick, but
 * cannot skin inside an instancer.
 */
export function usdrecordEnv(modes: LayerSpec["unroll"][]): Record<string, string> | undefined {
  const isOlderBetter = modes.includes("rigid") && !modes.includes("skinned");
  return isOlderBetter ? { USDIMAGINGGL_ENGINE_ENABLE_SCENE_INDEX: "0" } : undefined;
}

/** What goes before a usdrecord command to give it that. */
export function usdrecordPrefix(layers: { unroll?: LayerSpec["unroll"] }[]): string[] {
  const env = usdrecordEnv(layers.map(({ unroll = "skinned" }) => unroll));
  return env ? ["env", ...Object.entries(env).map(([name, value]) => `${name}=${value}`)] : [];
}
