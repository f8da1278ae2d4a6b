"""Prints what OpenUSD finds in an output folder, as JSON: read_scene.py DIR FRAME[,OFFSET]..."""

import json
import sys

import numpy as np
from judge_scene import Scene, transform
from pxr import Sdf, Usd, UsdGeom, UsdLux, UsdRender, UsdShade


def bounds(points):
    return [points.min(axis=0).tolist(), points.max(axis=0).tolist()]


def plain(value):
    return [list(item) if hasattr(item, "dimension") else item for item in value]


def name_of(prim):
    return prim.GetDisplayName() or prim.GetName()


def read_layer(scene, layer, frame, offset):
    prototypes = scene.prototypes(layer)
    project = scene.projector(frame + offset)
    ids = list(layer.GetIdsAttr().Get(frame))
    primvars = {p.GetPrimvarName(): plain(p.Get(frame)) for p in UsdGeom.PrimvarsAPI(layer).GetAuthoredPrimvars()}
    posed, agents = {}, {}
    for agent, (index, matrix) in scene.agents(layer, frame, offset).items():
        if index not in posed:
            posed[index] = scene.points(prototypes[index], frame + offset)
        points = transform(posed[index], matrix)
        agents[agent] = {
            "position": matrix[3, :3].tolist(),
            "forward": matrix[2, :3].tolist(),
            "prototype": str(prototypes[index].GetPath()),
            "vertices": len(points),
            "bounds": bounds(points),
            "pixels": bounds(project(points)[0]),
            "primvars": {name: values[ids.index(agent)] for name, values in primvars.items()},
        }
    return agents


def read_promoted(scene, time):
    """Those that are visible, by path."""
    found = {}
    for group in scene.stage.GetPrimAtPath(f"{scene.root}/Crowd").GetChildren():
        for prim in group.GetChildren() if group.GetName().endswith("_promoted") else []:
            if UsdGeom.Imageable(prim).ComputeVisibility(time) == "invisible":
                continue
            posed = scene.points(prim, time)
            primvars = UsdGeom.PrimvarsAPI(prim).GetAuthoredPrimvars()
            found[str(prim.GetPath())] = {
                "type": prim.GetTypeName(),
                "vertices": len(posed),
                "bounds": bounds(transform(posed, UsdGeom.XformCache(time).GetLocalToWorldTransform(prim))),
                "primvars": {p.GetPrimvarName(): plain(p.Get(time))[0] for p in primvars},
            }
    return found


def read_elements(scene, time):
    """For each layer, the element and the bounds of every set that it places."""
    found = {}
    for prim in filter(None, [scene.stage.GetPrimAtPath(f"{scene.root}/Elements")]):
        for layer in map(UsdGeom.PointInstancer, prim.GetChildren()):
            prototypes = scene.prototypes(layer)
            to_world = layer.ComputeLocalToWorldTransform(time)
            matrices = [own * to_world for own in layer.ComputeInstanceTransformsAtTime(time, time)]
            placed = [(prototypes[i], m) for i, m in zip(layer.GetProtoIndicesAttr().Get(), matrices)]
            found[name_of(layer.GetPrim())] = [
                {"element": name_of(p), "bounds": bounds(transform(scene.points(p, time), m))} for p, m in placed
            ]
    return found


def read_moment(scene, frame, offset=0.0):
    time = frame + offset
    camera = scene.camera().GetCamera(time)
    pieces = scene.stage.GetPrimAtPath(f"{scene.root}/Set").GetChildren()
    to_world = UsdGeom.XformCache(time).GetLocalToWorldTransform
    return {
        "camera": {
            "position": list(camera.frustum.position),
            "forward": list(camera.frustum.ComputeViewDirection()),
            "up": list(camera.frustum.ComputeUpVector()),
            "verticalFov": camera.verticalFieldOfView,
            "horizontalFov": camera.horizontalFieldOfView,
        },
        "set": {name_of(p): bounds(transform(scene.points(p, time), to_world(p))) for p in pieces},
        "elements": read_elements(scene, time),
        "promoted": read_promoted(scene, time),
        "extents": {name: plain(each.GetExtentAttr().Get(time)) for name, each in scene.layers.items()},
        "layers": {name_of(each.GetPrim()): read_layer(scene, each, frame, offset) for each in scene.layers.values()},
    }


def materials_in(stage):
    """The material of each mesh, and those that the stage defines."""
    prims = list(stage.Traverse())
    bound = (UsdShade.MaterialBindingAPI(p).ComputeBoundMaterial()[0] for p in prims if p.IsA(UsdGeom.Mesh))
    return {
        "bound": sorted({str(material.GetPath()) for material in bound}),
        "defined": sorted(str(p.GetPath()) for p in prims if p.IsA(UsdShade.Material)),
    }


def lights_in(stage):
    return [str(p.GetPath()) for p in stage.Traverse() if p.HasAPI(UsdLux.LightAPI)]


def render_settings(stage):
    settings = UsdRender.Settings.GetStageRenderSettings(stage)
    return {
        "camera": [str(target) for target in settings.GetCameraRel().GetTargets()],
        "resolution": list(settings.GetResolutionAttr().Get()),
        "pixelAspect": settings.GetPixelAspectRatioAttr().Get(),
        "lights": lights_in(stage),
    }


def in_another_scene(scene):
    """crowd.usda, referenced as a lighter would."""
    stage = Usd.Stage.CreateInMemory()
    stage.SetTimeCodesPerSecond(scene.manifest["fps"])
    stage.DefinePrim("/Shot/Extras").GetReferences().AddReference(Sdf.Reference(str(scene.folder / "crowd.usda")))
    UsdGeom.Xformable(stage.GetPrimAtPath("/Shot/Extras")).MakeMatrixXform()
    children = stage.GetPrimAtPath("/Shot/Extras").GetChildren()
    layers = [UsdGeom.PointInstancer(p) for p in children if p.IsA(UsdGeom.PointInstancer)]
    positions = [m[3, :3].tolist() for layer in layers for _, m in scene.agents(layer, scene.frames[0]).values()]
    return {**materials_in(stage), "agents": len(positions), "positions": positions, "lights": lights_in(stage)}


def units_of(scene, name):
    stage = Usd.Stage.Open(str(scene.folder / f"{name}.usda"))
    return [UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)]


def main():
    scene = Scene(sys.argv[1])
    moments = [read_moment(scene, *np.array(moment.split(","), float)) for moment in sys.argv[2:]]
    errors = [str(error) for error in scene.stage.GetCompositionErrors()]
    found = {"moments": moments, "errors": errors, "materials": materials_in(scene.stage)}
    found["units"] = {name: units_of(scene, name) for name in ("scene", "crowd")}
    json.dump({**found, "render": render_settings(scene.stage), "referenced": in_another_scene(scene)}, sys.stdout)


main()
