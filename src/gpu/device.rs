//! The logical device, its one queue and its allocator.

use std::collections::hash_map::{Entry, HashMap};
use std::ffi::c_char;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::{Adapter, DeviceOptions, Instance, Sampler, ValidationLog};

/// Fields drop in order: the allocator before the device, the device before the instance.
pub struct Gpu {
    pub(super) allocator: Mutex<Allocator>,
    pub device: Device,
    pub instance: Arc<Instance>,
    pub adapter: Adapter,
    pub queue_family: u32,
    queue: Mutex<vk::Queue>,
    shared: Mutex<Shared>,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
}

/// It has a `Drop` of its own, so that it is destroyed after the allocator has freed its memory.
pub struct Device(ash::Device);

/// The objects that are made once, when they are first asked for, and live as long as the device.
#[derive(Default)]
pub(super) struct Shared {
    samplers: HashMap<Sampler, vk::Sampler>,
    /// By the types of their bindings, and the stages that see them.
    pub layouts: HashMap<(Vec<vk::DescriptorType>, vk::ShaderStageFlags), vk::DescriptorSetLayout>,
}

impl Gpu {
    pub fn headless(options: &DeviceOptions, log: &Arc<ValidationLog>) -> Result<Arc<Self>> {
        let instance = Instance::new(options.validation.unwrap_or_default(), log, &[])?;
        Self::new(instance, options.gpu.as_deref(), None)
    }

    /// With a `surface`, the queue can present to it.
    pub fn new(
        instance: Arc<Instance>,
        wanted: Option<&str>,
        surface: Option<vk::SurfaceKHR>,
    ) -> Result<Arc<Self>> {
        let family_of = |adapter: &Adapter| queue_family(&instance, adapter, surface);
        let mut adapters = Adapter::all(&instance)?;
        if wanted.is_none() && adapters.iter().any(|adapter| family_of(adapter).is_some()) {
            adapters.retain(|adapter| family_of(adapter).is_some());
        }
        let adapter = Adapter::choose(adapters, wanted)?;
        let queue_family = family_of(&adapter).with_context(|| {
            format!("{} cannot draw to this display; choose another with --gpu", adapter.name)
        })?;

        let device = create_device(&instance, &adapter, queue_family, surface.is_some())
            .with_context(|| format!("cannot open {}", adapter.name))?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.handle.clone(),
            device: device.clone(),
            physical_device: adapter.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(32 << 20, 32 << 20),
        })?;
        Ok(Arc::new(Self {
            allocator: Mutex::new(allocator),
            // SAFETY: the device was made with one queue of this family.
            queue: Mutex::new(unsafe { device.get_device_queue(queue_family, 0) }),
            shared: Mutex::default(),
            debug_utils: (instance.has_debug_utils)
                .then(|| ext::debug_utils::Device::new(&instance.handle, &device)),
            device,
            instance,
            adapter,
            queue_family,
        }))
    }

    /// Vulkan lets one thread at a time use a queue.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().expect("no user of the queue panics")
    }

    /// There is one of each kind, since a device may allow as few as 4000 in all.
    pub(super) fn sampler(&self, kind: Sampler) -> Result<vk::Sampler> {
        let portability = self.adapter.portability;
        ensure!(
            kind.compare.is_none()
                || portability.is_none_or(|it| it.mutable_comparison_samplers != 0),
            "{} has no mutableComparisonSamplers, which shadows need; choose another --show",
            self.adapter.name
        );
        let samplers = &mut self.shared().samplers;
        if let Entry::Vacant(place) = samplers.entry(kind) {
            // SAFETY: plain creation.
            place.insert(unsafe { self.device.create_sampler(&kind.info(), None) }?);
        }
        Ok(samplers[&kind])
    }

    pub(super) fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().expect("no user of the shared objects panics")
    }

    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the guard keeps other threads off the queue.
        Ok(unsafe { self.device.queue_wait_idle(*self.queue()) }?)
    }
}

fn queue_family(
    instance: &Instance,
    adapter: &Adapter,
    surface: Option<vk::SurfaceKHR>,
) -> Option<u32> {
    let surfaces = khr::surface::Instance::new(&instance.entry, &instance.handle);
    let presents = |family: u32| {
        // SAFETY: a surface exists only where its extension is enabled.
        surface.is_none_or(|surface| unsafe {
            surfaces.get_physical_device_surface_support(adapter.handle, family, surface)
                == Ok(true)
        })
    };
    let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    (0..).zip(&adapter.families).find_map(|(index, family)| {
        (family.queue_flags.contains(needed) && presents(index)).then_some(index)
    })
}

/// The two subpasses need no feature. Those of the other passes are enabled where the device has them.
fn create_device(
    instance: &Instance,
    adapter: &Adapter,
    queue_family: u32,
    presents: bool,
) -> Result<Device> {
    let extensions: Vec<*const c_char> = [
        (presents, khr::swapchain::NAME),
        (adapter.portability.is_some(), khr::portability_subset::NAME),
        (adapter.has_local_read, khr::dynamic_rendering_local_read::NAME),
    ]
    .iter()
    .filter_map(|(is_wanted, name)| is_wanted.then_some(name.as_ptr()))
    .collect();
    let features = vk::PhysicalDeviceFeatures {
        fragment_stores_and_atomics: adapter.features.fragment_stores_and_atomics,
        full_draw_index_uint32: adapter.features.full_draw_index_uint32,
        sample_rate_shading: adapter.features.sample_rate_shading,
        ..Default::default()
    };
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(queue_family)
        .queue_priorities(&[1.0])];
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features);
    let mut dynamic_rendering =
        vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let mut local_read = vk::PhysicalDeviceDynamicRenderingLocalReadFeaturesKHR::default()
        .dynamic_rendering_local_read(true);
    if adapter.has_local_read {
        info = info.push_next(&mut dynamic_rendering).push_next(&mut local_read);
    }
    // What a portability subset offers is off unless it is asked for, like any other feature.
    let mut portability = adapter.portability;
    if let Some(portability) = &mut portability {
        info = info.push_next(portability);
    }
    // SAFETY: only what the adapter offers is asked for.
    Ok(Device(unsafe { instance.handle.create_device(adapter.handle, &info, None) }?))
}

impl Drop for Gpu {
    fn drop(&mut self) {
        let (device, Shared { samplers, layouts }) = (&self.device, &*self.shared());
        // SAFETY: every set and every pipeline holds an `Arc` of this, so all are gone.
        unsafe {
            samplers.values().for_each(|&it| device.destroy_sampler(it, None));
            layouts.values().for_each(|&it| device.destroy_descriptor_set_layout(it, None));
        }
    }
}

impl std::ops::Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object of the device holds an `Arc` of the `Gpu`, so all are gone.
        unsafe { self.0.destroy_device(None) }
    }
}
