//! The passes that measure the picture: each pane's positions and normals, ground truth, and the
//! copies that bring a few of their pixels to the host.

use std::sync::Arc;

use anyhow::Result;
use glam::{IVec2, UVec2, Vec4};

use crate::analysis::Surface;
use crate::gpu::{Buffer, Commands, Gpu, Image, Use};
use crate::passes::score::{Compared, MeanError, Score};
use crate::passes::truth::Truth;
use crate::renderer::{Pane, Renderer, RendererConfig};
use crate::viewer::state::{Panes, ViewerState};

/// The inspector shows the depths within this many pixels of the inspected one.
pub const PATCH_RADIUS: u32 = 2;
pub const PATCH_SIDE: usize = 2 * PATCH_RADIUS as usize + 1;

type Texel = [f32; 4];

/// They are apart from the window's renderers, whose times are thus those of the picture alone.
pub struct MeterPasses {
    /// One for each pane, where there is ground truth.
    scores: Vec<Score>,
    /// One for each sample count among the panes. A depth image has none.
    references: Vec<Reference>,
    renderers: Vec<Renderer>,
    /// For each pane, the positions and the normals around the inspected pixel.
    patches: Vec<[Buffer; 2]>,
}

/// Ground truth at the first of this many samples, which is where a pane's values are taken.
struct Reference {
    samples: u32,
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
    /// The panes of `state` must keep their values.
    pub fn new(gpu: &Arc<Gpu>, state: &ViewerState) -> Result<Self> {
        let renderers = state.create_renderers(gpu)?;
        let bytes = PATCH_SIDE * PATCH_SIDE * size_of::<Texel>();
        let buffer = || Buffer::readback(gpu, "inspected pixels", bytes);
        let pair = || -> Result<[Buffer; 2]> { Ok([buffer()?, buffer()?]) };
        let patches = renderers.iter().map(|_| pair()).collect::<Result<_>>()?;

        let (mut references, mut scores) = (vec![], vec![]);
        if let Some(geometry) = &state.input.source.geometry {
            let config = RendererConfig { samples: 1, ..state.panes.right().config.clone() };
            let (formats, canvas) = (config.formats(&gpu.adapter)?, renderers[0].picture.size);
            for renderer in &renderers {
                let samples = renderer.config.samples;
                if reference_for(&references, samples).is_none() {
                    let truth = Truth::new(gpu, &state.shaders, formats, geometry, canvas)?;
                    references.push(Reference { samples, truth, texels: pair()? });
                }
                scores.push(Score::new(gpu, &state.shaders, compared(renderer, &references))?);
            }
        }
        Ok(Self { scores, references, renderers, patches })
    }

    /// None of their work may be in flight.
    pub fn resize(mut self, size: [u32; 2]) -> Result<Self> {
        if self.renderers[0].size == size {
            return Ok(self);
        }
        self.renderers =
            self.renderers.drain(..).map(|it| it.resize(size)).collect::<Result<_>>()?;
        for reference in &mut self.references {
            reference.truth.resize(self.renderers[0].picture.size)?;
        }
        for (score, renderer) in self.scores.iter_mut().zip(&self.renderers) {
            score.resize(compared(renderer, &self.references))?;
        }
        Ok(self)
    }

    pub fn record_measurement(&mut self, commands: &Commands, state: &ViewerState) {
        let ViewerState { panes, input, .. } = state;
        for (renderer, pane) in self.renderers.iter_mut().zip(&panes.sides) {
            renderer.record(commands, &pane.camera, &pane.settings);
        }
        let Some(geometry) = &input.source.geometry else { return };
        let canvas = self.renderers[0].picture.size;
        let camera = panes.right().camera.extended(panes.size, canvas);
        for Reference { samples, truth, .. } in &self.references {
            truth.record(commands, geometry, &camera.for_each_sample(*samples, canvas)[..1]);
        }
        for (score, renderer) in self.scores.iter().zip(&self.renderers) {
            let images = compared(renderer, &self.references);
            score.record(commands, images, &camera.rays(canvas), panes.size);
        }
    }

    /// For each pane, after the fence.
    pub fn errors(&self) -> Vec<Option<MeanError>> {
        self.scores.iter().map(Score::read).collect()
    }

    /// It copies from the last measurement, so moving the pointer draws nothing.
    pub fn record_inspection(&self, commands: &Commands, pixel: [u32; 2]) {
        let (corner, size) = patch(pixel, self.renderers[0].size);
        let images = self.renderers.iter().flat_map(values);
        for (image, buffer) in images.zip(self.patches.as_flattened()) {
            image.copy_to(commands, Use::COPY_FROM, buffer, corner.into(), size.into());
        }
        for Reference { truth, texels, .. } in &self.references {
            for (image, buffer) in true_values(truth).into_iter().zip(texels) {
                image.copy_to(commands, Use::SAMPLED, buffer, pixel, [1, 1]);
            }
        }
    }

    /// For each pane, after the fence.
    pub fn inspections(&self, panes: &Panes, pixel: [u32; 2]) -> Vec<Inspection> {
        let (corner, size) = patch(pixel, panes.size);
        let (centre, count) = (UVec2::from(pixel) - corner, size.element_product());
        let offset =
            |index| UVec2::new(index % size.x, index / size.x).as_ivec2() - centre.as_ivec2();
        let centre = (centre.y * size.x + centre.x) as usize;

        let inspect = |(Pane { camera, config, .. }, patches): (&Pane, &[Buffer; 2])| {
            let [positions, normals] =
                patches.each_ref().map(|it| it.mapped::<Texel>(count as usize));
            let surface = Surface::from_texels(camera.eye, positions[centre], normals[centre]);
            let from_eye = Vec4::from(positions[centre]).as_dvec4().with_w(1.0);
            let eye_depth = camera.rays(panes.size).eye_depth_plane.dot(from_eye);
            let truth = reference_for(&self.references, config.samples).and_then(|reference| {
                let [position, encoded] =
                    reference.texels.each_ref().map(|it| it.mapped::<Texel>(1)[0]);
                let normal = (Vec4::from(encoded) * 2.0 - 1.0).into();
                Surface::from_texels(camera.eye, position, normal).filter(|_| position[3] != 0.0)
            });
            Inspection {
                pixel,
                stored_depth: positions[centre][3],
                depths: (0..count).map(offset).zip(positions.iter().map(|it| it[3])).collect(),
                surface: surface.map(|surface| (surface, eye_depth)),
                truth,
                has_confidence: config.normals.has_confidence(),
            }
        };
        panes.sides.iter().zip(&self.patches).map(inspect).collect()
    }
}

/// The corner and the size of the pixels around `pixel` that lie in the picture.
fn patch(pixel: [u32; 2], size: [u32; 2]) -> (UVec2, UVec2) {
    let corner = UVec2::from(pixel).saturating_sub(UVec2::splat(PATCH_RADIUS));
    (corner, (UVec2::from(pixel) + PATCH_RADIUS + 1).min(size.into()) - corner)
}

fn values(renderer: &Renderer) -> [&Image; 2] {
    renderer.values.as_ref().expect("the config keeps values").images.each_ref()
}

fn true_values(truth: &Truth) -> [&Image; 2] {
    [&truth.targets.positions, &truth.targets.normals]
}

fn reference_for(references: &[Reference], samples: u32) -> Option<&Reference> {
    references.iter().find(|reference| reference.samples == samples)
}

fn compared<'a>(renderer: &'a Renderer, references: &'a [Reference]) -> Compared<'a> {
    let reference = reference_for(references, renderer.config.samples).expect("each count has one");
    Compared { values: values(renderer), truth: true_values(&reference.truth) }
}
