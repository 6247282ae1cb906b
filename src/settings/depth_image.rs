//! What the numbers in a depth image from elsewhere mean.

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use glam::{DMat3, DMat4, DVec4};

use super::values::{self, display_as_flag_value};
use crate::error::require;

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Depth image")]
pub struct DepthImageOptions {
    /// The channel or array that holds depth. RGB or BGR joins the bytes of an 8-bit colour image,
    /// lowest first [default: the only one that may be depth]
    #[arg(long, value_name = "NAME")]
    pub channel: Option<String>,
    /// What the values are. In all but stored depth, zero, NaN, infinity, 65535 in 16 bits and
    /// whatever is outside --near and --far are holes [default: stored; linear with --scale]
    #[arg(long, ignore_case = true)]
    pub encoding: Option<Encoding>,
    /// Short for --encoding linear
    #[arg(long)]
    pub linear: bool,
    /// The values are multiplied by this: 0.001 for millimetres. With --encoding inverse, it is
    /// divided by them
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true)]
    pub scale: Option<f64>,
    /// Added after --scale. With --encoding inverse, it is added to the values first
    #[arg(long, value_name = "N", value_parser = values::finite, allow_hyphen_values = true)]
    pub offset: Option<f64>,
    /// The gap between two values that the source can tell apart, after --scale unless they are
    /// inverse: the noise floor of star, refined and wide [default: measured from the image]
    #[arg(long, value_name = "GAP", value_parser = values::positive, allow_hyphen_values = true)]
    pub step: Option<f64>,
    /// A pinhole camera, in pixels as OpenCV has it: the centre of the first pixel is 0,0. A
    /// negative FY means that the rows run upward. They may be named, divided by the size, or a 3x3
    #[arg(long, value_name = "FX,FY,CX,CY", value_parser = intrinsics, allow_hyphen_values = true,
        conflicts_with_all = ["fov", "ortho", "projection", "shift"])]
    pub intrinsics: Option<[f64; 4]>,
    /// The size of the image that --intrinsics are for; they are scaled from it
    #[arg(long, value_name = "WxH", value_parser = values::size, requires = "intrinsics")]
    pub intrinsics_size: Option<[u32; 2]>,
    /// view_from_world, as 16 numbers by column, of either handedness
    #[arg(long, value_name = "M", value_parser = view_matrix, allow_hyphen_values = true,
        conflicts_with_all = ["eye", "target", "up"])]
    pub view_matrix: Option<DMat4>,
    /// How the view space of --view-matrix lies, where no --projection says so [default: opengl;
    /// --intrinsics need it]
    #[arg(long, ignore_case = true, requires = "view_matrix", conflicts_with = "projection")]
    pub view_axes: Option<ViewAxes>,
    /// The part of the image that was drawn, counted from the file's first row. The camera and
    /// the output are those of that part
    #[arg(long, value_name = "X,Y,W,H", value_parser = viewport, allow_hyphen_values = true)]
    pub viewport: Option<[u32; 4]>,
    /// Which way the y of --projection and --shift points in the image: up for an OpenGL or
    /// Direct3D matrix with the top row first
    #[arg(long, ignore_case = true)]
    pub ndc_y: Option<NdcY>,
    /// Turn the image over first, for a file that has its bottom row first
    #[arg(long)]
    pub flip_rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Encoding {
    /// What a depth attachment holds, in 0..1
    Stored,
    /// Eye depth: the distance along the view axis
    Linear,
    /// The distance along each pixel's own ray
    Radial,
    /// Disparity: eye depth is --scale over the value
    Inverse,
    /// log(1 + eye depth) / log(1 + far), as in three.js's WebGLRenderer
    Log,
    /// log(eye depth / near) / log(far / near), as in three.js's WebGPURenderer
    LogRatio,
    /// log(1 + eye depth - near) / log(1 + far - near), as in Cesium
    LogOffset,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum NdcY {
    /// The first row is at y = 1
    Up,
    /// The first row is at y = -1, as in Vulkan
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ViewAxes {
    /// y is up, and the camera looks down -z
    Opengl,
    /// y is up, and it looks down +z
    Direct3d,
    /// y is down, and it looks down +z
    Opencv,
}

display_as_flag_value!(Encoding, NdcY, ViewAxes);

impl Encoding {
    pub fn is_logarithmic(self) -> bool {
        matches!(self, Self::Log | Self::LogRatio | Self::LogOffset)
    }
}

impl DepthImageOptions {
    /// The encoding that was asked for, or that the other options imply.
    pub fn encoding(&self) -> Result<Encoding> {
        let is_linear = self.linear || self.scale.or(self.offset).is_some();
        let implied = if is_linear { Encoding::Linear } else { Encoding::Stored };
        let encoding = self.encoding.unwrap_or(implied);
        require!(
            !self.linear || encoding == Encoding::Linear,
            "--linear contradicts --encoding {encoding}; leave one out"
        );
        require!(
            self.scale.is_none() || encoding != Encoding::Stored,
            "stored depth has no unit; leave out --scale or --encoding stored"
        );
        require!(
            self.offset.is_none() || !(encoding == Encoding::Stored || encoding.is_logarithmic()),
            "--encoding {encoding} takes no --offset; leave one out"
        );
        Ok(encoding)
    }
}

fn scale(text: &str) -> Result<f64> {
    let factor = values::finite(text)?;
    ensure!(factor != 0.0, "it must not be 0");
    Ok(factor)
}

fn intrinsics(text: &str) -> Result<[f64; 4]> {
    let numbers @ [fx, fy, ..] = match values::numbers(text) {
        Ok(
            [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0] | [fx, 0.0, 0.0, 0.0, fy, 0.0, cx, cy, 1.0],
        ) => [fx, fy, cx, cy],
        Ok(_) => bail!("as a 3x3 it is fx,0,cx,0,fy,cy,0,0,1, or its transpose, with no skew"),
        // RealSense calls the principal point ppx and ppy.
        Err(_) => values::named(&text.replace("pp", "c"), ["fx", "fy", "cx", "cy"])?,
    };
    ensure!(fx > 0.0 && fy != 0.0, "of the focal lengths, fx must be greater than 0 and fy not 0");
    Ok(numbers)
}

fn view_matrix(text: &str) -> Result<DMat4> {
    let typed = values::matrix(text)?;
    // One that was typed by rows has its translation in the last row.
    let matrix = if typed.row(3) == DVec4::W { typed } else { typed.transpose() };
    let axes = DMat3::from_mat4(matrix);
    let is_rigid = (axes * axes.transpose()).abs_diff_eq(DMat3::IDENTITY, 0.01);
    ensure!(is_rigid && matrix.row(3) == DVec4::W, "a view matrix only turns, mirrors and moves");
    Ok(matrix)
}

fn viewport(text: &str) -> Result<[u32; 4]> {
    let numbers = values::named(text, ["x", "y", "width", "height"])?;
    let pixels @ [_, _, width, height] = numbers.map(|number| number as u32);
    let is_whole = pixels.map(f64::from) == numbers && width > 0 && height > 0;
    ensure!(is_whole, "it is in whole pixels, from 0, with each side at least 1");
    Ok(pixels)
}
