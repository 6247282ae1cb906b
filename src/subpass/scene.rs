//! The pipelines that draw a scene's triangles.

use anyhow::Result;

use super::{Formats, SceneConstants};
use crate::camera::Camera;
use crate::geometry::{Geometry, Part, Streams, nearer_wins};
use crate::gpu::{ColorWrite, Commands, GraphicsDesc, Pipeline, Shaders, Target};

pub struct ScenePipelines {
    solid: Pipeline,
    /// None where the scene has no cut-out.
    cutout: Option<Pipeline>,
}

impl ScenePipelines {
    /// Depth and nothing else, so only a cut-out needs a fragment shader.
    pub fn for_depth(
        shaders: &Shaders,
        geometry: &Geometry,
        target: Target,
        formats: Formats,
    ) -> Result<Self> {
        Self::new(geometry, target, formats, |is_cutout| {
            let multisampled = (target.samples.as_raw() > 1).then_some("MULTISAMPLED");
            let vertex = if is_cutout { "scene/cutout.vert" } else { "subpass/scene.vert" };
            let fragment = || shaders.get("scene/cutout.frag", multisampled.as_slice());
            Ok(GraphicsDesc {
                name: "scene depth",
                vertex: shaders.get(vertex, &[])?,
                fragment: is_cutout.then(fragment).transpose()?,
                color: ColorWrite::Nothing,
                ..Default::default()
            })
        })
    }

    /// `shading` gives the name and the shaders, and is told whether they are for the cut-outs.
    pub fn new(
        geometry: &Geometry,
        target: Target,
        formats: Formats,
        shading: impl Fn(bool) -> Result<GraphicsDesc<'static>>,
    ) -> Result<Self> {
        let pipeline = |streams: Streams, sets: &[_]| {
            let desc = GraphicsDesc {
                vertex_input: streams.vertex_input(),
                depth_test: Some(nearer_wins(formats.direction)),
                sets,
                push_constant_bytes: size_of::<SceneConstants>(),
                ..shading(!sets.is_empty())?
            };
            Pipeline::graphics(geometry.gpu(), target, desc)
        };
        let cutout = geometry.masks.first().map(|mask| pipeline(Streams::UvAlpha, &[&mask.set]));
        Ok(Self { solid: pipeline(Streams::Positions, &[])?, cutout: cutout.transpose()? })
    }

    pub fn draw(&self, commands: &Commands, geometry: &Geometry, camera: &Camera) {
        let constants = SceneConstants::new(camera);
        geometry.bind(commands);
        self.solid.bind(commands, &[]);
        self.solid.push(commands, &constants);
        for Part { first_vertex, indices, instances, cutout } in &geometry.parts {
            if let Some(((mask, cutoff), pipeline)) = cutout.zip(self.cutout.as_ref()) {
                pipeline.bind(commands, &[&geometry.masks[mask].set]);
                pipeline.push(commands, &SceneConstants { cutoff, ..constants });
            }
            // SAFETY: the buffers are bound; a file is refused if an index is past a mesh's vertices.
            unsafe {
                commands.drawing().cmd_draw_indexed(
                    commands.buffer,
                    indices.len() as u32,
                    instances.len() as u32,
                    indices.start,
                    *first_vertex as i32,
                    instances.start,
                );
            }
        }
    }
}
