// This is `crowdfarm/client`, so whatever it exports is public.
export type {
  Agent,
  Asset,
  AssetListing,
  Batch,
  BatchFailure,
  BatchPlan,
  BatchReport,
  BatchSummary,
  CatalogManifest,
  CatalogRevision,
  CatalogStatus,
  Edit,
  Entry,
  Inventory,
  Job,
  LibraryVersion,
  Page,
  Plan,
  Problem,
  Revision,
  RigVersion,
  Run,
  Selection,
  ShotStatus,
} from "@crowdfarm/spec/api";
export { Client, type Control, type Upload } from "./client.ts";
export { ApiError, UnreachableError } from "./errors.ts";
export type { Changes } from "./events.ts";
export type { SubmitOptions } from "./submission.ts";
export type { WaitOptions } from "./waiting.ts";
