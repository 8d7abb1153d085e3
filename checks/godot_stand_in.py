"""Runs the importer's GDScript as Python, against the classes of Godot 4.4 and Terrain3D."""

import functools
import json
import math
import re
import tarfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from stand_in import Class, Engine, Thing, signature
from tools import FOLDER, output_of

API = "gdextension-api-0.5.1"


def terrain_class(parent: str, methods: str = "", properties: str = "", **constants: int) -> Class:
    """A method is `name(argument,optional=)`, and a property `name` or `name:Class`."""
    own = Class(parent, constants=constants)
    for name, inner in re.findall(r"(\w+)\((.*?)\)", methods):
        own.methods[name] = (signature(re.findall(r"\w+", inner), inner.count("=")), "")
    for name, _, kind in (it.partition(":") for it in properties.split()):
        own.properties[name] = (kind, name not in ("data", "instancer"))
    return own


# Those that the script uses, as doc/doc_classes of Terrain3D has them in both 1.0.2 and 1.1.
TERRAIN3D = {
    "Terrain3D": terrain_class(
        "Node3D",
        "change_region_size(size)",
        "assets data:Terrain3DData data_directory instancer:Terrain3DInstancer "
        "material:Terrain3DMaterial show_checkered show_colormap vertex_spacing",
    ),
    "Terrain3DAssets": terrain_class(
        "Resource", "set_mesh_asset(id,mesh)", "texture_list", MAX_MESHES=32
    ),
    "Terrain3DData": terrain_class(
        "Object",
        "calc_height_range(recursive=) get_regions_active(copy=,deep=) save_directory(directory) "
        "import_images(images,global_position=,offset=,scale=) remove_region(region,update=)",
    ),
    "Terrain3DInstancer": terrain_class(
        "Object", "add_transforms(mesh_id,transforms,colors=,update=)"
    ),
    "Terrain3DMaterial": terrain_class("Resource", "", "world_background", NONE=0),
    "Terrain3DMeshAsset": terrain_class("Resource", "", "name scene_file height_offset"),
    "Terrain3DTextureAsset": terrain_class(
        "Resource", "", "id name albedo_texture normal_texture uv_scale"
    ),
}


@functools.cache
def godots_classes() -> dict[str, Any]:
    file = FOLDER / API / "src/4.4/extension_api.json"
    if not file.exists():
        output_of("cargo", "info", "@".join(API.rsplit("-", 1)), folder=Path("/"))
        with tarfile.open(next(Path.home().glob(f".cargo/registry/cache/*/{API}.crate"))) as crate:
            crate.extractall(FOLDER, filter="data")
    return {it["name"]: it for it in json.loads(file.read_text())["classes"]}


@functools.cache
def reference(name: str) -> Class | None:
    if not (facts := godots_classes().get(name)):
        return TERRAIN3D.get(name)
    own = Class(facts.get("inherits", ""))
    if name == "Object":
        own.methods = {"new": (signature([]), ""), "free": (signature([]), "")}
    for method in facts.get("methods", []):
        given = method.get("arguments", [])
        optional = sum("default_value" in it for it in given)
        returned = method.get("return_value", {}).get("type", "")
        own.methods[method["name"]] = (
            signature([f"_{it['name']}" for it in given], optional),
            returned,
        )
    own.properties = {
        it["name"]: (it["type"], "setter" in it) for it in facts.get("properties", [])
    }
    own.constants = {
        it["name"]: it["value"] for enum in facts.get("enums", []) for it in enum["values"]
    }
    return own


def as_python(script: str) -> str:
    """The script keeps to what both languages share, but for these."""
    members = re.findall(r"^var (\w+)", script, re.M)
    for old, new in (
        (r"^(@tool|extends .*|var .*)$", ""),
        (
            r"^func (\w+\(.*\)) -> .*:$",
            lambda it: "def " + re.sub(r": \w+", "", it[1]) + f":\n\tglobal {', '.join(members)}",
        ),
        (r"\b(?:var|const) (\w+)(?:: [\w\[\]]+)? :?=", r"\1 ="),
        (r"\bfor (\w+): \w+ in", r"for \1 in"),
        (r"\.rsplit\((.*), true,", r".rsplit(\1,"),
        (r"\.get_or_add\(", ".setdefault("),
        (r"(\w+)\.get_base_dir\(\)", r'\1.rpartition("/")[0]'),
    ):
        script = re.sub(old, new, script, flags=re.M)
    return script


class Vector3(tuple[float, ...]):
    UP = (0, 1, 0)

    def __new__(cls, *parts: float) -> "Vector3":
        return super().__new__(cls, parts)

    def normalized(self) -> "Vector3":
        return Vector3(*np.divide(self, np.linalg.norm(self)))


class Basis:
    def __init__(self, source: Any, angle: float | None = None) -> None:
        self.matrix = (
            source
            if angle is None
            else Rotation.from_rotvec(np.multiply(source, angle)).as_matrix()
        )

    def __mul__(self, other: "Basis | float") -> "Basis":
        return Basis(
            self.matrix @ other.matrix if isinstance(other, Basis) else self.matrix * other
        )


class Godot(Engine):
    def __init__(self, project: Path) -> None:
        super().__init__(reference)
        self.project, self.scene = project, super().new("Node3D", children=[], meta={})
        self.tiles: list[Any] = []
        self.plants: list[Any] = []
        self.warnings: list[str] = []

    def new(self, kind: Any, /, **values: Any) -> Any:
        return super().new(
            kind.kind if isinstance(kind, Thing) else kind, children=[], meta={}, **values
        )

    def run(self, script: Path) -> None:
        own = self.new("GDScript", resource_path=f"res://{script.relative_to(self.project)}")
        names: dict[str, Any] = {it: Thing(self, it, {}) for it in [*godots_classes(), *TERRAIN3D]}
        names |= {
            "true": True,
            "false": False,
            "null": None,
            "maxi": max,
            "deg_to_rad": math.radians,
        }
        names |= {"Vector3": Vector3, "Basis": Basis, "Transform3D": lambda *parts: parts}
        names["Quaternion"] = lambda start, end: Rotation.align_vectors([end], [start])[
            0
        ].as_matrix()
        names |= {"get_script": lambda: own, "push_warning": self.warnings.append}
        names["load"] = lambda path: self.new("PackedScene", file=self.globalize_path(None, path))
        exec(as_python(script.read_text()), names)
        names["_run"]()

    def globalize_path(self, _: Any, path: str) -> Path:
        return (self.project / path.removeprefix("res://")).resolve(strict=True)

    def get_edited_scene_root(self, _: Any) -> Any:
        return self.scene

    def get_file_as_string(self, _: Any, path: str) -> str:
        return self.globalize_path(None, path).read_text()

    def parse_string(self, _: Any, text: str) -> Any:
        return json.loads(text, parse_int=float)

    def open(self, _: Any, path: str, mode: int) -> Any:
        return self.new("FileAccess", lines=self.get_file_as_string(None, path).splitlines(), at=0)

    def get_position(self, file: Any) -> int:
        return int(file.values["at"])

    def get_length(self, file: Any) -> int:
        return len(file.values["lines"])

    def get_csv_line(self, file: Any) -> Any:
        file.values["at"] += 1
        return file.values["lines"][file.values["at"] - 1].split(",")

    def load_from_file(self, _: Any, file: Path) -> Any:
        return self.new("Image", file=file)

    def instantiate(self, scene: Any) -> Any:
        node = self.new("Node3D", file=scene.values["file"])
        self.add_child(node, self.new("MeshInstance3D"))
        return node

    def add_child(self, parent: Any, node: Any, _: bool = False) -> None:
        parent.values["children"].append(node)
        node.values["parent"] = parent

    def free(self, node: Any) -> None:
        if "parent" in node.values:
            node.values["parent"].values["children"].remove(node)

    def find_children(self, node: Any, pattern: str, kind: str) -> list[Any]:
        own = node.values["children"]
        below = [it for child in own for it in self.find_children(child, pattern, kind)]
        return [it for it in own if kind in self.lineage(it.kind)] + below

    def get_node(self, node: Any, name: str) -> Any:
        return next((it for it in node.values["children"] if it.name == name), None)

    has_node = get_node

    def get_meta(self, node: Any, name: str, default: Any) -> Any:
        return node.values["meta"].get(name, default)

    def set_meta(self, node: Any, name: str, value: Any) -> None:
        node.values["meta"][name] = value

    def add_point(self, curve: Any, point: Vector3) -> None:
        curve.values["children"].append(list(point))

    def get_regions_active(self, _: Any) -> list[Any]:
        return list(self.tiles)

    def remove_region(self, _: Any, tile: Any, update: bool) -> None:
        """A region holds its own instances."""
        self.tiles.remove(tile)
        self.plants = []

    def import_images(self, _: Any, images: list[Any], corner: Vector3, *rest: float) -> None:
        self.tiles.append(([it.values["file"] for it in images], corner, *rest))

    def add_transforms(self, _: Any, mesh: int, poses: list[Any]) -> None:
        self.plants += poses
