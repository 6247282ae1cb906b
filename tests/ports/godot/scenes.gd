extends SceneTree
## Checks the addon's two scenes, and the listing of take-home.md, which is saved as
## listing.gdshader.

const Stage := preload("stage.gd")
const OUTLINE := preload("res://addons/unproject/outline.tscn")


func _initialize() -> void:
	await _check_normals_in_fog()
	await _check_a_grazing_plane()
	await _check_lines()
	quit()


func _expect(is_right: bool, fault: String) -> void:
	if not is_right:
		push_error(fault)


func _check_normals_in_fog() -> void:
	var stage := Stage.new(self)
	stage.add_shapes()
	stage.camera.environment = Environment.new()
	stage.camera.environment.fog_enabled = true
	stage.camera.environment.fog_density = 1.0
	var quad: MeshInstance3D = preload("res://addons/unproject/normals_view.tscn").instantiate()
	stage.add_child(quad)
	var listing := ShaderMaterial.new()
	listing.shader = load("res://tests/listing.gdshader")
	for material: Material in [quad.material_override, listing]:
		quad.material_override = material
		var up := (await stage.picture()).get_pixel(320, 350)
		var error := Vector3(up.r, up.g, up.b).distance_to(Vector3(0.5, 1.0, 0.5))
		_expect(error < 0.02, "the floor's normal is shown as %s" % up)
	stage.free()


## The lengths of the runs of red in a column of the picture.
func _runs(picture: Image, x: int) -> Array[int]:
	var runs: Array[int] = [0]
	for y: int in picture.get_height():
		var color := picture.get_pixel(x, y)
		if color.r > 0.9 and color.g < 0.1:
			runs[-1] += 1
		elif runs[-1] > 0:
			runs.append(0)
	return runs.filter(func(run: int) -> bool: return run > 0)


func _outlined(stage: Stage) -> MeshInstance3D:
	var outline: MeshInstance3D = OUTLINE.instantiate()
	stage.add_child(outline)
	outline.set_instance_shader_parameter("color", Color.RED)
	return outline


## Godot's default near and far planes, and a floor that runs out to the horizon.
func _check_a_grazing_plane() -> void:
	var stage := Stage.new(self)
	stage.add_floor(2000)
	stage.camera.set_perspective(75, 0.05, 4000)
	_outlined(stage).set_instance_shader_parameter("crease_angle", 5.0)
	for height: float in [0.2, 20.0]:
		stage.camera.look_at_from_position(Vector3(3, height, 5), Vector3(-40, 0, -200))
		var picture := await stage.picture()
		for x: int in range(0, 640, 9):
			var runs := _runs(picture, x)
			_expect(runs.size() == 1 and runs[0] <= 4, "a plane has the lines %s" % [runs])
	stage.free()


## From the top down: the floor's far edge, then a box's far edge, its front edge and its foot.
func _check_lines() -> void:
	var stage := Stage.new(self)
	stage.add_floor(10)
	stage.add_mesh(BoxMesh.new(), Transform3D(Basis(), Vector3(0, 0.5, 0)))
	stage.camera.look_at_from_position(Vector3(0, 3, 4), Vector3(0, 0.4, 0))
	var outline := _outlined(stage)
	for msaa: Viewport.MSAA in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		stage.msaa_3d = msaa
		# The width, the crease angle, and how many lines there are.
		for case: Vector3i in [Vector3i(1, 40, 4), Vector3i(5, 85, 4), Vector3i(2, 95, 2)]:
			outline.set_instance_shader_parameter("width", case.x)
			outline.set_instance_shader_parameter("crease_angle", float(case.y))
			var runs := _runs(await stage.picture(), 320)
			var is_right := runs.size() == case.z and runs.count(case.x) == case.z
			_expect(is_right, "%s under MSAA %d gives the lines %s" % [case, msaa, runs])
	stage.free()
