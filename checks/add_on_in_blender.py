"""Installs an export's add-on, imports the export twice, and prints the scene.

Its arguments are the export's folder, and perhaps a picture to render.
"""

import json
import sys
from pathlib import Path

import bpy

folder = Path(sys.argv[1])
bpy.ops.wm.read_factory_settings(use_empty=True)
sys.path.insert(0, str(folder))
sys.dont_write_bytecode = True
bpy.ops.preferences.addon_enable(module="import_blender")
sizes = []
for _ in range(2):
    assert bpy.ops.import_scene.landwright(filepath=str(folder / "manifest.json")) == {"FINISHED"}
    sizes.append(
        [len(it) for it in (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.images)]
    )

things, plants = [], []
for shown in bpy.context.evaluated_depsgraph_get().object_instances:
    at, turn, scale = shown.matrix_world.decompose()
    if shown.is_instance and shown.parent.name.endswith("_stand"):
        plants.append([shown.parent.name.removesuffix("_stand"), *at, turn.to_euler().z, scale.x])
    elif not shown.is_instance:
        things.append(
            [shown.object.name, shown.object.original.type, list(shown.object.dimensions)]
        )
print("result:", json.dumps({"sizes": sizes, "things": things, "plants": plants}))
