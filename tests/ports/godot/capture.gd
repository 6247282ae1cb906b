extends SceneTree
## Draws FOLDER/triangles under each setting, and some shapes under MSAA, and leaves captures there.

const Reader := preload("reader.gd")

var _folder: String = OS.get_cmdline_user_args()[0]


func _initialize() -> void:
	var method := RenderingServer.get_current_rendering_method()
	await _capture_cameras()
	# llvmpipe's OpenGL has no multiview.
	if method != "gl_compatibility":
		await _capture_eyes()
	if method == "forward_plus":
		await _capture_shapes()
	quit()


func _model_reader() -> Reader:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	var triangles := FileAccess.get_file_as_bytes(_folder.path_join("triangles"))
	arrays[Mesh.ARRAY_VERTEX] = triangles.to_vector3_array()
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var reader := Reader.new(self)
	reader.add_mesh(mesh)
	reader.camera.look_at_from_position(Vector3(0.6, 0.45, 0.8).normalized() * 1.8, Vector3.ZERO)
	return reader


func _capture_cameras() -> void:
	var reader := _model_reader()
	await reader.capture("perspective")
	reader.msaa_3d = Viewport.MSAA_4X
	await reader.capture("4x MSAA")
	reader.msaa_3d = Viewport.MSAA_DISABLED
	reader.camera.set_orthogonal(1.5, 0.1, 100)
	await reader.capture("orthographic")
	reader.camera.set_frustum(0.045, Vector2(0.02, 0.005), 0.1, 100)
	reader.size = Vector2i(321, 181)
	await reader.capture("off-centre")
	reader.free()


func _capture_eyes() -> void:
	var headset: MobileVRInterface = XRServer.find_interface("Native mobile")
	headset.eye_height = 0
	headset.display_to_lens = 8
	headset.oversample = 1
	headset.initialize()
	var reader := _model_reader()
	XRServer.world_origin = reader.camera.transform
	reader.use_xr = true
	await reader.capture("XR, left eye", false, 0)
	await reader.capture("XR, right eye", false, 1)
	reader.free()
	headset.uninitialize()


func _capture_shapes() -> void:
	var reader := Reader.new(self)
	reader.add_shapes()
	var file := FileAccess.open(_folder.path_join("shapes"), FileAccess.WRITE)
	file.store_buffer(reader.corners.to_byte_array())
	await reader.capture("No MSAA, on shapes", true)
	reader.msaa_3d = Viewport.MSAA_4X
	await reader.capture("4x MSAA, on shapes", true)
	reader.msaa_3d = Viewport.MSAA_8X
	await reader.capture("8x MSAA, on shapes", true)
	reader.free()
