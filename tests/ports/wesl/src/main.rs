//! `unproject-wesl ASSETS BEVY_PBR BEVY_RENDER` links the Bevy port's WESL with Bevy's own modules, and
//! validates the result, as Bevy 0.20 does. The last two are those crates' `src` folders.

use std::borrow::Cow;
use std::error::Error;
use std::fs;
use std::path::PathBuf;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use wesl::error::ResolveError;
use wesl::syntax::{ModulePath, PathOrigin};
use wesl::{CompileOptions, Resolver};

/// It calls the functions that the example does not.
const CALLER: &str = "import package::shaders::unproject::{
        unproject_is_sky, unproject_position, unproject_extrapolate, unproject_refined,
    };
    @fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
        let pixel = vec2i(position.xy);
        let sum = unproject_position(pixel) + unproject_extrapolate(pixel) + unproject_refined(pixel);
        return vec4f(sum, f32(unproject_is_sky(pixel)));
    }";

struct Folders([PathBuf; 3]);

impl Resolver for Folders {
    fn resolve_source(&self, path: &ModulePath) -> Result<Cow<'_, str>, ResolveError> {
        let Self([assets, pbr, render]) = self;
        let folder = match &path.origin {
            PathOrigin::Absolute if path.components == ["caller"] => return Ok(CALLER.into()),
            PathOrigin::Absolute => assets,
            PathOrigin::Package(name) if name.ends_with("bevy_pbr") => pbr,
            PathOrigin::Package(name) if name.ends_with("bevy_render") => render,
            _ => return Err(ResolveError::ModuleNotFound(path.clone(), "no such package".into())),
        };
        let source = fs::read_to_string(folder.join(path.components.join("/") + ".wesl"));
        source
            .map(Cow::from)
            .map_err(|it| ResolveError::ModuleNotFound(path.clone(), it.to_string()))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folders = Vec::from_iter(std::env::args().skip(1).map(PathBuf::from));
    let folders = Folders(folders.try_into().map_err(|_| "run scripts/ports")?);
    for shader in ["package::shaders::normals", "package::caller"] {
        for is_multisampled in [false, true] {
            let mut options = CompileOptions { visibility: false, ..Default::default() };
            for (name, value) in [("DEPTH_PREPASS", true), ("MULTISAMPLED", is_multisampled)] {
                options.features.flags.insert(name.to_owned(), value.into());
            }
            let linked = wesl::compile(&shader.parse()?, &options, &folders);
            let wgsl = linked.map_err(|it| it.to_string())?.to_string();
            assert_eq!(wgsl.contains("texture_depth_multisampled_2d"), is_multisampled);
            let module =
                naga::front::wgsl::parse_str(&wgsl).map_err(|it| it.emit_to_string(&wgsl))?;
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module)?;
        }
    }
    Ok(())
}
