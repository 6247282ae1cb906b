//! What goes wrong gets one line, the stated exit status, and no damage.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::command::{Run, command, quoted, run};
use crate::support::model::{Model, TRIANGLE};

/// Runs `render` over an existing output, which must survive with nothing left beside it.
#[track_caller]
fn assert_refused(flags: &str, adjust: impl Fn(&mut Command), status: i32, cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("kept.png");
    fs::write(&output, "precious").unwrap();
    let mut command = command(&format!("render {flags} -o {}", quoted(&output)));
    adjust(&mut command);
    Run::of(&mut command).refused(status, cause);
    assert_eq!(fs::read(&output).unwrap(), b"precious");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_wrong_call_exits_with_2() {
    let singular = format!("--projection {}", ["1"; 16].join(","));
    for (flags, cause) in [
        ("--size 0x10", "each side at least 1"),
        ("--size 1280", "WxH"),
        ("--eye 1,2,3 --target 1,2,3", "the eye is at the target"),
        ("--eye 1,2", "3 numbers"),
        ("--eye 1,nan,3", "not a finite number"),
        ("--eye 1e300,0,0", "too far out"),
        ("--time inf", "not a finite number"),
        ("--near 10 --far 5", "is not before far"),
        ("--near 0", "greater than 0"),
        ("--near -1", "greater than 0"),
        ("--near 1e-45", "singular"),
        ("--fov 180", "between 0 and 180"),
        ("--fov 0", "between 0 and 180"),
        ("--fov 40 --ortho 3", "cannot be used with"),
        ("--ortho 10 --far inf", "infinite far plane"),
        ("--up 0,0,1 --eye 0,0,5 --target 0,0,0", "line of sight"),
        (&singular, "singular"),
        ("--projection 1,0,0,0,0,-1,0,0,0,0,0,-1,0,0,0.1,0 --depth standard", "--depth reversed"),
        ("--normals star --path subpass", "--path subpass stores none"),
        ("--normals truth --path local-read", "--path local-read stores none"),
        ("--normals best", "one of quad, forward"),
        ("--samples 2", "1 or 4"),
        ("--frames 0", "--frames"),
        ("--pitfall typo", "unproject pitfalls"),
        ("--camera 3", "no camera"),
        ("--colour red", "--colour"),
        ("--sample 4", "; a similar argument exists: '--samples'"),
    ] {
        assert_refused(flags, |_| {}, 2, cause);
    }
    run("model.glb -o picture.png").refused(2, "`unproject render ...`");
    run("--size 64x64 accuracy --json").refused(2, "an option of accuracy, bench; start with");
    run("render").refused(2, "--output");
    run("render -o picture.jpg").refused(2, ".png or .exr");
}

#[test]
fn any_other_failure_exits_with_1() {
    for (flags, cause) in [
        ("missing.glb", "missing.glb"),
        ("courtyrad", "one of courtyard"),
        ("--gpu 63", "unproject devices"),
        ("--gpu nonesuch", "unproject devices"),
        ("--size 100000x10", "past the limit"),
        ("--size 4294967295x4294967295", "past the limit"),
        ("--size 16384x16384 --samples 4 --normals truth", "too little GPU memory"),
        ("--normals missing.glsl", "missing.glsl"),
    ] {
        assert_refused(flags, |_| {}, 1, cause);
    }
}

#[test]
fn no_driver_and_no_layer() {
    let without_driver = |it: &mut Command| {
        it.env("VK_ICD_FILENAMES", "/none.json").env("VK_DRIVER_FILES", "/none.json");
    };
    assert_refused("", without_driver, 1, "no Vulkan driver");
    let without_layer = |it: &mut Command| _ = it.env("VK_LAYER_PATH", "/none");
    assert_refused("", without_layer, 1, "vulkan-validationlayers");

    let mut optional = command("devices --validation auto");
    without_layer(&mut optional);
    assert!(Run::of(&mut optional).succeeded().stdout.contains("llvmpipe"));
}

#[test]
fn an_output_that_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| quoted(&folder.path().join(name));
    run(&format!("render -o {}", path("no/such/folder.png"))).refused(1, "no such folder");
    fs::create_dir(folder.path().join("folder.png")).unwrap();
    run(&format!("render -o {}", path("folder.png"))).refused(1, "not a regular file");
}

#[test]
fn an_output_that_is_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let model = Model::new(&TRIANGLE).save(folder.path());
    let before = fs::read(&model).unwrap();
    fs::hard_link(&model, folder.path().join("model.png")).unwrap();
    let same = quoted(&folder.path().join("model.png"));
    run(&format!("render {same} -o {same}")).refused(2, "also an input");
    #[cfg(unix)]
    {
        let link = folder.path().join("link.png");
        std::os::unix::fs::symlink(&model, &link).unwrap();
        run(&format!("render {} -o {}", quoted(&model), quoted(&link))).refused(2, "also an input");
    }
    assert_eq!(fs::read(&model).unwrap(), before);
}

#[test]
fn an_output_that_is_the_models_texture() {
    let folder = tempfile::tempdir().unwrap();
    let model = Model::new(&TRIANGLE).with("/images/0/uri", "old%20oak.png").save(folder.path());
    let texture = folder.path().join("old oak.png");
    fs::write(&texture, "precious").unwrap();
    run(&format!("render {} -o {}", quoted(&model), quoted(&texture))).refused(2, "also an input");
    assert_eq!(fs::read(&texture).unwrap(), b"precious");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_and_an_interrupt_during_the_write() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    use libc::{SIGALRM, SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("full_disk.so");
    crate::support::files::compile_c_library("tests/suite/full_disk.c", &library);
    let full = |it: &mut Command| {
        it.env("LD_PRELOAD", &library).env("MESA_SHADER_CACHE_DISABLE", "true");
    };
    assert_refused("--size 160x90", full, 1, "No space left");
    for name in ["a.png", "a.exr"] {
        let mut command =
            command(&format!("render --size 160x90 -o {}/{name}", quoted(folder.path())));
        full(&mut command);
        assert_eq!(Run::of(&mut command).stderr.matches("No space left").count(), 1);
    }

    // The same library can send a signal in the middle of the write.
    let output = folder.path().join("kept.png");
    fs::write(&output, "precious").unwrap();
    let line = format!("render --size 160x90 --normals quad -o {}", quoted(&output));
    for signal in [SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGALRM, SIGXFSZ] {
        let mut command = command(&line);
        full(command.env("SIGNAL", signal.to_string()));
        // A shell's background jobs ignore SIGINT, and hand that on.
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            })
        };
        assert_eq!(command.output().unwrap().status.signal(), Some(signal));
        assert_eq!(fs::read(&output).unwrap(), b"precious");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    // One that is ignored stays so.
    let (mut nohup, command) = (Command::new("nohup"), command(&line));
    full(
        nohup.arg(command.get_program()).args(command.get_args()).env("SIGNAL", SIGHUP.to_string()),
    );
    Run::of(&mut nohup).succeeded();
    assert!(image::open(&output).is_ok());
}

#[cfg(unix)]
#[test]
fn an_output_is_written_through_a_link_to_a_file_that_is_not_there_yet() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (target, link) in [("new.png", "b.png"), ("b.png", "a.png"), ("loop.png", "loop.png")] {
        symlink(target, path(link)).unwrap();
    }
    run(&format!("render --size 8x8 -o {}", quoted(&path("a.png")))).succeeded();
    assert!(path("a.png").is_symlink() && image::open(path("new.png")).is_ok());
    run(&format!("render -o {}", quoted(&path("loop.png")))).refused(1, "in a circle");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for line in ["devices", "pitfalls", "accuracy thin --size 16x9 --normals quad", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(command(line).stdout(Stdio::from(writer))).succeeded();
        assert_eq!(run.stderr, "");
    }
}
