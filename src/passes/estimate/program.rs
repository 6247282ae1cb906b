//! Which shaders an estimator runs, and with which macros.

use anyhow::Result;

use crate::depth_image::DepthStep;
use crate::gpu::{PlugIn, Shaders, Variant, glsl};
use crate::settings::{DepthFormat, DepthPath, Kernel, Normals, TunedKernel};

/// The shader of one pass over stored depth.
pub struct Program {
    pub file: &'static str,
    pub variant: Variant,
    /// The pixels that a work group writes. None for a fragment shader.
    pub tile: Option<[u32; 2]>,
    pub kernel: Kernel,
    /// Whether it writes sixteen bytes a pixel in place of four.
    pub floats: bool,
}

impl Program {
    /// The passes of anything but ground truth, in their order. `kernel` is one that it has.
    pub fn of(
        normals: &Normals,
        path: DepthPath,
        kernel: Kernel,
        step: DepthStep,
        floats: bool,
    ) -> Vec<Self> {
        let bare = Variant::default().defining(step.is_uneven().then_some("HAS_UNEVEN_STEPS"));
        let is_users = matches!(normals, Normals::File(_));
        let plugged = Variant { plug_in: plug_in(normals), ..bare.clone() }
            .defining(is_users.then_some("USER"));
        let last = match normals.row().and_then(|row| row.tuned).filter(|_| kernel == Kernel::Tuned)
        {
            None => Self::plain(path, plugged),
            Some(TunedKernel::Block) => Self::tuned("normals/tuned/block.comp", plugged, [64, 16]),
            Some(TunedKernel::Refined) => {
                Self::tuned("normals/tuned/refined.comp", bare.clone(), [64, 16])
            }
        };
        let first = normals.row().and_then(|row| row.first_pass);
        let first = first.map(|name| Self::plain(path, bare.defining([name])).with_floats(true));
        first.into_iter().chain([last.with_floats(floats)]).collect()
    }

    pub fn plain(path: DepthPath, variant: Variant) -> Self {
        let (file, tile) = match path {
            DepthPath::Compute => ("normals/estimate.comp", Some([32, 4])),
            _ => ("normals/estimate.frag", None),
        };
        Self { file, variant, tile, kernel: Kernel::Plain, floats: false }
    }

    pub fn tuned(file: &'static str, variant: Variant, tile: [u32; 2]) -> Self {
        Self { file, variant, tile: Some(tile), kernel: Kernel::Tuned, floats: false }
    }

    fn with_floats(self, floats: bool) -> Self {
        Self { variant: self.variant.defining(floats.then_some("FLOATS")), floats, ..self }
    }

    pub(super) fn spirv(&self, shaders: &Shaders) -> Result<Vec<u32>> {
        let needs_fragments =
            |source: String| ["dFd", "fwidth", "gl_FragCoord"].iter().any(|it| source.contains(it));
        shaders.variant(self.file, &self.variant).map_err(|error| match &self.variant.plug_in {
            Some(PlugIn::Users(file))
                if self.tile.is_some() && glsl::read(file).is_ok_and(needs_fragments) =>
            {
                error.context(
                    "a compute shader has no derivatives and no gl_FragCoord; use --path fragment",
                )
            }
            _ => error,
        })
    }
}

/// The variant of `subpass/surface.glsl` that runs an estimator, if that needs a file of its own.
pub fn in_subpass(normals: &Normals, format: DepthFormat) -> Variant {
    let mut variant = Variant::default();
    if normals.subpass_needs().is_some() {
        variant.plug_in = plug_in(normals);
        if format != DepthFormat::D32 {
            variant.macros.insert("UNORM_STEP".into(), format!("exp2(-{}.0)", format.bits()));
        }
    }
    variant
}

fn plug_in(normals: &Normals) -> Option<PlugIn> {
    match normals {
        Normals::BuiltIn(estimator) => Some(PlugIn::Own(estimator.row().file())),
        Normals::File(path) => Some(PlugIn::Users(path.clone())),
        Normals::Truth => None,
    }
}
