"""Unreal's Python module, by the interface that Unreal 5.6 generates (PyPI's `unreal-stub`)."""

import ast
import functools
import re
import runpy
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from stand_in import Class, Engine, Thing, signature
from tools import FOLDER, output_of


@functools.cache
def sources() -> dict[str, str]:
    stub = FOLDER / "unreal_stub"
    if not stub.exists():
        output_of(sys.executable, "-m", "pip", "install", "--target", stub, "unreal-stub==0.3")
    text = (stub / "unreal/unreal.py").read_text("utf-8")
    parts = re.split(r"^(?=class |def )", text, flags=re.M)
    functions = "".join(it for it in parts if it.startswith("def "))
    module = "class Module:\n" + re.sub(r"^", "    ", functions, flags=re.M)
    return {re.findall(r"\w+", it)[1]: it for it in [*parts, module] if it.startswith("class ")}


@functools.cache
def reference(name: str) -> Class | None:
    if name not in sources():
        return None
    tree = ast.parse(sources()[name]).body[0]
    assert isinstance(tree, ast.ClassDef)
    own = Class(ast.unparse(tree.bases[0]) if tree.bases else "")
    for key, kind, access in re.findall(r"- ``(\w+)`` \((.*?)\): +\[(.*?)\]", sources()[name]):
        own.properties[key] = (kind, access == "Read-Write")
    for item in tree.body:
        if isinstance(item, ast.AnnAssign):
            own.constants[ast.unparse(item.target)] = ast.unparse(item.target)
        elif isinstance(item, ast.FunctionDef):
            marks = " ".join(map(ast.unparse, item.decorator_list))
            returned = ast.unparse(item.returns) if item.returns else ""
            if "property" in marks or "setter" in marks:
                own.properties.setdefault(item.name, (returned, False))
            else:
                names = [it.arg for it in item.args.args if it.arg not in ("self", "cls")]
                own.methods[item.name] = (signature(names, len(item.args.defaults)), returned)
    return own


class Kind(Thing):
    def __call__(self, *arguments: Any, **named: Any) -> Any:
        given = self.engine.member(self.kind, "methods", "__init__")[0].bind(*arguments, **named)
        zero = dict.fromkeys("xyz", 0.0) if self.kind == "Vector" else {}
        return self.engine.new(self.kind, **zero | given.arguments)


def xyz(vector: Any) -> list[float]:
    return [vector.x, vector.y, vector.z]


class Unreal(Engine):
    def __init__(self) -> None:
        super().__init__(reference)
        self.actors: list[Any] = []
        self.assets: dict[str, Any] = {}
        self.foliage: dict[Any, list[Any]] = {}
        self.messages: list[str] = []

    def run(self, script: Path) -> None:
        engine, functions = self, self.new("Module")

        class Module:
            def __getattr__(self, name: str) -> Any:
                return Kind(engine, name, {}) if reference(name) else getattr(functions, name)

        modules: dict[str, Any] = sys.modules
        modules["unreal"] = Module()
        try:
            runpy.run_path(str(script), run_name="__main__")
        finally:
            del modules["unreal"]

    def vector(self, x: float, y: float, z: float) -> Any:
        return self.new("Vector", x=x, y=y, z=z)

    def spawn(self, kind: str, at: Any, **values: Any) -> Any:
        scale = self.vector(100, 100, 100)
        self.actors.append(self.new(kind, at=at, scale=scale, tags=[], folder="", **values))
        return self.actors[-1]

    def get_editor_subsystem(self, _: Any, kind: Any) -> Any:
        return self.new(kind.kind)

    get_engine_subsystem = get_editor_subsystem

    def set_editor_property(self, thing: Any, name: str, value: Any) -> None:
        setattr(thing, name, value)

    def get_editor_property(self, thing: Any, name: str) -> Any:
        return getattr(thing, name)

    def show_message(self, _: Any, title: str, message: str, buttons: str) -> str:
        self.messages.append(message)
        return "YES" if buttons == "YES_NO" else "OK"

    def does_asset_exist(self, _: Any, path: str) -> bool:
        return path in self.assets

    def list_assets(self, _: Any, folder: str) -> list[str]:
        return [path for path in self.assets if path.startswith(f"{folder}/")]

    does_directory_exist = list_assets

    def load_asset(self, _: Any, path: str) -> Any:
        return self.assets.get(path)

    def delete_asset(self, _: Any, path: str) -> None:
        del self.assets[path]

    def create_asset(self, _: Any, name: str, folder: str, kind: Any, factory: Any) -> Any:
        assert re.fullmatch(r"\w+", name)
        assert f"{folder}/{name}" not in self.assets
        return self.assets.setdefault(f"{folder}/{name}", self.new(kind.kind, maps={}))

    def get_objects(self, task: Any) -> list[Any]:
        file = Path(task.filename).resolve(strict=True)
        kind = "Texture2D" if file.suffix == ".png" else "StaticMesh"
        return [self.assets.setdefault(task.destination_path, self.new(kind, file=file))]

    def get_name(self, thing: Any) -> str:
        return str(thing.values["file"].stem)

    def create_material_expression(self, _: Any, material: Any, kind: Any) -> Any:
        return self.new(kind.kind)

    def set_material_instance_texture_parameter_value(
        self, _: Any, own: Any, name: str, picture: Any
    ) -> None:
        own.values["maps"][name] = picture.values["pixels"]

    def create_render_target2d(
        self, _: Any, world: Any, width: int, height: int, pixel: str
    ) -> Any:
        return self.new("TextureRenderTarget2D", pixels=np.zeros((height, width), np.float32))

    def begin_draw_canvas_to_render_target(
        self, _: Any, world: Any, target: Any
    ) -> tuple[Any, ...]:
        return self.new("Canvas", pixels=target.values["pixels"]), None, None

    def draw_texture(self, canvas: Any, texture: Any, at: Any, size: Any, *rest: Any) -> None:
        assert not texture.srgb
        levels = np.array(Image.open(texture.values["file"]))
        shares = levels.astype(np.float32) / np.float32(np.iinfo(levels.dtype).max)
        canvas.values["pixels"][at.y : at.y + size.y, at.x : at.x + size.x] = shares * np.float32(
            rest[2].r
        )

    def render_target_create_static_texture2d_editor_only(
        self, _: Any, target: Any, path: str, compression: str
    ) -> Any:
        assert path not in self.assets
        return self.assets.setdefault(path, self.new("Texture2D", pixels=target.values["pixels"]))

    def landscape_import_heightmap_from_render_target(
        self, landscape: Any, target: Any, is_split: bool
    ) -> bool:
        landscape.values["levels"] = target.values["pixels"].astype(np.uint16)
        return not is_split

    def get_all_level_actors(self, _: Any) -> list[Any]:
        return list(self.actors)

    def destroy_actor(self, _: Any, actor: Any) -> None:
        self.actors.remove(actor)

    def spawn_actor_from_class(self, _: Any, kind: Any, at: Any) -> Any:
        return self.spawn(kind.kind, at, spline=self.new("SplineComponent"))

    def spawn_actor_from_object(self, _: Any, mesh: Any, at: Any) -> Any:
        return self.spawn("StaticMeshActor", at, mesh=mesh)

    def k2_gather_subobject_data_for_instance(self, _: Any, actor: Any) -> list[Any]:
        return [actor]

    def get_component_by_class(self, actor: Any, kind: Any) -> Any:
        return actor.values["spline"]

    def set_spline_points(self, spline: Any, points: list[Any], space: str) -> None:
        spline.values["points"] = [xyz(point) for point in points]

    def get_landscape_actor(self, landscape: Any) -> Any:
        return landscape

    def get_actor_bounds(self, landscape: Any, _: bool) -> tuple[Any, Any]:
        own = landscape.values
        half = np.multiply([*own["quads"], 0], xyz(own["scale"])) / 2
        return self.vector(*(xyz(own["at"]) + half)), self.vector(*half)

    def get_actor_location(self, actor: Any) -> Any:
        return actor.values["at"]

    def set_actor_location(self, actor: Any, at: Any, *_: bool) -> None:
        actor.values["at"] = at

    def get_actor_scale3d(self, actor: Any) -> Any:
        return actor.values["scale"]

    def set_actor_scale3d(self, actor: Any, scale: Any) -> None:
        actor.values["scale"] = scale

    def get_folder_path(self, actor: Any) -> Any:
        return actor.values["folder"]

    def set_folder_path(self, actor: Any, folder: str) -> None:
        actor.values["folder"] = folder

    def add_instances(self, _: Any, world: Any, kind: Any, poses: list[Any]) -> None:
        self.foliage.setdefault(kind, []).extend(poses)

    def remove_all_instances(self, _: Any, world: Any, kind: Any) -> None:
        self.foliage.pop(kind, None)
