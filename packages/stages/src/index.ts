export type { AssetFiles } from "@crowdfarm/importers";
export { assetId, storeAsset } from "./assets.ts";
export { planShot } from "./plan-shot.ts";
export { RESULT_JOB } from "./render-manifest/plan.ts";
export { versionOf } from "./versions.ts";
