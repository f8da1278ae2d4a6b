// One module, since each step reads what the one before it left in memory.

export { packKey, playClip } from "./optimiser/clips";
export { poseBoxes } from "./optimiser/joint-boxes";
export { aimError, errorBound, findLeader, fitsLeader } from "./optimiser/leaders";
export { measureSizes, placeAgent, placeAgents, placedAt, placeMatrix, sortNearToFar } from "./optimiser/placing";
export { copyPose, jointMatrices, mixPoses, packPose, unpackPose } from "./optimiser/poses";
export { projectMesh } from "./optimiser/projection";
export { clearRaster, couldCover, couldShow, markOwners, refreshTiles, useRaster } from "./optimiser/raster";
export { paintSky, resolveSamples, shadeMesh } from "./optimiser/shade";
export { skinMesh, skinningMatrices } from "./optimiser/skin";
export { couldCoverMesh, couldShowMesh, drawMesh } from "./optimiser/triangles";
export { isWanted, want } from "./optimiser/wanted";
