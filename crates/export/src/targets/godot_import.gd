# Imports every tile of this export, at any distance from the origin.
# Copy the folder into your project, select a Terrain3D that has a data directory,
# open this file, and choose File > Run. Then save the scene.
@tool
extends EditorScript

const REGION_SIZE := {region}
const VERTEX_SPACING := {spacing}
const IMPORT_SCALE := {scale}
# The name of each tile, and its north-west corner in samples.
const TILES := {tiles}


func _run() -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	if selected.size() != 1 or not selected[0] is Terrain3D:
		push_error("Select one Terrain3D node first.")
		return
	var terrain := selected[0] as Terrain3D
	var folder: String = get_script().resource_path.get_base_dir()
	terrain.change_region_size(REGION_SIZE)
	# At a spacing of 1, no rounding can move a tile into the next region.
	terrain.vertex_spacing = 1.0
	for tile: Array in TILES:
		var images: Array[Image] = []
		for file: String in ["height/height_%s.exr", "control/control_%s.exr", "color/color_%s.png"]:
			var path := folder.path_join(file % tile[0])
			images.append(Image.load_from_file(ProjectSettings.globalize_path(path)))
		terrain.data.import_images(images, Vector3(tile[1], 0, tile[2]), 0.0, IMPORT_SCALE)
	terrain.vertex_spacing = VERTEX_SPACING
