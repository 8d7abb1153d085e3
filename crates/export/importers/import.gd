# Builds the scene of this Landwright export in Godot 4, with Terrain3D 1.0 or later.
# Copy the folder into your project, open a 3D scene and this file, and choose File > Run.
# Then save the scene. Running it again updates it.
@tool
extends EditorScript

# The metadata that says which export a node is from.
const MARK := "landwright"

var folder: String
var manifest: Dictionary
var scene: Node


func _run() -> void:
	scene = EditorInterface.get_edited_scene_root()
	if scene == null:
		push_error("Open or create a 3D scene first.")
		return
	var path: String = get_script().resource_path
	folder = path.get_base_dir() + "/"
	manifest = read_json("manifest.json")
	var root := world_node()
	var terrain := build_terrain(root)
	for group: String in ["Water", "Caves", "Buildings", "Roads", "Settlements"]:
		if root.has_node(group):
			root.get_node(group).free()
	add_model(root, "Water", manifest["water"]["mesh"])
	if manifest["caves"] != null:
		add_model(root, "Caves", manifest["caves"]["mesh"])
	if manifest["standing"] != null:
		add_model(root, "Buildings", manifest["standing"]["town"])
		if manifest["standing"]["plants"] != null:
			add_plants(terrain, manifest["standing"]["plants"])
	if manifest["places"] != null:
		add_places(root, read_json(manifest["places"]))
	terrain.data.save_directory(terrain.data_directory)
	ResourceSaver.save(terrain.assets, terrain.assets.resource_path)
	EditorInterface.mark_scene_as_unsaved()


func read_json(file: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(folder + file))


# Read past Godot's import, whose compression would spoil the control map's bits.
func read_image(file: String) -> Image:
	return Image.load_from_file(ProjectSettings.globalize_path(folder + file))


func add(parent: Node, node: Node, title: String) -> Node:
	node.name = title
	parent.add_child(node, true)
	node.owner = scene
	return node


func world_node() -> Node:
	for node: Node in scene.find_children("*", "Node3D"):
		if node.get_meta(MARK, "") == folder:
			return node
	var root := add(scene, Node3D.new(), "Landwright")
	root.set_meta(MARK, folder)
	return root


func build_terrain(root: Node) -> Terrain3D:
	if not root.has_node("Terrain"):
		add(root, Terrain3D.new(), "Terrain")
	var terrain: Terrain3D = root.get_node("Terrain")
	DirAccess.make_dir_recursive_absolute(folder + "terrain_data")
	terrain.data_directory = folder + "terrain_data"
	terrain.material.world_background = Terrain3DMaterial.NONE
	add_textures(terrain)
	for region: Terrain3DRegion in terrain.data.get_regions_active():
		terrain.data.remove_region(region, false)
	terrain.change_region_size(int(manifest["region_size"]))
	# At a spacing of 1, no rounding can move a tile into the next region.
	terrain.vertex_spacing = 1.0
	for tile: Dictionary in manifest["tiles"]:
		var images: Array[Image] = []
		for layer: String in ["height", "control", "tint" if has_textures() else "color"]:
			images.append(read_image(tile[layer]))
		var corner := Vector3(tile["import_position"][0], 0, tile["import_position"][1])
		terrain.data.import_images(images, corner, 0.0, manifest["import_scale"])
	terrain.vertex_spacing = manifest["vertex_spacing"]
	terrain.data.calc_height_range(true)
	return terrain


func has_textures() -> bool:
	return "textures" in manifest["materials"][0]


func read_texture(file: String) -> ImageTexture:
	var image := read_image(file)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func add_textures(terrain: Terrain3D) -> void:
	var assets := Terrain3DAssets.new()
	assets.take_over_path(folder + "terrain_assets.res")
	terrain.assets = assets
	terrain.show_colormap = not has_textures()
	if not has_textures():
		return
	var textures: Array[Terrain3DTextureAsset] = []
	for layer: Dictionary in manifest["materials"]:
		var texture := Terrain3DTextureAsset.new()
		texture.id = len(textures)
		texture.name = layer["name"]
		texture.albedo_texture = read_texture(layer["textures"]["albedo_height"])
		texture.normal_texture = read_texture(layer["textures"]["normal_roughness"])
		texture.uv_scale = 1.0 / (layer["tile_m"] * manifest["import_scale"])
		textures.append(texture)
	assets.texture_list = textures
	terrain.show_checkered = false


func add_model(root: Node, title: String, file: Variant) -> void:
	if file != null:
		add(root, load(folder + file).instantiate(), title)


# Terrain3D takes the levels of detail from the names of a scene's meshes.
func plant_scene(model: String, levels: int) -> PackedScene:
	if not ("plants/" + model + ".glb") in manifest["files"]:
		return load(model) if ResourceLoader.exists(model, "PackedScene") else null
	var plant := Node3D.new()
	for level: int in range(levels):
		var suffix := "" if level == 0 else "_lod" + str(level)
		var source: Node = load(folder + "plants/" + model + suffix + ".glb").instantiate()
		var shown := MeshInstance3D.new()
		shown.name = "LOD" + str(level)
		shown.mesh = source.find_children("*", "MeshInstance3D")[0].mesh
		plant.add_child(shown)
		shown.owner = plant
		source.free()
	var packed := PackedScene.new()
	packed.pack(plant)
	plant.free()
	return packed


func pose(row: PackedStringArray) -> Transform3D:
	var turn := Basis(Vector3.UP, deg_to_rad(float(row[5])))
	if len(row) > 7:
		var up := Vector3(float(row[7]), float(row[8]), float(row[9])).normalized()
		turn = Basis(Quaternion(Vector3.UP, up)) * turn
	return Transform3D(turn * float(row[6]), Vector3(float(row[2]), float(row[3]), float(row[4])))


# Terrain3D 1.0 has room for 32 meshes. Past its room, a species has fewer variants, of each age.
func kept_model(row: PackedStringArray, variants: int) -> String:
	var parts := row[1].rsplit("_", true, 2)
	if len(parts) != 3 or parts[0] != row[0]:
		return row[1]
	var age: String = parts[2] if variants > 0 else ""
	return parts[0] + "|" + str(int(parts[1]) % maxi(variants, 1)) + age


func add_plants(terrain: Terrain3D, plants: Dictionary) -> void:
	var rows: Array[PackedStringArray] = []
	var list := FileAccess.open(folder + plants["list"], FileAccess.READ)
	list.get_csv_line()
	while list.get_position() < list.get_length():
		rows.append(list.get_csv_line())
	var kinds := {}
	for variants: int in [3, 2, 1, 0]:
		kinds = {}
		for row: PackedStringArray in rows:
			kinds.get_or_add(kept_model(row, variants), []).append(row)
		if len(kinds) <= Terrain3DAssets.MAX_MESHES:
			break
	var id := 0
	for kind: String in kinds:
		var mesh := Terrain3DMeshAsset.new()
		var model: String = kinds[kind][0][1]
		var source := plant_scene(model, int(plants["levels"]))
		if source == null or id == Terrain3DAssets.MAX_MESHES:
			push_warning("There is no scene or no room for the plant " + model)
			continue
		mesh.name = model
		mesh.scene_file = source
		mesh.height_offset = 0.0
		terrain.assets.set_mesh_asset(id, mesh)
		var poses: Array[Transform3D] = []
		for row: PackedStringArray in kinds[kind]:
			poses.append(pose(row))
		terrain.instancer.add_transforms(id, poses)
		id += 1


func add_places(root: Node, places: Dictionary) -> void:
	var roads := add(root, Node3D.new(), "Roads")
	for road: Dictionary in places["roads"]:
		var path := Path3D.new()
		path.curve = Curve3D.new()
		for point: Array in road["points"]:
			path.curve.add_point(Vector3(point[0], point[1], point[2]))
		path.set_meta("widths", road["widths"])
		add(roads, path, road.get("name", "Road"))
	var settlements := add(root, Node3D.new(), "Settlements")
	for place: Dictionary in places["settlements"]:
		var marker := Marker3D.new()
		marker.position = Vector3(place["point"][0], place["point"][1], place["point"][2])
		add(settlements, marker, place.get("name", "Settlement"))
