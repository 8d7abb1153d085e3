"""Builds the scene of this Landwright export in Unreal 5.4 or later.

Choose Tools > Execute Python Script, and pick this file. Running it again updates the scene.
Python cannot create a Landscape, so the script asks for one if the level has none that fits.
"""

import csv
import json
import math
import re
import zlib
from collections import defaultdict
from functools import reduce
from pathlib import Path
from typing import Any

import unreal

FOLDER = Path(__file__).resolve().parent
MANIFEST = json.loads((FOLDER / "manifest.json").read_text("utf-8"))
NAME = re.sub(r"\W", "_", FOLDER.parent.name, flags=re.A) + f"_{zlib.crc32(bytes(FOLDER)):08x}"
CONTENT = f"/Game/Landwright/{NAME}"

# The import cuts off each height's fraction, so this is a hair above the greatest.
HEIGHT_LEVELS = 65535.25
WIDEST_TEXTURE = 16384

ASSETS, MATERIALS = unreal.EditorAssetLibrary, unreal.MaterialEditingLibrary
RENDERING, COMPRESSION = unreal.RenderingLibrary, unreal.TextureCompressionSettings
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
ACTORS = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
WORLD = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()

Json = dict[str, Any]


def changed(thing: Any, **properties: Any) -> Any:
    for name, value in properties.items():
        thing.set_editor_property(name, value)
    return thing


def asset(name: str, kind: Any, factory: Any) -> Any:
    if ASSETS.does_asset_exist(f"{CONTENT}/{name}"):
        return ASSETS.load_asset(f"{CONTENT}/{name}")
    folder, _, name = f"{CONTENT}/{name}".rpartition("/")
    return TOOLS.create_asset(name, folder, kind, factory)


def imported(file: str, kind: Any) -> list[Any]:
    task = changed(
        unreal.AssetImportTask(),
        filename=str(FOLDER / file),
        destination_path=f"{CONTENT}/{Path(file).with_suffix('').as_posix()}",
        automated=True,
        replace_existing=True,
    )
    TOOLS.import_asset_tasks([task])
    found = [it for it in task.get_objects() if isinstance(it, kind)]
    if not found:
        raise RuntimeError(f"Unreal could not import {FOLDER / file}; the Output Log says why")
    return found


def texture(file: str, compression: Any, **properties: Any) -> Any:
    own = imported(file, unreal.Texture2D)[0]
    properties.update(srgb=compression == COMPRESSION.TC_DEFAULT, virtual_texture_streaming=False)
    return changed(own, compression_settings=compression, **properties)


def placed(actor: Any, label: str, group: str) -> Any:
    actor.set_actor_label(label)
    actor.set_folder_path(f"{NAME}/{group}")
    actor.tags = [NAME]
    return actor


def ask(message: str, buttons: Any = unreal.AppMsgType.OK) -> bool:
    unreal.log_warning(message)
    answer = unreal.EditorDialog.show_message("Landwright", message, buttons)
    return bool(answer == unreal.AppReturnType.YES)


# The landscape's material


class Graph:
    def __init__(self, material: Any) -> None:
        self.material = material
        MATERIALS.delete_all_material_expressions(material)

    def node(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        """One input goes to the node's first pin, and two go to A and B."""
        kind = getattr(unreal, f"MaterialExpression{kind}")
        own = changed(MATERIALS.create_material_expression(self.material, kind), **properties)
        for source, pin in zip(inputs, ("A", "B") if len(inputs) == 2 else ("",), strict=False):
            MATERIALS.connect_material_expressions(source, "", own, pin)
        return own

    def sample(self, name: str, picture: Any, place: Any, kind: str, edge: str) -> Any:
        """Shared samplers lift the limit of 16 textures."""
        return self.node(
            "TextureSampleParameter2D",
            place,
            parameter_name=name,
            texture=picture,
            sampler_type=getattr(unreal.MaterialSamplerType, f"SAMPLERTYPE_{kind}"),
            sampler_source=getattr(unreal.SamplerSourceMode, f"SSM_{edge}_WORLD_GROUP_SETTINGS"),
        )

    def map(self, name: str, picture: Any) -> Any:
        """A picture with a pixel for each of the landscape's vertices."""
        vertex = self.node("Add", self.node("LandscapeLayerCoords"), const_b=0.5)
        columns, rows = (quads + 1 for quads in MANIFEST["landscape_quads"])
        place = self.node("Divide", vertex, self.node("Constant2Vector", r=columns, g=rows))
        grey = self.sample(name, picture, place, "LINEAR_GRAYSCALE", "CLAMP")
        return self.node("ComponentMask", grey, r=True, g=False, b=False, a=False)

    def total(self, terms: list[Any]) -> Any:
        return reduce(lambda a, b: self.node("Add", a, b), terms)


def ground_material(maps: dict[str, Any]) -> Any:
    """The exported weights show wherever no layer is painted, so it needs no layer infos."""
    material = asset("M_Ground", unreal.Material, unreal.MaterialFactoryNew())
    graph, layers, outputs = Graph(material), MANIFEST["materials"], unreal.MaterialProperty
    painted = [graph.node("LandscapeLayerSample", parameter_name=it["name"]) for it in layers]
    bare = graph.node("Saturate", graph.node("OneMinus", graph.total(painted)))
    terms = defaultdict(list)
    for layer, paint in zip(layers, painted, strict=True):
        name, files = layer["name"], layer.get("textures", {})
        exported = graph.map(f"weight_{name}", maps[f"weight_{name}"])
        weight = graph.node("Add", paint, graph.node("Multiply", exported, bare))
        quads = layer["tile_m"] / MANIFEST["spacing_m"][0]
        place = graph.node("LandscapeLayerCoords", mapping_scale=quads)
        values = {outputs.MP_ROUGHNESS: graph.node("Constant", r=layer["roughness"])}
        for kind, output, compression in (
            ("color", outputs.MP_BASE_COLOR, COMPRESSION.TC_DEFAULT),
            ("normal", outputs.MP_NORMAL, COMPRESSION.TC_NORMALMAP),
        ):
            if kind in files:
                own = texture(files[kind], compression)
                values[output] = graph.sample(f"{name}_{kind}", own, place, kind.upper(), "WRAP")
        for output, value in values.items():
            terms[output].append(graph.node("Multiply", value, weight))
    for output, own in terms.items():
        MATERIALS.connect_material_property(graph.total(own), "", output)
    if "holes" in maps:
        # Only the landscape's own visibility layer opens its collision too.
        solid = graph.node("OneMinus", graph.map("holes", maps["holes"]))
        mask = graph.node("Multiply", solid, graph.node("LandscapeVisibilityMask"))
        MATERIALS.connect_material_property(mask, "", outputs.MP_OPACITY_MASK)
        changed(material, blend_mode=unreal.BlendMode.BLEND_MASKED)
    MATERIALS.layout_material_expressions(material)
    MATERIALS.recompile_material(material)
    return material


# The landscape


def drawn(tiles: list[Json], layer: str, pixel: Any, gain: float = 1) -> Any:
    """A render target with one layer of the tiles that make up a landscape."""
    columns, rows = (quads + 1 for quads in MANIFEST["landscape_quads"])
    target = RENDERING.create_render_target2d(WORLD, columns, rows, pixel)
    exact = {
        "filter": unreal.TextureFilter.TF_NEAREST,
        "mip_gen_settings": unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
        "never_stream": True,
    }
    files = [tile["height"].replace("height", layer) for tile in tiles]
    pictures = [texture(file, COMPRESSION.TC_GRAYSCALE, **exact) for file in files]
    unreal.AutomationLibrary.finish_loading_before_screenshot()
    canvas, _, context = RENDERING.begin_draw_canvas_to_render_target(WORLD, target)
    size, color = MANIFEST["samples"], unreal.LinearColor(gain, gain, gain, 1)
    # Tiles that lie side by side are a sample short. Drawn further on first, they fill that.
    for shift in [(0, 0)] if size[0] == columns else [(1, 1), (1, 0), (0, 1), (0, 0)]:
        for tile, picture in zip(tiles, pictures, strict=True):
            corner = [(tile[a] - tiles[0][a]) * size[i] + shift[i] for i, a in enumerate("xy")]
            places = [unreal.Vector2D(*at) for at in (corner, size, (0, 0), (1, 1))]
            canvas.draw_texture(picture, *places, color, unreal.BlendMode.BLEND_OPAQUE)
    RENDERING.end_draw_canvas_to_render_target(WORLD, context)
    return target


def proxies_of(landscape: Any) -> list[Any]:
    everything = ACTORS.get_all_level_actors()
    proxies = [it for it in everything if isinstance(it, unreal.LandscapeProxy)]
    return [it for it in proxies if it.get_landscape_actor() == landscape]


def quads_of(landscape: Any) -> list[int]:
    boxes = [it.get_actor_bounds(False) for it in proxies_of(landscape)]
    boxes, scale = [box for box in boxes if box[1].x > 0], landscape.get_actor_scale3d()

    def span(axis: str) -> int:
        ends = [getattr(at, axis) + s * getattr(half, axis) for at, half in boxes for s in (-1, 1)]
        quads: float = (max(ends) - min(ends)) / getattr(scale, axis) if ends else 0
        return round(quads)

    return [span("x"), span("y")]


def landscape_for(tag: str) -> Any:
    """That of an earlier run, or else one that the user gives up."""
    fitting = [it for it in ACTORS.get_all_level_actors() if isinstance(it, unreal.Landscape)]
    fitting = [it for it in fitting if quads_of(it) == MANIFEST["landscape_quads"]]
    for landscape in fitting:
        if tag in map(str, landscape.tags):
            return landscape
    for landscape in (it for it in fitting if not it.tags):
        question = f"Fill {landscape.get_actor_label()}? Its heights, place and material change."
        if ask(question, unreal.AppMsgType.YES_NO):
            landscape.tags = [tag]
            return landscape
    return None


def move(landscape: Any, corner: list[float]) -> None:
    """From Python, the parts of a partitioned landscape do not follow it."""
    start, before = landscape.get_actor_location(), landscape.get_actor_scale3d()
    across, down, _ = scale = MANIFEST["scale"]
    for part in proxies_of(landscape):
        at = part.get_actor_location()
        x, y = (at.x - start.x) / before.x * across, (at.y - start.y) / before.y * down
        part.modify()
        part.set_actor_location(unreal.Vector(corner[0] + x, corner[1] + y, corner[2]), False, True)
        part.set_actor_scale3d(unreal.Vector(*scale))


def fill(landscape: Any, tiles: list[Json], tag: str) -> tuple[dict[str, Any], bool]:
    """Returns the maps for its material, and whether it took the heights."""
    formats, maps = unreal.TextureRenderTargetFormat, {}
    move(landscape, tiles[0]["actor_location"])
    heights = drawn(tiles, "height", formats.RTF_RGBA32F, HEIGHT_LEVELS)
    is_filled = landscape.landscape_import_heightmap_from_render_target(heights, False)
    RENDERING.release_render_target2d(heights)
    layers = {f"weight_{it['name']}": it["name"] for it in MANIFEST["materials"]}
    if tiles[0]["height"].replace("height", "holes") in MANIFEST["files"]:
        layers["holes"] = "__LANDSCAPE_VISIBILITY__"
    for name, layer in layers.items():
        weights, path = drawn(tiles, name, formats.RTF_RGBA8), f"{CONTENT}/Maps/{tag}_{name}"
        # This takes only where the layer has its layer info.
        landscape.landscape_import_weightmap_from_render_target(weights, layer)
        if ASSETS.does_asset_exist(path):
            ASSETS.delete_asset(path)
        save = RENDERING.render_target_create_static_texture2d_editor_only
        own = save(weights, path, COMPRESSION.TC_GRAYSCALE)
        maps[name] = changed(own, srgb=False, virtual_texture_streaming=False)
        RENDERING.release_render_target2d(weights)
    return maps, is_filled


def build_landscapes() -> list[str]:
    """Returns what is left for the user to do."""
    if max(MANIFEST["landscape_quads"]) >= WIDEST_TEXTURE:
        return ["This land is too wide for one script. Follow README.txt, or export with overlap."]
    tiles, left, material = MANIFEST["tiles"], [], None
    for own in [[tile] for tile in tiles] if MANIFEST["tiles_overlap"] else [tiles]:
        tag, file = f"{NAME}_x{own[0]['x']}_y{own[0]['y']}", FOLDER / own[0]["height"]
        if (landscape := landscape_for(tag)) is None:
            left.append(
                f"In Landscape mode choose New > Import from File, pick {file}, and press Import. "
                "Then load all of its regions and run this script again. It sets the rest."
            )
            continue
        maps, is_filled = fill(landscape, own, tag)
        if not is_filled:
            left.append(f"Edit layers bar new heights. If they have changed, import {file} again.")
        material = material or ground_material(maps)
        factory = unreal.MaterialInstanceConstantFactoryNew()
        instance = asset(f"MI_{tag}", unreal.MaterialInstanceConstant, factory)
        MATERIALS.set_material_instance_parent(instance, material)
        for name, picture in maps.items():
            MATERIALS.set_material_instance_texture_parameter_value(instance, name, picture)
        changed(landscape, landscape_material=instance)
    return left


# What stands on it


def add_meshes(file: str, group: str) -> None:
    for mesh in imported(file, unreal.StaticMesh):
        actor = placed(
            ACTORS.spawn_actor_from_object(mesh, unreal.Vector()), mesh.get_name(), group
        )
        if group == "Water":
            actor.set_actor_enable_collision(False)
        else:
            exact = unreal.CollisionTraceFlag.CTF_USE_COMPLEX_AS_SIMPLE
            changed(mesh.get_editor_property("body_setup"), collision_trace_flag=exact)


def plant_mesh(model: str, levels: int) -> Any:
    if f"plants/{model}.glb" not in MANIFEST["files"]:
        return ASSETS.load_asset(model)
    mesh = imported(f"plants/{model}.glb", unreal.StaticMesh)[0]
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    for level in range(1, levels):
        coarse = imported(f"plants/{model}_lod{level}.glb", unreal.StaticMesh)[0]
        editor.set_lod_from_static_mesh(mesh, level, coarse, 0, True)
    return mesh


def pose(row: dict[str, str]) -> Any:
    yaw, scale = float(row["yaw"]), float(row["scale"])
    turn = unreal.Rotator(yaw=yaw)
    if "up_z" in row:
        up = unreal.Vector(*(float(row[f"up_{axis}"]) for axis in "xyz"))
        ahead = unreal.Vector(math.cos(math.radians(yaw)), math.sin(math.radians(yaw)), 0)
        turn = unreal.MathLibrary.make_rot_from_zx(up, ahead)
    place = unreal.Vector(*(float(row[axis]) for axis in "xyz"))
    return unreal.Transform(place, turn, unreal.Vector(scale, scale, scale))


def add_plants(plants: Json) -> list[str]:
    """Returns what is left for the user to do."""
    poses, left = defaultdict(list), []
    with (FOLDER / plants["list"]).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            poses[row["model"]].append(pose(row))
    for model, own in poses.items():
        if (mesh := plant_mesh(model, plants["levels"])) is None:
            left.append(f"The project has no asset {model}, so {len(own)} plants are left out.")
            continue
        kind = asset(
            "Foliage/" + re.sub(r"\W", "_", model),
            unreal.FoliageType_InstancedStaticMesh,
            unreal.FoliageType_InstancedStaticMeshFactory(),
        )
        unreal.InstancedFoliageActor.add_instances(WORLD, changed(kind, mesh=mesh), own)
    return left


def add_places(places: Json) -> None:
    """A road is a spline whose Y scale is its width in metres."""
    components = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    for road in places["roads"]:
        actor = ACTORS.spawn_actor_from_class(unreal.Actor, unreal.Vector())
        root = components.k2_gather_subobject_data_for_instance(actor)[0]
        components.add_new_subobject(unreal.AddNewSubobjectParams(root, unreal.SplineComponent))
        spline = actor.get_component_by_class(unreal.SplineComponent)
        points = [unreal.Vector(*point) for point in road["points"]]
        spline.set_spline_points(points, unreal.SplineCoordinateSpace.WORLD)
        for index, width in enumerate(road["widths"]):
            spline.set_scale_at_spline_point(index, unreal.Vector(1, width / 100, 1), False)
        spline.update_spline()
        placed(actor, road.get("name") or f"Road {road['id']}", "Roads")
    for place in places["settlements"]:
        marker = ACTORS.spawn_actor_from_class(unreal.TargetPoint, unreal.Vector(*place["point"]))
        placed(marker, place.get("name") or f"Settlement {place['id']}", "Settlements")


def remove_earlier() -> None:
    """An actor that the user has moved to another folder of the Outliner stays."""
    for actor in ACTORS.get_all_level_actors():
        if NAME in map(str, actor.tags) and str(actor.get_folder_path()).startswith(f"{NAME}/"):
            ACTORS.destroy_actor(actor)
    if ASSETS.does_directory_exist(f"{CONTENT}/Foliage"):
        for path in ASSETS.list_assets(f"{CONTENT}/Foliage"):
            unreal.InstancedFoliageActor.remove_all_instances(WORLD, ASSETS.load_asset(path))


def main() -> None:
    remove_earlier()
    left, standing = build_landscapes(), MANIFEST["standing"] or {}
    for group, file in (
        ("Water", MANIFEST["water"]["mesh"]),
        ("Caves", (MANIFEST["caves"] or {}).get("mesh")),
        ("Buildings", standing.get("town")),
    ):
        if file:
            add_meshes(file, group)
    if standing.get("plants"):
        left += add_plants(standing["plants"])
    if MANIFEST["places"]:
        add_places(json.loads((FOLDER / MANIFEST["places"]).read_text("utf-8")))
    ASSETS.save_directory(CONTENT)
    if left:
        ask("\n\n".join(left))


if __name__ == "__main__":
    main()
