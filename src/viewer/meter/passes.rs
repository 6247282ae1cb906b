//! The passes that measure the picture: each pane's positions and normals, ground truth, and the
//! copies that bring a few of their pixels to the host.

use anyhow::Result;
use glam::{IVec2, UVec2, Vec4};

use super::score::{MeanError, Score};
use crate::analysis::Surface;
use crate::gpu::{Buffer, Commands, Image, Use};
use crate::passes::truth::Truth;
use crate::renderer::{Pane, Renderer, RendererConfig};
use crate::viewer::state::ViewerState;

/// The inspector shows the depths within this many pixels of the inspected one.
pub const PATCH_RADIUS: u32 = 2;
pub const PATCH_SIDE: usize = 2 * PATCH_RADIUS as usize + 1;

type Texel = [f32; 4];

/// Those of one pane. They are apart from the window's renderer, whose times are thus those of the
/// picture alone.
pub struct MeterPasses {
    /// None for a depth image.
    reference: Option<Reference>,
    renderer: Renderer,
    /// The positions and the normals around the inspected pixel.
    patches: [Buffer; 2],
}

/// Ground truth at the pane's first sample, which is where its values are taken.
struct Reference {
    score: Score,
    truth: Truth,
    /// The position and the normal of the inspected pixel.
    texels: [Buffer; 2],
}

/// One pixel of one pane.
pub struct Inspection {
    pub pixel: [u32; 2],
    pub stored_depth: f32,
    /// The stored depths around it, by rows, with their offsets. None lies off the picture.
    pub depths: Vec<(IVec2, f32)>,
    /// With its eye depth. `None` on the sky.
    pub surface: Option<(Surface, f64)>,
    /// `None` on the sky, and for a depth image.
    pub truth: Option<Surface>,
    pub has_confidence: bool,
}

impl MeterPasses {
    /// The renderer must keep its values.
    pub fn new(state: &ViewerState, renderer: Renderer) -> Result<Self> {
        let (ViewerState { shaders, input, .. }, gpu) = (state, state.input.source.gpu());
        let bytes = PATCH_SIDE * PATCH_SIDE * size_of::<Texel>();
        let buffer = || Buffer::readback(gpu, "inspected pixels", bytes);
        let mut reference = None;
        if let Some(geometry) = input.source.geometry() {
            let config = RendererConfig { samples: 1, ..state.panes.right().config.clone() };
            let formats = config.formats(&gpu.adapter)?;
            let truth = Truth::new(shaders, geometry, formats, renderer.picture.size)?;
            let score = Score::new(shaders, values(&renderer), [&truth.positions, &truth.normals])?;
            reference = Some(Reference { score, truth, texels: [buffer()?, buffer()?] });
        }
        Ok(Self { reference, renderer, patches: [buffer()?, buffer()?] })
    }

    pub fn record_measurement(&mut self, commands: &Commands, state: &ViewerState, pane: &Pane) {
        self.renderer.record(commands, &pane.camera, &pane.settings);
        let (size, canvas) = (self.renderer.size, self.renderer.picture.size);
        let camera = state.panes.right().camera.extended(size, canvas);
        if let Some((reference, geometry)) =
            self.reference.as_ref().zip(state.input.source.geometry())
        {
            let cameras = camera.for_each_sample(pane.config.samples, canvas);
            reference.truth.record(commands, geometry, &cameras[..1]);
            reference.score.record(commands, values(&self.renderer), &camera.rays(canvas), size);
        }
    }

    /// After the fence. `None` for a depth image, and `Some(None)` where the picture is all sky.
    pub fn error(&self) -> Option<Option<MeanError>> {
        self.reference.as_ref().map(|reference| reference.score.read())
    }

    /// It copies from the last measurement, so moving the pointer draws nothing.
    pub fn record_inspection(&self, commands: &Commands, pixel: [u32; 2]) {
        let (corner, size) = patch(pixel, self.renderer.size);
        for (image, buffer) in values(&self.renderer).iter().zip(&self.patches) {
            image.copy_to(commands, Use::COPY_FROM, buffer, corner.into(), size.into());
        }
        if let Some(Reference { truth, texels, .. }) = &self.reference {
            truth.positions.copy_to(commands, Use::SAMPLED, &texels[0], pixel, [1, 1]);
            truth.normals.copy_to(commands, Use::SAMPLED, &texels[1], pixel, [1, 1]);
        }
    }

    /// After the fence.
    pub fn inspection(&self, Pane { camera, config, .. }: &Pane, pixel: [u32; 2]) -> Inspection {
        let (corner, size) = patch(pixel, self.renderer.size);
        let (centre, count) = (UVec2::from(pixel) - corner, size.element_product());
        let offset =
            |index| UVec2::new(index % size.x, index / size.x).as_ivec2() - centre.as_ivec2();
        let centre = (centre.y * size.x + centre.x) as usize;

        let [positions, normals] =
            self.patches.each_ref().map(|it| it.mapped::<Texel>(count as usize));
        let position = Vec4::from(positions[centre]);
        let surface = Surface::from_texels(camera.eye, position, normals[centre].into());
        let from_eye = position.as_dvec4().with_w(1.0);
        let eye_depth = camera.rays(self.renderer.size).eye_depth_plane.dot(from_eye);
        let truth = self.reference.as_ref().and_then(|reference| {
            let [position, encoded] =
                reference.texels.each_ref().map(|it| Vec4::from(it.mapped::<Texel>(1)[0]));
            let normal = encoded * 2.0 - 1.0;
            Surface::from_texels(camera.eye, position, normal).filter(|_| position.w != 0.0)
        });
        Inspection {
            pixel,
            stored_depth: position.w,
            depths: (0..count).map(offset).zip(positions.iter().map(|it| it[3])).collect(),
            surface: surface.map(|surface| (surface, eye_depth)),
            truth,
            has_confidence: config.normals.has_confidence(),
        }
    }
}

/// The corner and the size of the pixels around `pixel` that lie in the picture.
fn patch(pixel: [u32; 2], size: [u32; 2]) -> (UVec2, UVec2) {
    let corner = UVec2::from(pixel).saturating_sub(UVec2::splat(PATCH_RADIUS));
    (corner, (UVec2::from(pixel) + PATCH_RADIUS + 1).min(size.into()) - corner)
}

fn values(renderer: &Renderer) -> &[Image; 2] {
    &renderer.values.as_ref().expect("the config keeps values").images
}
