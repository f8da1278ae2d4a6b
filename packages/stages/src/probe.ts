export { collectAsset, probeAsset } from "@crowdfarm/importers";
