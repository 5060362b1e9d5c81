# Draws each job of jobs.json into a picture.
extends SceneTree


func _initialize():
	# TIME stays at zero, and the uniform `time` gives the moment.
	Engine.time_scale = 0.0
	print("Renderer: ", RenderingServer.get_current_rendering_method())
	for job in JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json")):
		print("Drawing ", job.name)
		await draw(job)
		print("Done.")
	quit()


func draw(job):
	var viewport = SubViewport.new()
	viewport.size = Vector2i(job.size[0], job.size[1])
	viewport.transparent_bg = true
	viewport.use_hdr_2d = job.hdr
	viewport.own_world_3d = true
	viewport.msaa_3d = Viewport.MSAA_4X if job.multisample else Viewport.MSAA_DISABLED
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if job.scene:
		stage(viewport, job)
	else:
		var rectangle = ColorRect.new()
		rectangle.size = viewport.size
		rectangle.material = material(job)
		viewport.add_child(rectangle)
	root.add_child(viewport)
	await process_frame
	await RenderingServer.frame_post_draw
	var image = viewport.get_texture().get_image()
	if job.hdr:
		encode(image)
	image.save_png(job.picture)
	viewport.queue_free()


# From premultiplied linear light to premultiplied sRGB.
func encode(image):
	for y in image.get_height():
		for x in image.get_width():
			var pixel = image.get_pixel(x, y)
			var color = (pixel / max(pixel.a, 1e-6)).linear_to_srgb() * pixel.a
			image.set_pixel(x, y, Color(color, pixel.a) + Color(0.5, 0.5, 0.5, 0.5) / 255.0)
	image.convert(Image.FORMAT_RGBA8)


func material(job):
	var made = ShaderMaterial.new()
	made.shader = Shader.new()
	made.shader.code = job.code
	made.set_shader_parameter("time", job.time)
	made.set_shader_parameter("resolution", Vector2(job.size[0], job.size[1]))
	for uniform in job.pictures:
		var picture = Image.load_from_file(job.pictures[uniform])
		if job.hdr:
			picture.generate_mipmaps()
		made.set_shader_parameter(uniform, ImageTexture.create_from_image(picture))
	return made


func mesh_material(job, index, side):
	var made = material(job)
	made.set_shader_parameter("mesh", index)
	made.set_shader_parameter("side", side)
	made.render_priority = 2 * index + (side + 1) / 2
	return made


func stage(viewport, job):
	var camera = Camera3D.new()
	var view = job.scene.camera
	camera.position = Vector3(view.eye[0], view.eye[1], view.eye[2])
	camera.quaternion = Quaternion(view.turn[0], view.turn[1], view.turn[2], view.turn[3])
	camera.set_perspective(view.lens[0], view.lens[1], view.lens[2])
	viewport.add_child(camera)
	for index in job.scene.meshes.size():
		var instance = MeshInstance3D.new()
		instance.mesh = geometry(job.scene.meshes[index])
		instance.extra_cull_margin = 100.0
		instance.material_override = mesh_material(job, index, -1)
		if "next_pass" in job.code:
			instance.material_override.next_pass = mesh_material(job, index, 1)
		viewport.add_child(instance)


func geometry(shape):
	if shape.plane:
		var plane = PlaneMesh.new()
		plane.size = Vector2.ONE
		plane.subdivide_width = shape.plane[0] - 1
		plane.subdivide_depth = shape.plane[1] - 1
		return plane
	# Godot's v runs down, and its triangles turn clockwise.
	var tool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	shape.indices.reverse()
	for index in shape.indices:
		var vertex = shape.vertices[index]
		tool.set_normal(Vector3(vertex[3], vertex[4], vertex[5]))
		tool.set_uv(Vector2(vertex[6], 1.0 - vertex[7]))
		tool.add_vertex(Vector3(vertex[0], vertex[1], vertex[2]))
	return tool.commit()
