extends "stage.gd"
## A stage that saves the port's results in FOLDER, as capture.rs describes them.

const ENGINES: Dictionary[String, String] = {
	"forward_plus": "Godot, Forward+",
	"mobile": "Godot, Mobile",
	"gl_compatibility": "Godot, Compatibility",
}
const RESULTS: Array[String] = ["depth", "position", "extrapolate", "star", "refined"]

var _port := ShaderMaterial.new()


func _init(tree: SceneTree) -> void:
	super(tree)
	use_hdr_2d = true
	_port.shader = preload("port.gdshader")
	var quad: MeshInstance3D = preload("res://addons/unproject/normals_view.tscn").instantiate()
	quad.material_override = _port
	add_child(quad)


func capture(setting: String, is_shapes := false, eye := 0) -> void:
	var method := RenderingServer.get_current_rendering_method()
	var stem := OS.get_cmdline_user_args()[0].path_join("godot %s %s." % [method, setting])
	await RenderingServer.frame_post_draw
	var view := camera.transform.inverse()
	var projection := camera.get_camera_projection()
	if use_xr:
		var headset := XRServer.primary_interface
		view = headset.get_transform_for_view(eye, XRServer.world_origin).inverse()
		projection = headset.get_projection_for_view(eye, size.aspect(), camera.near, camera.far)
	_port.set_shader_parameter("eye_from_world", view)

	# Godot draws with a stand-in shader until the real one is compiled, and their depths differ in
	# the last place. So the capture is made again until depth is the same before it and after.
	var before: PackedByteArray = [0]
	var after := await _read("depth", eye)
	while before != after:
		before = after
		for result: String in RESULTS.slice(1) + ["depth"]:
			after = await _read(result, eye)
			FileAccess.open(stem + result, FileAccess.WRITE).store_buffer(after)

	var under_msaa := "averaged" if method == "forward_plus" else "first_sample"
	var description := {
		"engine": ENGINES[method],
		"setting": setting,
		"size": [size.x, size.y],
		# The camera's matrix is OpenGL's. Every renderer reverses its depth, and row 0 is the top.
		"projection": _numbers(Projection.create_depth_correction(true) * projection),
		"view": _numbers(Projection(view)),
		"options": "--depth-format " + ("d32" if method == "forward_plus" else "d24"),
		"shapes": is_shapes,
		"depth": "plain" if msaa_3d == MSAA_DISABLED else under_msaa,
		"unmixes": method == "forward_plus",
	}
	var file := FileAccess.open(stem + "json", FileAccess.WRITE)
	file.store_string(JSON.stringify(description, "", false, true))


func _numbers(matrix: Projection) -> Array:
	return range(16).map(func(index: int) -> float: return matrix[index >> 2][index & 3])


func _read(result: String, eye: int) -> PackedByteArray:
	_port.set_shader_parameter("result", RESULTS.find(result))
	# Each row gets the twelve bytes of one pixel.
	var count := size.x * size.y
	var floats := Image.create_empty(4, count, false, Image.FORMAT_RGB8)
	for quarter: int in 4:
		_port.set_shader_parameter("quarter", quarter)
		var frame := await picture(eye)
		frame.convert(Image.FORMAT_RGB8)
		frame.set_data(1, count, false, Image.FORMAT_RGB8, frame.get_data())
		floats.blit_rect(frame, Rect2i(0, 0, 1, count), Vector2i(quarter, 0))
	return floats.get_data()
