import type { LibraryVersion, RigVersion } from "@crowdfarm/spec/api";

export const KINDS = {
  rigs: { title: "Rigs", noun: "rig", command: "crowdfarm rig publish" },
  library: { title: "Library assets", noun: "library asset", command: "crowdfarm lib publish" },
};

export type Kind = keyof typeof KINDS;
export type Version = RigVersion | LibraryVersion;

/** What a version holds, without the record of its publishing. */
export function contentOf(version: Version) {
  if ("asset" in version) return { asset: version.asset };
  const { params, needs, template } = version;
  return { params, needs, template };
}
