//! A split screen with Bevy's default MSAA, and a pane that shows the normals behind it.

use bevy::camera::Viewport;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct NormalsPane {}

impl Material for NormalsPane {
    fn fragment_shader() -> ShaderRef {
        // From Bevy 0.20 on, name normals.wesl.
        "shaders/normals.wgsl".into()
    }

    /// This keeps the pane out of the prepass, so that it finds the scene and not itself.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, MaterialPlugin::<NormalsPane>::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, split_screen)
        .run()
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut panes: ResMut<Assets<NormalsPane>>,
) {
    let stone = MeshMaterial3d(materials.add(Color::srgb(0.9, 0.85, 0.8)));
    for (mesh, place) in [
        (meshes.add(Cuboid::new(6.0, 0.2, 6.0)), vec3(0.0, -0.6, 0.0)),
        (meshes.add(Cuboid::default()), vec3(-0.8, 0.0, 0.0)),
        (meshes.add(Sphere::default()), vec3(0.8, 0.0, 0.0)),
    ] {
        commands.spawn((Mesh3d(mesh), stone.clone(), Transform::from_translation(place)));
    }
    commands.spawn((PointLight::default(), Transform::from_xyz(2.0, 5.0, 4.0)));
    commands.spawn((
        Mesh3d(meshes.add(Rectangle::new(1.6, 1.4))),
        MeshMaterial3d(panes.add(NormalsPane {})),
        Transform::from_xyz(0.0, 0.4, 1.0),
    ));
    for (order, eye) in [(0, vec3(-1.5, 2.0, 5.0)), (1, vec3(2.0, 1.2, 4.5))] {
        commands.spawn((
            Camera3d::default(),
            Camera { order, ..default() },
            DepthPrepass,
            Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y),
        ));
    }
}

fn split_screen(window: Single<&Window>, cameras: Query<&mut Camera>) {
    let physical_size = (window.physical_size() / uvec2(2, 1)).max(UVec2::ONE);
    for mut camera in cameras {
        let physical_position = uvec2(camera.order as u32 * physical_size.x, 0);
        camera.viewport = Some(Viewport { physical_position, physical_size, ..default() });
    }
}
