"""What OpenUSD finds in some stages, in metres with Y up, as JSON. It also saves each as a crate file.

    python read_stages.py FOLDER '{"a.usda": [1, 2.5]}'
"""

import itertools
import json
import os
import sys

import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade, UsdSkel, Vt


def to_metres(stage):
    turn = Gf.Rotation(Gf.Vec3d.XAxis(), -90 if UsdGeom.GetStageUpAxis(stage) == "Z" else 0)
    return Gf.Matrix4d().SetScale(UsdGeom.GetStageMetersPerUnit(stage)) * Gf.Matrix4d().SetRotate(turn)


def is_drawn(prim, time):
    imageable = UsdGeom.Imageable(prim)
    return imageable.ComputeVisibility(time) != "invisible" and imageable.ComputePurpose() in ("default", "render")


def prims_under(top):
    prims = iter(Usd.PrimRange(top, Usd.TraverseInstanceProxies(Usd.PrimIsActive & ~Usd.PrimIsAbstract)))
    for prim in prims:
        if prim.IsA(UsdGeom.PointInstancer) or (top.IsDefined() and not prim.IsDefined()):
            prims.PruneChildren()
        if prim.IsDefined() or not top.IsDefined():
            yield prim


def own_points(prim, time):
    if prim.IsA(UsdGeom.Mesh):
        return UsdGeom.Mesh(prim).GetPointsAttr().Get(time)
    half = UsdGeom.Cube(prim).GetSizeAttr().Get(time) / 2
    return Vt.Vec3fArray(list(itertools.product((-half, half), repeat=3)))


def deformed(prim, points, time):
    """The points, and the prim in whose space they then are."""
    root, skeleton = UsdSkel.Root.Find(prim), UsdSkel.BindingAPI(prim).GetInheritedSkeleton()
    cache = UsdSkel.Cache()
    if not (root and skeleton and cache.Populate(root, Usd.TraverseInstanceProxies())):
        return points, prim
    skin, pose = cache.GetSkinningQuery(prim), cache.GetSkelQuery(skeleton)
    if skin and skin.HasBlendShapes():
        shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
        weights = skin.GetBlendShapeMapper().Remap(pose.GetAnimQuery().ComputeBlendShapeWeights(time))
        indices, offsets = shapes.ComputeBlendShapePointIndices(), shapes.ComputeSubShapePointOffsets()
        shapes.ComputeDeformedPoints(*shapes.ComputeSubShapeWeights(weights), indices, offsets, points)
    if skin and skin.HasJointInfluences():
        skin.ComputeSkinnedPoints(pose.ComputeSkinningTransforms(time), points, time)
        return points, skeleton.GetPrim()
    return points, prim


def instances(prim, time, transforms):
    """The id, prototype and matrix of each that is shown."""
    instancer = UsdGeom.PointInstancer(prim)
    matrices = instancer.ComputeInstanceTransformsAtTime(time, time, transforms, UsdGeom.PointInstancer.IgnoreMask)
    mask = instancer.ComputeMaskAtTime(time) or itertools.repeat(True)
    ids = instancer.GetIdsAttr().Get(time) or itertools.count()
    targets = instancer.GetPrototypesRel().GetTargets()
    for matrix, shown, own, index in zip(matrices, mask, ids, instancer.GetProtoIndicesAttr().Get(time)):
        if shown:
            yield own, prim.GetStage().GetPrimAtPath(targets[index]), matrix


def surfaces(top, above, time):
    """Each Mesh and Cube that is drawn, with its points and the matrix that places them."""
    cache = UsdGeom.XformCache(time)
    to_top = cache.GetParentToWorldTransform(top).GetInverse() * above
    for prim in prims_under(top):
        if prim.IsA(UsdGeom.PointInstancer) and is_drawn(prim, time):
            for _, prototype, matrix in instances(prim, time, UsdGeom.PointInstancer.ExcludeProtoXform):
                yield from surfaces(prototype, matrix * cache.GetLocalToWorldTransform(prim) * to_top, time)
        elif prim.GetTypeName() in ("Mesh", "Cube") and is_drawn(prim, time):
            points, space = deformed(prim, own_points(prim, time), time)
            yield prim, points, cache.GetLocalToWorldTransform(space) * to_top


def facing(prim, points, matrix):
    """The sum of its faces' areas along their normals."""
    total, first = np.zeros(3), 0
    if not prim.IsA(UsdGeom.Mesh):
        return total
    mesh = UsdGeom.Mesh(prim)
    indices, holes = list(mesh.GetFaceVertexIndicesAttr().Get()), mesh.GetHoleIndicesAttr().Get()
    for face, size in enumerate(mesh.GetFaceVertexCountsAttr().Get()):
        corners = np.array([points[index] for index in indices[first : first + size]])
        total += np.cross(corners, np.roll(corners, -1, 0)).sum(0) / 2 * (face not in holes)
        first += size
    return total * matrix.GetHandedness() * (-1 if mesh.GetOrientationAttr().Get() == "leftHanded" else 1)


def camera_of(prim, time, metres):
    camera = UsdGeom.Camera(prim).GetCamera(time)
    frustum = camera.frustum
    return {
        "position": list(metres.Transform(frustum.position)),
        "forward": list(metres.TransformDir(frustum.ComputeViewDirection()).GetNormalized()),
        "up": list(metres.TransformDir(frustum.ComputeUpVector()).GetNormalized()),
        "across": [frustum.window.min[0], frustum.window.max[0]],
        "middle": frustum.window.GetMidpoint()[1],
    }


def moment(stage, time):
    metres = to_metres(stage)
    found = {"points": [], "facing": np.zeros(3), "cameras": {}, "instances": [], "bounds": {}, "materials": {}}
    for prim, points, matrix in surfaces(stage.GetPseudoRoot(), metres, time):
        placed = [list(matrix.Transform(Gf.Vec3d(point))) for point in points]
        found["points"] += placed
        found["facing"] += facing(prim, placed, matrix)
    for prim in prims_under(stage.GetPseudoRoot()):
        world = UsdGeom.XformCache(time).GetLocalToWorldTransform(prim) * metres
        if prim.IsA(UsdGeom.Camera):
            found["cameras"][prim.GetName()] = camera_of(prim, time, metres)
        elif prim.IsA(UsdGeom.PointInstancer) and is_drawn(prim, time):
            for own, prototype, matrix in instances(prim, time, UsdGeom.PointInstancer.ExcludeProtoXform):
                placed = metres.GetInverse() * matrix * world
                found["instances"].append({"id": own, "name": prototype.GetName(), "matrix": np.array(placed)[:, :3]})
        elif prim.IsA(UsdGeom.Gprim):
            extent = UsdGeom.Boundable.ComputeExtentFromPlugins(UsdGeom.Boundable(prim), time)
            box = Gf.BBox3d(Gf.Range3d(*map(Gf.Vec3d, extent)), world).ComputeAlignedRange()
            found["bounds"][prim.GetName()] = [*box.min, *box.max]
        if prim.IsA(UsdGeom.Gprim) or prim.IsA(UsdGeom.Subset):
            material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("preview")
            found["materials"][prim.GetName()] = material.GetPrim().GetName() if material else None
    return found


def main(folder, wanted):
    found = {}
    for name, times in json.loads(wanted).items():
        layer = Sdf.Layer.FindOrOpen(os.path.join(folder, name))
        layer.Export(os.path.join(folder, os.path.splitext(name)[0] + ".usdc"))
        stage = Usd.Stage.Open(layer) if times else None
        found[name] = [moment(stage, Usd.TimeCode(time)) for time in times]
    print(json.dumps(found, default=lambda array: array.flatten().tolist()))


main(*sys.argv[1:])
