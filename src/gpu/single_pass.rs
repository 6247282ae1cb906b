//! A render pass of one subpass. It changes no layout: the barriers around it do.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store};

use super::{Commands, Gpu, Image, Owned, Pass, Target, Use, extent};

/// The attachments, in the order that a framebuffer lists them.
#[derive(Clone, Copy)]
pub struct SinglePassDesc<'a> {
    pub name: &'a str,
    pub colors: &'a [vk::Format],
    /// Whether colours are cleared to zero. If not, a pixel that no draw covers is undefined.
    pub clear_colors: bool,
    /// The format, the depth that it is cleared to, and whether it is kept.
    pub depth: Option<(vk::Format, f32, Store)>,
    /// With more than one sample, one more attachment follows, and receives the resolved colour.
    pub samples: vk::SampleCountFlags,
}

impl<'a> SinglePassDesc<'a> {
    pub fn new(name: &'a str, colors: &'a [vk::Format]) -> Self {
        Self {
            name,
            colors,
            clear_colors: false,
            depth: None,
            samples: vk::SampleCountFlags::TYPE_1,
        }
    }
}

pub struct SinglePass {
    pub handle: Owned<vk::RenderPass>,
    pub target: Target,
    attachments: Vec<(vk::Format, vk::SampleCountFlags)>,
    clears: Vec<vk::ClearValue>,
}

pub struct Framebuffer {
    pub handle: Owned<vk::Framebuffer>,
    pub size: [u32; 2],
    render_pass: vk::RenderPass,
}

impl SinglePass {
    pub fn new(gpu: &Arc<Gpu>, desc: SinglePassDesc) -> Result<Self> {
        let (mut attachments, mut clears) = (vec![], vec![]);
        let mut attach = |format, samples, load: Load, store: Store, used: Use, clear: f32| {
            attachments.push(
                vk::AttachmentDescription::default()
                    .format(format)
                    .samples(samples)
                    .load_op(load)
                    .store_op(store)
                    .stencil_load_op(Load::DONT_CARE)
                    .stencil_store_op(Store::DONT_CARE)
                    .initial_layout(used.layout)
                    .final_layout(used.layout),
            );
            // `ClearValue` is a union, so a depth attachment reads this as depth `clear`, stencil 0.
            clears.push(vk::ClearValue {
                color: vk::ClearColorValue { float32: [clear, 0.0, 0.0, 0.0] },
            });
            vk::AttachmentReference {
                attachment: attachments.len() as u32 - 1,
                layout: used.layout,
            }
        };
        let (one, color) = (vk::SampleCountFlags::TYPE_1, Use::COLOR_ATTACHMENT);
        let load = if desc.clear_colors { Load::CLEAR } else { Load::DONT_CARE };
        let store = if desc.samples == one { Store::STORE } else { Store::DONT_CARE };
        let colors: Vec<vk::AttachmentReference> = desc
            .colors
            .iter()
            .map(|&format| attach(format, desc.samples, load, store, color, 0.0))
            .collect();
        let depth = desc.depth.map(|(format, clear, store)| {
            attach(format, desc.samples, Load::CLEAR, store, Use::DEPTH_ATTACHMENT, clear)
        });
        let resolve = (desc.colors.first().filter(|_| desc.samples != one))
            .map(|&format| [attach(format, one, Load::DONT_CARE, Store::STORE, color, 0.0)]);

        let mut subpass = vk::SubpassDescription::default().color_attachments(&colors);
        if let Some(depth) = &depth {
            subpass = subpass.depth_stencil_attachment(depth);
        }
        if let Some(resolve) = &resolve {
            subpass = subpass.resolve_attachments(resolve);
        }
        let subpasses = [subpass];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        // SAFETY: all that `info` points to is in scope.
        let handle = unsafe { gpu.own(gpu.device.create_render_pass(&info, None)?, desc.name) };
        let pass = Pass::Subpass(*handle, 0);
        let target = Target { pass, color_attachments: colors.len(), samples: desc.samples };
        let attachments = attachments.iter().map(|it| (it.format, it.samples)).collect();
        Ok(Self { handle, target, attachments, clears })
    }

    /// Of an array image it takes `layer`.
    pub fn framebuffer(&self, name: &str, images: &[&Image], layer: u32) -> Result<Framebuffer> {
        let size = images[0].size;
        let given = images.iter().map(|image| image.attachment.filter(|_| image.size == size));
        assert!(given.eq(self.attachments.iter().copied().map(Some)), "the images do not fit");
        let views: Vec<vk::ImageView> = images.iter().map(|image| image.layer(layer)).collect();
        // SAFETY: the images are of one size, and match the attachments.
        unsafe { Framebuffer::new(&self.handle, name, &views, size) }
    }

    pub fn record(&self, commands: &Commands, framebuffer: &Framebuffer, draw: impl FnOnce()) {
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(*self.handle)
            .framebuffer(*framebuffer.handle)
            .render_area(extent(framebuffer.size).into())
            .clear_values(&self.clears);
        let (device, buffer) = (commands.device(), commands.buffer);
        assert_eq!(framebuffer.render_pass, *self.handle, "it is another pass's framebuffer");
        // SAFETY: the framebuffer was made for this render pass.
        commands.render_pass(framebuffer.size, || unsafe {
            device.cmd_begin_render_pass(buffer, &begin, vk::SubpassContents::INLINE);
            draw();
            device.cmd_end_render_pass(buffer);
        });
    }
}

impl Framebuffer {
    /// # Safety
    /// `views` are alive and of this size, and match the attachments of `render_pass`.
    pub unsafe fn new(
        render_pass: &Owned<vk::RenderPass>,
        name: &str,
        views: &[vk::ImageView],
        size: [u32; 2],
    ) -> Result<Self> {
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(**render_pass)
            .attachments(views)
            .width(size[0])
            .height(size[1])
            .layers(1);
        let gpu = &render_pass.gpu;
        // SAFETY: this function's contract.
        let handle = unsafe { gpu.own(gpu.device.create_framebuffer(&info, None)?, name) };
        Ok(Self { handle, size, render_pass: **render_pass })
    }
}
