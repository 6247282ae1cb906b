//! Each misuse of a safe function is stopped before it reaches the driver.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags as Usage};

use super::*;

#[test]
fn misuse_never_reaches_the_driver() -> anyhow::Result<()> {
    let options = DeviceOptions { validation: Some(Validation::On), ..Default::default() };
    let log = Arc::default();
    let gpu = &Gpu::headless(&options, &log)?;
    let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
    let image = |format, size| Image::new(gpu, ImageDesc::new("image", format, size, usage));
    assert!(image(Format::R8_UNORM, [1 << 20, 1]).is_err());
    assert!(image(Format::D16_UNORM, [8, 8]).is_err());

    let (image, buffer) = (image(Format::R8_UNORM, [8, 8])?, Buffer::uniform(gpu, "buffer", 16)?);
    let set = DescriptorSet::new(gpu, "set", &[Binding::Uniforms(&buffer)])?;
    let pass = SinglePass::new(gpu, SinglePassDesc::new("pass", &[Format::R32_SFLOAT]))?;
    let vertex = Shaders::default().get("subpass/fullscreen.vert", &[])?;
    let desc = GraphicsDesc { vertex, color: ColorWrite::Nothing, ..Default::default() };
    let pipeline = Pipeline::graphics(gpu, pass.target, desc)?;
    let stopped = |cause: &str, misuse: &dyn Fn(&Commands)| {
        let run = AssertUnwindSafe(|| Commands::run_once(gpu, "misuse", misuse));
        let panic = catch_unwind(run).expect_err(cause);
        let message = panic.downcast_ref::<String>().map(String::as_str);
        assert!(message.or(panic.downcast_ref().copied()).unwrap().contains(cause));
    };
    stopped("not within", &|it| image.copy_to(it, Use::COPY_FROM, &buffer, [7, 7], [2, 1]));
    stopped("too small", &|it| image.copy_to(it, Use::COPY_FROM, &buffer, [0, 0], [8, 3]));
    stopped("do not fit", &|it| pipeline.bind(it, &[&set]));
    stopped("images do not fit", &|_| _ = pass.framebuffer("wrong format", &[&image], 0));
    stopped("a render pass", &|it| {
        pipeline.bind(it, &[]);
        pipeline.draw(it, 3);
    });
    stopped("another size", &|it| pipeline.push(it, &0_u32));
    stopped("bind the pipeline", &|it| it.render_pass([8, 8], || pipeline.draw(it, 3)));
    stopped("under way", &|it| it.render_pass([8, 8], || buffer.update(it, &0_u32)));
    stopped("begin before", &|_| buffer.update(&Commands::new(gpu, "idle").unwrap(), &0_u32));
    log.check()
}
