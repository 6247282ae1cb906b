extends SubViewport
## A world of its own with a camera and some white meshes, on black.

var camera := Camera3D.new()
## The corners of all its triangles.
var corners := PackedVector3Array()
var _material := StandardMaterial3D.new()


func _init(tree: SceneTree) -> void:
	RenderingServer.set_default_clear_color(Color.BLACK)
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.cull_mode = BaseMaterial3D.CULL_DISABLED
	size = Vector2i(640, 360)
	own_world_3d = true
	render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.set_perspective(50, 0.1, 100)
	add_child(camera)
	tree.root.add_child(self)


func add_mesh(mesh: Mesh, place := Transform3D.IDENTITY) -> void:
	var model := MeshInstance3D.new()
	model.mesh = mesh
	model.transform = place
	model.material_override = _material
	add_child(model)
	var arrays := mesh.surface_get_arrays(0)
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	for index: int in arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else vertices.size():
		corners.append(place * vertices[index])


func add_floor(side: float) -> void:
	var plane := PlaneMesh.new()
	plane.size = Vector2(side, side)
	add_mesh(plane)


func add_shapes() -> void:
	add_floor(10)
	add_mesh(BoxMesh.new(), Transform3D(Basis(Vector3.UP, 0.5), Vector3(-0.9, 0.5, 0)))
	add_mesh(SphereMesh.new(), Transform3D(Basis(), Vector3(0.8, 0.5, 0.2)))
	camera.look_at_from_position(Vector3(-1.6, 1.6, 3.0), Vector3(0, 0.4, 0))


func picture(eye := 0) -> Image:
	await RenderingServer.frame_post_draw
	if not use_xr:
		return get_texture().get_image()
	var texture := RenderingServer.texture_get_rd_texture(get_texture().get_rid())
	var bytes := RenderingServer.get_rendering_device().texture_get_data(texture, eye)
	return Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBAH, bytes)
