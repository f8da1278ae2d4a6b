import { isRecord } from "@crowdfarm/common";
import { layOver } from "@crowdfarm/spec";

type Fields = Record<string, unknown>;

/** A shot's fields over a copy of the base spec, less what in the base they contradict. */
export function overBase(base: Fields, own: Fields): Fields {
  const under = structuredClone(base);
  if (isRecord(under.camera) && isRecord(own.camera)) {
    if (own.camera.asset !== undefined) delete under.camera.keys;
    if (own.camera.keys !== undefined) {
      for (const field of ["asset", "name", "startFrame", "rotationOrder"]) delete under.camera[field];
    }
  }
  // A rig that is named with no version is followed, and another rig's parameters mean nothing to it.
  if (isRecord(under.rig) && isRecord(own.rig) && own.rig.name !== undefined) {
    delete under.rig.version;
    if (own.rig.name !== under.rig.name) delete under.rig.params;
  }
  return layOver(under, own);
}
