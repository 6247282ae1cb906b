//! The command that writes the picture which the window shows.

use std::fmt::Display;
use std::path::{self, Path};

use anyhow::{Context, Result};

use crate::renderer::Contents;
use crate::scene::builtin;
use crate::settings::{DepthImageOptions, Normals, Settings};
use crate::viewer::state::ViewerState;

/// Quoted for a POSIX shell. Paths are absolute, so that it works from any folder.
pub fn reproducing(state: &ViewerState, gpu: Option<&str>, output: &Path) -> Result<String> {
    let (file, panes) = (&state.input.file, &state.panes);
    let is_built_in =
        builtin::NAMES.iter().any(|it| file.name.as_os_str().eq_ignore_ascii_case(it));
    let name = if is_built_in { file.short_name() } else { absolute(&file.name)? };
    let command = if file.scene().is_some() { "render" } else { "convert" };
    let mut words = Words(vec!["unproject".to_owned(), command.to_owned(), name]);
    if let Contents::Depth(_, options) = &file.contents {
        words.depth_image(options);
    }
    // The clock keeps its time in a view that stands still, where `render` would warn of it.
    let time = if panes.resolved.show().takes("time") { panes.resolved.time } else { 0.0 };
    let size = file.scene().map(|_| panes.size);
    words.settings(&Settings { size, time, ..panes.resolved.clone() })?;
    words.flag("gpu", gpu);
    words.flag("shaders", state.shaders.folder().map(absolute).transpose()?);
    words.0.extend(["-o".to_owned(), output.display().to_string()]);
    Ok(shlex::try_join(words.0.iter().map(String::as_str))?)
}

struct Words(Vec<String>);

// A new flag needs a line here. The test below fails until it has one.
impl Words {
    fn settings(&mut self, settings: &Settings) -> Result<()> {
        let Settings { compare, pitfall, technique, camera, effects, .. } = settings;
        let default = Settings::default();
        self.flag("size", settings.size.map(|[width, height]| format!("{width}x{height}")));
        self.flag("show", settings.show);
        self.unless_default("time", settings.time, default.time);
        self.normals("compare", compare)?;
        self.flag("pitfall", pitfall.map(|pitfall| pitfall.name));
        self.flag("split", settings.split.filter(|_| compare.is_some() || pitfall.is_some()));

        self.normals("normals", &technique.normals)?;
        self.flag("smooth", technique.smooth);
        self.flag("path", technique.path);
        self.unless_default("kernel", technique.kernel, default.technique.kernel);
        self.unless_default("position", technique.position, default.technique.position);
        self.unless_default("depth-format", technique.depth_format, default.technique.depth_format);
        self.flag("samples", technique.samples);

        self.numbers("eye", camera.eye.map(|it| it.to_array()));
        self.numbers("target", camera.target.map(|it| it.to_array()));
        self.numbers("up", camera.up.map(|it| it.to_array()));
        self.flag("camera", camera.camera.as_ref());
        self.flag("fov", camera.fov);
        self.flag("ortho", camera.ortho);
        self.flag("near", camera.near);
        self.flag("far", camera.far);
        self.numbers("shift", camera.shift.map(|it| it.to_array()));
        self.numbers("projection", camera.projection.map(|it| it.to_cols_array()));
        self.flag("depth", camera.depth);
        self.flag("ndc", camera.ndc);

        self.numbers("sun", effects.sun.map(|it| it.to_array()));
        self.flag("metre", effects.metre);
        let hex = |[red, green, blue]: [u8; 3]| format!("{red:02x}{green:02x}{blue:02x}");
        self.flag("line-colour", effects.line_colour.map(hex));
        self.flag("line-width", effects.line_width);
        self.flag("crease", effects.crease);
        self.numbers("glass", effects.glass.map(|it| it.to_array()));
        self.flag("glass-radius", effects.glass_radius);
        self.flag("water-level", effects.water_level);
        self.flag("waves", effects.waves);
        for drop in &effects.drops {
            self.numbers("drop", Some([drop.place.x, drop.place.y, drop.time]));
        }
        self.numbers("area-centre", effects.area_centre.map(|it| it.to_array()));
        self.flag("area-size", effects.area_size);
        self.unless_default("projector-turn", effects.projector_turn, 0.0);
        self.flag("texture", effects.texture.as_deref().map(absolute).transpose()?);
        Ok(())
    }

    fn depth_image(&mut self, options: &DepthImageOptions) {
        self.flag("channel", options.channel.as_ref());
        self.flag("encoding", options.encoding);
        self.flag("ndc-y", options.ndc_y);
        self.flag("scale", options.scale);
        self.flag("step", options.step);
        self.flag("offset", options.offset);
        self.numbers("intrinsics", options.intrinsics);
        self.flag("intrinsics-size", options.intrinsics_size.map(|[w, h]| format!("{w}x{h}")));
        self.numbers("view-matrix", options.view_matrix.map(|it| it.to_cols_array()));
        self.flag("view-axes", options.view_axes);
        self.numbers("viewport", options.viewport.map(|it| it.map(f64::from)));
        self.0.extend(options.linear.then(|| "--linear".to_owned()));
        self.0.extend(options.flip_rows.then(|| "--flip-rows".to_owned()));
    }

    fn normals(&mut self, name: &str, normals: &Option<Normals>) -> Result<()> {
        match normals {
            Some(Normals::File(path)) => self.flag(name, Some(absolute(path)?)),
            _ => self.flag(name, normals.as_ref()),
        }
        Ok(())
    }

    /// Rust prints the shortest digits that parse back to the same number.
    fn numbers<const N: usize>(&mut self, name: &str, numbers: Option<[f64; N]>) {
        self.flag(name, numbers.map(|numbers| numbers.map(|it| it.to_string()).join(",")));
    }

    fn unless_default<T: Display + PartialEq>(&mut self, name: &str, value: T, default: T) {
        self.flag(name, (value != default).then_some(value));
    }

    fn flag(&mut self, name: &str, value: Option<impl Display>) {
        self.0.extend(value.iter().flat_map(|value| [format!("--{name}"), value.to_string()]));
    }
}

fn absolute(path: &Path) -> Result<String> {
    let path = path::absolute(path)?;
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    Ok(text
        .with_context(|| format!("the name {path:?} is not printable; rename the file"))?
        .to_owned())
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command};

    use super::*;
    use crate::viewer::state::InputOptions;

    #[test]
    fn every_setting_survives_being_printed_and_parsed() {
        let lines = [
            "--size 3x5 --show depth --time -0.1 --compare truth --split 0.3 --normals star",
            "--path fragment --kernel plain --position ray --depth-format d16 --samples 4",
            "--eye -1,0.30000000000000004,1e-9 --target 4,5,6 --up 1,0,0 --fov 33 --far inf",
            "--pitfall y-flip --camera 2 --ortho 3 --near -1 --shift -0.5,0 --depth standard",
            "--sun 0,1,0 --glass -1,2,3 --glass-radius 2 --water-level -4 --waves 0.5",
            "--drop -1,2,3 --drop 4,5 --area-centre -1,2 --area-size 3 --projector-turn -30",
            "--ndc gl --projection 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16",
            "--channel R --linear --scale 0.001 --step 2 --intrinsics 5,6,7,8 --flip-rows",
            "--encoding inverse --ndc-y up --offset -2 --intrinsics 5,6,7,8 --intrinsics-size 4x3",
            "--viewport 1,2,3,4 --view-axes opencv --view-matrix 0,1,0,0,1,0,0,0,0,0,1,0,2,3,4,1",
            "--metre 2 --texture /a.png --smooth 37.5 --line-colour 01a0ff --line-width 3 --crease 20",
        ];
        for line in lines {
            let (parsed, mut words) = (InputOptions::parse(line).unwrap(), Words(vec![]));
            words.depth_image(&parsed.depth_image);
            words.settings(&parsed.settings).unwrap();
            assert_eq!(InputOptions::parse(&words.0.join(" ")).unwrap(), parsed);
        }
        let command = InputOptions::augment_args(Command::new(""));
        for flag in command.get_arguments().filter_map(|it| it.get_long()) {
            let is_tried = lines.join(" ").split(' ').any(|it| it == format!("--{flag}"));
            assert!(is_tried, "print --{flag} in `Words`, and add it to a line of this test");
        }
    }
}
