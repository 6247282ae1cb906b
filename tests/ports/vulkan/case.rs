//! Depth that the product drew, with its camera as an engine of other conventions would state it.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::{Format, ImageUsageFlags as Usage};
use clap::Parser;
use glam::{DMat3, DMat4, DVec3, Mat4, Vec3, dvec3};

use crate::analysis::Surfaces;
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::{DepthImage, DepthStep};
use crate::gpu::{DeviceOptions, Gpu, Image, ImageDesc, Shaders, Validation};
use crate::renderer::{DepthSource, Renderer};
use crate::scene::Scene;
use crate::settings::{CameraOptions, DepthFormat, FRAMING_DISTANCE, Normals, Settings, Technique};

pub const REVERSED_DEPTH: u32 = 1;
pub const Z_FROM_MINUS_ONE: u32 = 2;
pub const Y_AGAINST_ROWS: u32 = 4;
pub const D24: u32 = 8;
pub const D16: u32 = 16;
/// No convention of the ports, which need not be told.
const LEFT_HANDED: u32 = 1 << 31;

const CASES: [(&str, [u32; 2], u32); 8] = [
    ("courtyard", [320, 180], 0),
    ("thin --shift 0.3,-0.2", [201, 133], Y_AGAINST_ROWS),
    ("vista", [256, 144], Y_AGAINST_ROWS | LEFT_HANDED),
    ("curves --depth standard --near 1 --far 200", [255, 144], 0),
    (
        "courtyard --depth standard --near 1 --far 200 --depth-format d24",
        [256, 143],
        Z_FROM_MINUS_ONE,
    ),
    ("creases --near 2 --depth-format d16", [256, 144], Y_AGAINST_ROWS),
    ("curves --ortho 6 --depth-format d24", [256, 144], Z_FROM_MINUS_ONE),
    ("courtyard --ortho 14 --depth standard", [256, 144], Y_AGAINST_ROWS | LEFT_HANDED),
];

#[derive(Parser)]
struct Options {
    scene: String,
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    technique: Technique,
}

pub struct Case {
    pub name: String,
    pub depth: Image,
    pub projection: Mat4,
    pub conventions: u32,
    pub is_left_handed: bool,
    /// The product's, at the origin of view space.
    pub camera: Camera,
    pub source: Arc<DepthSource>,
    pub step: DepthStep,
    /// The true normals, in view space.
    pub truth: Vec<Vec3>,
}

pub fn on_a_gpu(test: impl FnOnce(&Arc<Gpu>) -> Result<()>) -> Result<()> {
    let options = DeviceOptions { validation: Some(Validation::On), ..Default::default() };
    let log = Arc::default();
    test(&Gpu::headless(&options, &log)?)?;
    log.check()
}

pub fn cases(gpu: &Arc<Gpu>) -> Result<Vec<Case>> {
    CASES.iter().map(|&(name, size, conventions)| Case::new(gpu, name, size, conventions)).collect()
}

impl Case {
    /// `name` is a scene, and options as on the command line.
    pub fn new(gpu: &Arc<Gpu>, name: &str, size: [u32; 2], conventions: u32) -> Result<Self> {
        let Options { scene, camera, technique } =
            Options::parse_from(["case"].into_iter().chain(name.split(' ')));
        let (scene, format) = (Scene::open(scene)?, technique.depth_format);
        let drawn_by =
            camera.placed(&scene, size, Some(FRAMING_DISTANCE))?.camera(scene.bounds, size)?;
        let settings = Settings { technique, ..Default::default() };
        let (source, settings) =
            (DepthSource::from_scene(gpu, &scene)?, settings.for_measuring(Normals::Truth));
        let drawn = Renderer::measure(&Shaders::default(), &source, &settings, &drawn_by, size)?;

        let sign = |flag: u32| if conventions & flag == 0 { 1.0 } else { -1.0 };
        let mirror = dvec3(1.0, 1.0, sign(LEFT_HANDED));
        let mut theirs_from_ours = DMat4::from_scale(dvec3(1.0, sign(Y_AGAINST_ROWS), 1.0));
        if conventions & Z_FROM_MINUS_ONE != 0 {
            (theirs_from_ours.z_axis.z, theirs_from_ours.w_axis.z) = (2.0, -1.0);
        }
        let projection =
            (theirs_from_ours * drawn_by.clip_from_view * DMat4::from_scale(mirror)).as_mat4();
        let ours = theirs_from_ours.inverse() * projection.as_dmat4();
        let camera = Camera::new(DVec3::ZERO, DMat3::IDENTITY, ours, Some(drawn_by.depth))?;

        let view_from_world =
            (DMat3::from_diagonal(mirror) * drawn_by.world_from_view.transpose()).as_mat3();
        let stored = drawn.position_and_depth.iter().map(|texel| texel[3]).collect();
        let image = DepthImage::new(size, stored, DepthStep::of(format));
        let desc = ImageDesc::new("depth", Format::R32_SFLOAT, size, Usage::SAMPLED);
        let direction = if camera.depth == DepthDirection::Reversed { REVERSED_DEPTH } else { 0 };
        let bits = match format {
            DepthFormat::D32 => 0,
            DepthFormat::D24 => D24,
            DepthFormat::D16 => D16,
        };
        Ok(Self {
            name: name.to_owned(),
            depth: Image::upload(gpu, desc, &image.stored)?,
            projection,
            conventions: conventions & !LEFT_HANDED | direction | bits,
            is_left_handed: conventions & LEFT_HANDED != 0,
            camera,
            step: DepthStep::of(format),
            truth: normals(&drawn).map(|it| view_from_world * it).collect(),
            source: DepthSource::from_depth(gpu, &image, &camera)?,
        })
    }

    pub fn product(&self, estimator: &str, smooth: Option<f64>) -> Result<Surfaces> {
        let mut settings = settings(estimator);
        settings.technique.smooth = smooth;
        let size = self.depth.size;
        Renderer::measure(&Shaders::default(), &self.source, &settings, &self.camera, size)
    }

    /// On 99.9% of the surface, the port is within 0.01 degrees.
    pub fn assert_agrees(&self, what: &str, port: &[Vec3], product: &Surfaces) -> Result<()> {
        let mut angles = degrees_apart(port, &Vec::from_iter(normals(product)));
        angles.sort_by(f64::total_cmp);
        let angle = angles[angles.len() * 999 / 1000];
        println!("{}: {what} is within {angle:.5} degrees", self.name);
        assert!(angle <= 0.01, "{}: {what} is {angle} degrees from the product", self.name);
        Ok(())
    }
}

/// Other options may follow the estimator.
pub fn settings(estimator: &str) -> Settings {
    let words = ["case", "", "--normals"].into_iter().chain(estimator.split(' '));
    let technique = Options::parse_from(words).technique;
    Settings { technique, ..Default::default() }
}

pub fn normals(surfaces: &Surfaces) -> impl Iterator<Item = Vec3> {
    let [width, height] = surfaces.size();
    let at = move |i: u32| surfaces.get(i % width, i / width).map_or(Vec3::ZERO, |it| it.normal);
    (0..width * height).map(at)
}

/// For each pixel of the surface. `ours` must have unit length there, and be zero on the sky.
pub fn degrees_apart(ours: &[Vec3], theirs: &[Vec3]) -> Vec<f64> {
    let mut angles: Vec<f64> = vec![];
    for (a, b) in ours.iter().zip(theirs).map(|(a, b)| (a.as_dvec3(), b.as_dvec3())) {
        assert!((a.length() - b.length()).abs() < 1e-3, "{a} where there is {b}");
        angles.extend((b != DVec3::ZERO).then(|| a.cross(b).length().atan2(a.dot(b)).to_degrees()));
    }
    assert!(angles.len() > ours.len() / 50, "there is hardly any surface");
    angles
}
