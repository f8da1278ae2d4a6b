export type { AssetFiles } from "@crowdfarm/importers";
export { assetId, blobsOfAsset, filesOfAsset, storeAsset } from "./assets.ts";
export { INVENTORY_JOB, planCatalog } from "./catalog/plan.ts";
export type { Salts } from "./graph-plan.ts";
export { planShot } from "./plan-shot.ts";
export { findRenderers } from "./render/profiles.ts";
export { RESULT_JOB } from "./render-manifest/plan.ts";
export { sharedJob } from "./roles.ts";
export { rendererVersions, STAGE_VERSIONS } from "./versions.ts";
