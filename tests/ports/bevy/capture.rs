//! `capture FOLDER` draws FOLDER/triangles in Bevy, and saves captures there as main.rs describes them.

use std::fs;
use std::path::PathBuf;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{RenderTarget, ScalingMode, Viewport};
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{AsBindGroup, BufferUsages, TextureFormat};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;

const RESULTS: [&str; 5] = ["depth", "position", "extrapolate", "star", "refined"];
const SIZE: UVec2 = uvec2(640, 360);
const SHADER: Handle<Shader> = bevy::asset::uuid_handle!("0b6f1f0e-53f5-4d43-9c0a-7f1d4a1c2e55");

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Recorder {
    #[storage(0, visibility(fragment))]
    results: Handle<ShaderBuffer>,
}

impl Material for Recorder {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

#[derive(Resource)]
struct Port(#[expect(dead_code, reason = "it keeps the module loaded")] Handle<Shader>);

fn main() -> AppExit {
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(render), MaterialPlugin::<Recorder>::default()))
        .add_systems(Startup, (spawn_scene, spawn_cameras))
        .add_systems(Update, |left: Query<&Readback>, mut exit: MessageWriter<AppExit>| {
            if left.is_empty() {
                exit.write(AppExit::Success);
            }
        })
        .run()
}

fn folder() -> PathBuf {
    std::env::args().nth(1).expect("run scripts/ports --bevy").into()
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it))
}

fn spawn_scene(world: &mut World) {
    let source = Shader::from_wgsl(include_str!("capture.wgsl"), "capture.wgsl");
    world.resource_mut::<Assets<Shader>>().insert(&SHADER, source).unwrap();
    world.insert_resource(Port(world.load_asset("shaders/unproject.wgsl")));

    let corners = Vec::from_iter(floats(&fs::read(folder().join("triangles")).unwrap()));
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.as_chunks::<3>().0.to_vec())
        .with_computed_flat_normals();
    let material = StandardMaterial { cull_mode: None, unlit: true, ..default() };
    let model = (
        Mesh3d(world.add_asset(mesh)),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(material)),
    );
    world.spawn(model);
}

fn spawn_cameras(world: &mut World) {
    let perspective =
        || Projection::from(PerspectiveProjection { fov: 50_f32.to_radians(), ..default() });
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 1.5 };
    let orthographic =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
    let [first, second, third, shared] = [(); 4].map(|()| {
        let format = TextureFormat::Rgba8UnormSrgb;
        world.add_asset(Image::new_target_texture(SIZE.x, SIZE.y, format, None))
    });
    let whole = URect::from_corners(UVec2::ZERO, SIZE);
    // The two halves are so narrow that the model crosses their borders.
    let cameras = [
        ("defaults", first, whole, Msaa::default(), perspective()),
        ("no MSAA", second, whole, Msaa::Off, perspective()),
        ("orthographic", third, whole, Msaa::default(), orthographic.into()),
        (
            "split screen, left",
            shared.clone(),
            URect::new(0, 0, 161, 360),
            Msaa::default(),
            perspective(),
        ),
        (
            "split screen, right",
            shared,
            URect::new(161, 21, 330, 360),
            Msaa::default(),
            perspective(),
        ),
    ];
    for (layer, (name, target, area, msaa, projection)) in (1..).zip(cameras) {
        let viewport =
            Viewport { physical_position: area.min, physical_size: area.size(), ..default() };
        let bytes = area.size().element_product() as usize * RESULTS.len() * size_of::<Vec4>();
        let mut buffer = ShaderBuffer::with_size(bytes, RenderAssetUsages::default());
        buffer.buffer_description.usage |= BufferUsages::COPY_SRC;
        let results = world.add_asset(buffer);
        let recorder = (
            Mesh3d(world.add_asset(Rectangle::new(4.0, 4.0))),
            MeshMaterial3d::<Recorder>(world.add_asset(Recorder { results: results.clone() })),
            Transform::from_xyz(0.0, 0.0, -0.2),
            RenderLayers::layer(layer),
        );
        let eye = vec3(0.6, 0.45, 0.8).normalize() * 1.8;
        world
            .spawn((Camera3d::default(), DepthPrepass, msaa, projection, Name::new(name)))
            .insert(Camera { order: layer as isize, viewport: Some(viewport), ..default() })
            .insert((RenderTarget::from(target), RenderLayers::from_layers(&[0, layer])))
            .insert(Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y))
            .insert(Readback::buffer(results))
            .with_child(recorder)
            .observe(save);
    }
}

fn save(
    readback: On<ReadbackComplete>,
    cameras: Query<(&Name, &Camera, &Msaa, &Transform)>,
    mut commands: Commands,
) -> Result {
    // Nothing is drawn until the shaders are loaded.
    if floats(&readback.data).step_by(4 * RESULTS.len()).all(|depth| depth == 0.0) {
        return Ok(());
    }
    let (name, camera, msaa, transform) = cameras.get(readback.entity)?;
    let path = |extension: &str| folder().join(format!("bevy {name}.{extension}"));
    for (index, result) in RESULTS.iter().enumerate() {
        let texels = readback.data.chunks(size_of::<Vec4>()).skip(index).step_by(RESULTS.len());
        fs::write(path(result), Vec::from_iter(texels.flat_map(|it| &it[..12]).copied()))?;
    }
    // Row 0 is the top. Under MSAA, the first sample stands in for the pixel's centre.
    let size = camera.physical_viewport_size().ok_or("the camera has no target")?;
    let sample = if *msaa == Msaa::Off { Vec2::ZERO } else { vec2(-0.125, -0.375) };
    let shift = Mat4::from_translation((-2.0 * sample / size.as_vec2()).extend(0.0));
    let projection = shift * Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * camera.clip_from_view();
    let description = format!(
        r#"{{"engine": "Bevy", "setting": "{name}", "size": {size}, "projection": {:?}, "view": {:?}}}"#,
        projection.to_cols_array(),
        transform.to_matrix().inverse().to_cols_array(),
    );
    fs::write(path("json"), description)?;
    commands.entity(readback.entity).remove::<Readback>();
    Ok(())
}
