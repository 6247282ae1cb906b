//! What a view is made of: draws that shade from the reconstruction, the same on every path
//! (`include/view.glsl`).
//!
//! Set 0 is the depth's source. Set 1 is the frame's uniforms, the draw's parameters and its images.
//! Set 2, if there is one, holds images of the picture's size.

use std::sync::Arc;

use anyhow::Result;
use bytemuck::Pod;
use glam::{Mat4, UVec2, Vec2, Vec4};

use crate::camera::Camera;
use crate::gpu::{Binding, Buffer, ColorWrite, Commands, DescriptorSet, Gpu, GraphicsDesc};
use crate::gpu::{Pipeline, Shaders, Target, Variant, shader_block};
use crate::scene::{Bounds, EffectAnchor};
use crate::settings::EffectOptions;
use crate::subpass::InverseConstants;

/// Where views draw, and how depth reaches them.
pub struct ViewContext<'a> {
    pub gpu: &'a Arc<Gpu>,
    pub shaders: &'a Shaders,
    pub target: Target,
    pub source: &'a DescriptorSet,
    /// Of `include/view.glsl`.
    pub variant: Variant,
    /// Holds [`FrameUniforms`].
    pub frame_uniforms: &'a Buffer,
    /// True normals and positions, for a view that shows an error.
    pub truth: Option<&'a DescriptorSet>,
}

/// One frame's data.
pub struct Frame<'a> {
    /// The camera of the whole canvas.
    pub camera: Camera,
    pub size: [u32; 2],
    /// `size`, rounded up to even.
    pub canvas: [u32; 2],
    pub time: f64,
    /// It only moves a simulation on, and nothing will be drawn.
    pub is_replay: bool,
    pub options: &'a EffectOptions,
    pub bounds: Bounds,
    pub anchor: EffectAnchor,
}

#[derive(Default)]
pub struct ViewDesc<'a> {
    /// It names the objects and the timer.
    pub name: &'static str,
    /// A vertex shader, and how many vertices to draw. By default, a fullscreen triangle.
    pub vertex: Option<(&'a str, u32)>,
    pub fragment: &'a str,
    pub color: ColorWrite,
    /// The size of the uniform block at set 1, binding 1.
    pub parameter_bytes: usize,
    /// Set 1, from binding 2 on.
    pub images: &'a [Binding<'a>],
    pub set_2: Option<&'a DescriptorSet>,
}

impl<'a> ViewDesc<'a> {
    pub fn new(name: &'static str, fragment: &'a str) -> Self {
        Self { name, fragment, ..Default::default() }
    }
}

/// Fills a view's uniform buffers and images, outside any render pass. It owns what they need.
type Update = dyn FnMut(&Commands, &Frame, &[ViewDraw]);

pub struct ViewPass {
    draws: Vec<ViewDraw>,
    update: Box<Update>,
}

impl ViewPass {
    pub fn new<const N: usize>(
        draws: [ViewDraw; N],
        mut update: impl FnMut(&Commands, &Frame, &[ViewDraw; N]) + 'static,
    ) -> Self {
        let update = move |commands: &Commands, frame: &Frame, draws: &[ViewDraw]| {
            update(commands, frame, draws.try_into().expect("they are the same draws"))
        };
        Self { draws: draws.into(), update: Box::new(update) }
    }

    /// One fullscreen draw, whose uniform block is what `parameters` gives for each frame.
    pub fn fullscreen<T: Pod>(
        context: &ViewContext,
        desc: ViewDesc,
        parameters: impl Fn(&Frame) -> T + 'static,
    ) -> Result<Self> {
        let draw = ViewDraw::new(context, ViewDesc { parameter_bytes: size_of::<T>(), ..desc })?;
        Ok(Self::new([draw], move |commands, frame, [draw]| {
            draw.parameters.update(commands, &parameters(frame))
        }))
    }

    pub fn update(&mut self, commands: &Commands, frame: &Frame) {
        (self.update)(commands, frame, &self.draws);
    }

    pub fn draw(
        &self,
        commands: &Commands,
        frame: &Frame,
        source: &DescriptorSet,
        truth: Option<&DescriptorSet>,
    ) {
        self.draws.iter().for_each(|draw| draw.draw(commands, frame, source, truth));
    }
}

pub struct ViewDraw {
    name: &'static str,
    vertices: u32,
    has_set_2: bool,
    pipeline: Pipeline,
    set: DescriptorSet,
    pub parameters: Buffer,
}

impl ViewDraw {
    pub fn new(context: &ViewContext, desc: ViewDesc) -> Result<Self> {
        let (gpu, name) = (context.gpu, desc.name);
        let parameters = Buffer::uniform(gpu, name, desc.parameter_bytes)?;
        let uniforms = [context.frame_uniforms, &parameters].map(Binding::Uniforms);
        let set = DescriptorSet::new(gpu, name, &[&uniforms, desc.images].concat())?;
        let sets = Vec::from_iter([context.source, &set].into_iter().chain(desc.set_2));
        let (vertex, vertices) = desc.vertex.unwrap_or(("subpass/fullscreen.vert", 3));
        let pipeline = GraphicsDesc {
            name,
            vertex: context.shaders.get(vertex, &[])?,
            fragment: Some(context.shaders.variant(desc.fragment, &context.variant)?),
            color: desc.color,
            sets: &sets,
            push_constant_bytes: size_of::<InverseConstants>(),
            ..Default::default()
        };
        let pipeline = Pipeline::graphics(gpu, context.target, pipeline)?;
        Ok(Self { name, vertices, has_set_2: desc.set_2.is_some(), pipeline, set, parameters })
    }

    pub fn draw(
        &self,
        commands: &Commands,
        frame: &Frame,
        source: &DescriptorSet,
        set_2: Option<&DescriptorSet>,
    ) {
        let sets = [source, &self.set].into_iter().chain(set_2.filter(|_| self.has_set_2));
        commands.timed(self.name, || {
            self.pipeline.bind(commands, &Vec::from_iter(sets));
            self.pipeline.push(commands, &InverseConstants::new(&frame.camera, frame.canvas));
            self.pipeline.draw(commands, self.vertices);
        });
    }
}

/// The constants of `include/frame.glsl`, in their order.
#[derive(Clone, Copy)]
pub enum PositionSource {
    ByMatrix,
    ByRay,
    FromGBuffer,
}

shader_block! {
    /// For `include/frame.glsl`.
    pub struct FrameUniforms {
        pub clip_from_eye_relative: Mat4,
        pub ray_point_from_pixel: [Vec4; 3],
        pub eye_depth_plane: Vec4,
        pub eye_depth_numerator: Vec4,
        pub eye_depth_denominator: Vec4,
        pub ray_centre: Vec4,
        pub size: Vec2,
        pub position_source: u32,
        pub time: f32,
        pub metre: f32,
        pub padding: [f32; 3],
    }
}

impl FrameUniforms {
    pub fn new(frame: &Frame, position_source: PositionSource) -> Self {
        let rays = frame.camera.rays(frame.canvas);
        let eye_relative_from_pixel = frame.camera.eye_relative_from_pixel(frame.canvas);
        Self {
            clip_from_eye_relative: frame.camera.clip_from_eye_relative().as_mat4(),
            ray_point_from_pixel: [0, 1, 2]
                .map(|i| rays.point_from_pixel.col(i).as_vec3().extend(0.0)),
            eye_depth_plane: rays.eye_depth_plane.as_vec4(),
            eye_depth_numerator: (eye_relative_from_pixel.transpose() * rays.eye_depth_plane)
                .as_vec4(),
            eye_depth_denominator: eye_relative_from_pixel.row(3).as_vec4(),
            ray_centre: rays.centre.as_vec4(),
            size: UVec2::from(frame.size).as_vec2(),
            position_source: position_source as u32,
            time: frame.time as f32,
            metre: frame.options.scaled(frame.anchor).metre as f32,
            padding: [0.0; 3],
        }
    }
}
