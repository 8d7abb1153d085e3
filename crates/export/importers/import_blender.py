"""Builds the scene of a Landwright glTF export in Blender 4.2 or later.

Run `blender --python import_blender.py` beside the export, or install this file as an add-on and
choose File > Import > Landwright. Importing the same folder again replaces what was imported.
"""

import json
import math
import struct
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras.io_utils import ImportHelper
from numpy.typing import NDArray

bl_info = {
    "name": "Landwright",
    "description": "Imports an exported world with its water, roads, plants and buildings",
    "blender": (4, 2, 0),
    "location": "File > Import > Landwright",
    "category": "Import-Export",
}

INSTANCING = "EXT_mesh_gpu_instancing"
# The custom properties that say where a thing came from, and which copies a model has.
MARK, COPIES = "landwright", "landwright_copies"
# Each kind of data comes before those that it uses.
KINDS = ("objects", "node_groups", "meshes", "curves", "materials", "images")
ROAD_COLOR = (0.25, 0.19, 0.12, 1.0)
ROAD_LIFT_M = 0.1

Copies = dict[str, NDArray[np.float32]]


def from_gltf(vectors: Any) -> NDArray[np.float32]:
    """East, up and south become east, north and up."""
    return np.asarray(np.asarray(vectors)[..., [0, 2, 1]] * [1, -1, 1], np.float32)


def take_copies(model: bytes) -> tuple[bytes, list[Copies]]:
    """The model without its instances, of which Blender would make an object each, and those."""
    (length,) = struct.unpack_from("<I", model, 12)
    document, rest = json.loads(model[20 : 20 + length]), model[20 + length :]

    def read(index: int) -> NDArray[np.float32]:
        accessor = document["accessors"][index]
        start = 8 + document["bufferViews"][accessor["bufferView"]]["byteOffset"]
        width = int(accessor["type"][-1])
        return np.frombuffer(rest, "<f4", accessor["count"] * width, start).reshape(-1, width)

    found: list[Copies] = []
    for node in document["nodes"]:
        if instances := node.pop("extensions", {}).get(INSTANCING):
            node["extras"] = {COPIES: len(found)}
            found.append({name: read(at) for name, at in instances["attributes"].items()})
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON")
    return head + text + rest, found


def scattering(model: Any) -> Any:
    """Geometry nodes that put the model on each point."""
    group = bpy.data.node_groups.new(model.name, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    add, link = group.nodes.new, group.links.new
    source, scatter = add("GeometryNodeObjectInfo"), add("GeometryNodeInstanceOnPoints")
    source.inputs["Object"].default_value = model
    link(add("NodeGroupInput").outputs[0], scatter.inputs["Points"])
    link(source.outputs["Geometry"], scatter.inputs["Instance"])
    for name, kind in (("Rotation", "QUATERNION"), ("Scale", "FLOAT")):
        attribute = add("GeometryNodeInputNamedAttribute")
        attribute.data_type, attribute.inputs["Name"].default_value = kind, name.lower()
        link(attribute.outputs["Attribute"], scatter.inputs[name])
    link(scatter.outputs[0], add("NodeGroupOutput").inputs[0])
    return group


def stand_of(model: Any, copies: Copies) -> Any:
    points = bpy.data.meshes.new(f"{model.name}_places")
    points.vertices.add(len(copies["SCALE"]))
    points.vertices.foreach_set("co", from_gltf(copies["TRANSLATION"]).ravel())
    turns = np.c_[copies["ROTATION"][:, 3], from_gltf(copies["ROTATION"])]
    for name, kind, values in (
        ("rotation", "QUATERNION", turns),
        ("scale", "FLOAT", copies["SCALE"][:, 0]),
    ):
        points.attributes.new(name, kind, "POINT").data.foreach_set("value", values.ravel())
    stand = bpy.data.objects.new(f"{model.name}_stand", points)
    stand.modifiers.new("Plants", "NODES").node_group = scattering(model)
    return stand


def road_of(road: dict[str, Any], material: Any) -> Any:
    curve = bpy.data.curves.new(road.get("name") or f"road_{road['id']}", "CURVE")
    curve.dimensions, curve.twist_mode, curve.extrude = "3D", "Z_UP", 0.5
    curve.materials.append(material)
    points = curve.splines.new("POLY").points
    points.add(len(road["points"]) - 1)
    for point, at, width in zip(points, from_gltf(road["points"]), road["widths"], strict=True):
        point.co, point.radius, point.tilt = (*at, 1), width, math.pi / 2
    thing = bpy.data.objects.new(curve.name, curve)
    thing.location.z = ROAD_LIFT_M
    return thing


def collection_in(parent: Any, name: str, mark: str) -> Any:
    """The one from an earlier import stays, since the user may have put things in it."""
    own = next((it for it in bpy.data.collections if it.get(MARK) == f"{mark}|{name}"), None)
    if own is None:
        own = bpy.data.collections.new(name)
        own[MARK] = f"{mark}|{name}"
    if own not in bpy.context.scene.collection.children_recursive:
        parent.children.link(own)
    return own


def add_model(file: Path, root: Any, mark: str) -> None:
    model, copies = take_copies(file.read_bytes())
    before = set(bpy.data.objects)
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / file.name).write_bytes(model)
        bpy.ops.import_scene.gltf(filepath=str(Path(scratch) / file.name))
    for thing in set(bpy.data.objects) - before:
        for collection in thing.users_collection:
            collection.objects.unlink(thing)
        if COPIES in thing:
            models = collection_in(root, "Plant models", mark)
            models.hide_viewport = models.hide_render = True
            models.objects.link(thing)
            collection_in(root, "Plants", mark).objects.link(stand_of(thing, copies[thing[COPIES]]))
        else:
            root.objects.link(thing)


def add_places(places: dict[str, Any], root: Any, mark: str) -> None:
    material = bpy.data.materials.new("road")
    material.diffuse_color, material.roughness = ROAD_COLOR, 1
    for road in places["roads"]:
        collection_in(root, "Roads", mark).objects.link(road_of(road, material))
    for place in places["settlements"]:
        marker = bpy.data.objects.new(place.get("name") or f"settlement_{place['id']}", None)
        marker.location, marker.show_name = from_gltf(place["point"]), True
        collection_in(root, "Settlements", mark).objects.link(marker)


def remove_earlier(mark: str) -> None:
    """What the user has renamed or copied stays, with all that it uses."""
    for kind in KINDS:
        own = [it for it in getattr(bpy.data, kind) if it.get(MARK) == f"{mark}|{it.name}"]
        bpy.data.batch_remove([it for it in own if kind == "objects" or it.users == 0])


def import_world(folder: Path) -> None:
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    if manifest.get("target") != "gltf":
        raise ValueError(f"{folder} is no glTF export; build the world with --export gltf")
    model, mark = folder / manifest["model"], str(folder.resolve())
    places = manifest.get("places") and json.loads((folder / manifest["places"]).read_text("utf-8"))
    model.stat()
    remove_earlier(mark)
    before = {it for kind in KINDS for it in getattr(bpy.data, kind)}
    root = collection_in(bpy.context.scene.collection, folder.resolve().parent.name, mark)
    add_model(model, root, mark)
    if places:
        add_places(places, root, mark)
    for thing in {it for kind in KINDS for it in getattr(bpy.data, kind)} - before:
        thing[MARK] = f"{mark}|{thing.name}"
    views = [area.spaces[0] for screen in bpy.data.screens for area in screen.areas]
    for view in (it for it in views if it.type == "VIEW_3D"):
        view.clip_end = max(view.clip_end, 3 * max(manifest.get("size_m", [0])))


class ImportLandwright(bpy.types.Operator, ImportHelper):  # type: ignore[misc]
    """Import an exported world: pick its manifest.json"""

    bl_idname = "import_scene.landwright"
    bl_label = "Import Landwright"
    bl_options = {"UNDO"}  # noqa: RUF012
    filter_glob: bpy.props.StringProperty(default="*.json", options={"HIDDEN"})  # type: ignore[valid-type]

    def execute(self, _: Any) -> set[str]:
        try:
            import_world(Path(self.filepath).parent)
        except (OSError, ValueError) as fault:
            self.report({"ERROR"}, str(fault))
            return {"CANCELLED"}
        return {"FINISHED"}


def menu_entry(menu: Any, _: Any) -> None:
    menu.layout.operator(ImportLandwright.bl_idname, text="Landwright (manifest.json)")


def register() -> None:
    bpy.utils.register_class(ImportLandwright)
    bpy.types.TOPBAR_MT_file_import.append(menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(menu_entry)
    bpy.utils.unregister_class(ImportLandwright)


if __name__ == "__main__":
    import_world(Path(__file__).parent)
