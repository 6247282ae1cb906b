//! Physical devices: what each can do, and choosing one.

use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};

use super::instance::{Instance, NO_DRIVER, lists};

const FIRST_WITH_LOCAL_READ: u32 = vk::make_api_version(0, 1, 3, 276);

#[derive(Clone)]
pub struct Adapter {
    pub handle: vk::PhysicalDevice,
    /// Its place in the loader's list, which `--gpu` takes.
    pub index: usize,
    pub name: String,
    pub driver: String,
    pub properties: vk::PhysicalDeviceProperties,
    pub features: vk::PhysicalDeviceFeatures,
    pub subgroup: vk::PhysicalDeviceSubgroupProperties<'static>,
    pub has_local_read: bool,
    /// The device has local read, but the validation layer is too old and would report its use.
    pub is_local_read_held_back: bool,
    /// Which of Vulkan's usual abilities it has, if it is only a subset of Vulkan, as MoltenVK is.
    pub(super) portability: Option<vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>>,
    pub driver_id: vk::DriverId,
    pub(super) memory: vk::PhysicalDeviceMemoryProperties,
    pub(super) max_allocation_bytes: u64,
    pub(super) families: Vec<vk::QueueFamilyProperties>,
    /// The depth formats that can be both drawn to and sampled, each after its number of bits.
    depth_formats: Vec<(u32, vk::Format)>,
}

impl Adapter {
    /// Every device with Vulkan 1.1.
    pub fn all(instance: &Instance) -> Result<Vec<Self>> {
        // SAFETY: enumeration has no precondition.
        let handles = unsafe { instance.handle.enumerate_physical_devices() }.context(NO_DRIVER)?;
        ensure!(!handles.is_empty(), NO_DRIVER);
        let mut adapters: Vec<Self> = vec![];
        for (index, handle) in handles.into_iter().enumerate() {
            adapters.extend(Self::describe(instance, index, handle)?);
        }
        ensure!(!adapters.is_empty(), "no GPU here has Vulkan 1.1; update its driver");
        Ok(adapters)
    }

    /// The adapter whose index is `wanted`, or whose name holds it. Of several, the best kind wins.
    pub fn choose(mut adapters: Vec<Self>, wanted: Option<&str>) -> Result<Self> {
        let wanted = wanted.unwrap_or("").trim();
        match wanted.parse::<usize>() {
            // A larger number is a part of a name, such as 4090.
            Ok(index) if index < 64 => adapters.retain(|it| it.index == index),
            _ => adapters.retain(|it| it.name.to_lowercase().contains(&wanted.to_lowercase())),
        }
        let best = adapters.into_iter().min_by_key(|adapter| adapter.kind().0);
        best.with_context(|| format!("no GPU matches {wanted:?}; `unproject devices` lists them"))
    }

    /// The type of device: its rank, in which 0 is the most capable, and a word for it.
    pub fn kind(&self) -> (u8, &'static str) {
        match self.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => (0, "discrete"),
            vk::PhysicalDeviceType::INTEGRATED_GPU => (1, "integrated"),
            vk::PhysicalDeviceType::CPU => (3, "software"),
            _ => (2, "other"),
        }
    }

    /// Whether it runs a render pass tile by tile. Vulkan has no query for that, so we go by two signs:
    /// only tile-based GPUs offer lazily allocated memory, and lavapipe, the software driver, tiles too.
    pub fn is_tiled(&self) -> bool {
        let lazy = vk::MemoryPropertyFlags::LAZILY_ALLOCATED;
        self.properties.device_type == vk::PhysicalDeviceType::CPU
            || self.memory.memory_types_as_slice().iter().any(|it| it.property_flags.contains(lazy))
    }

    /// Whether the fragments of a subgroup can read each other's values.
    pub fn has_fragment_shuffles(&self) -> bool {
        use vk::SubgroupFeatureFlags as Can;
        self.subgroup.supported_stages.contains(vk::ShaderStageFlags::FRAGMENT)
            && self.subgroup.supported_operations.contains(Can::BASIC | Can::BALLOT | Can::SHUFFLE)
    }

    /// Why this device's GPU times are absent or not to be believed, or `None` if they are sound.
    pub fn timing_caveat(&self) -> Option<&'static str> {
        let draws =
            |it: &&vk::QueueFamilyProperties| it.queue_flags.contains(vk::QueueFlags::GRAPHICS);
        if self.families.iter().filter(draws).all(|it| it.timestamp_valid_bits == 0) {
            Some("this device has no timestamps, so it gives no times")
        } else if self.driver_id == vk::DriverId::MOLTENVK {
            Some("on MoltenVK a time inside a render pass is unsound, and any other may be")
        } else if self.is_tiled() {
            Some("this device works tile by tile, so a time inside a render pass is unsound")
        } else {
            None
        }
    }

    pub fn depth_format(&self, bits: u32) -> Result<vk::Format> {
        let found = self.depth_formats.iter().find(|format| format.0 == bits);
        found.map(|format| format.1).with_context(|| {
            format!("{} has no d{bits} depth; choose another --depth-format", self.name)
        })
    }

    /// The longest side of a picture. It is even, since attachments are rounded up to even sizes.
    pub fn max_side(&self) -> u32 {
        let limits = &self.properties.limits;
        let framebuffer = limits.max_framebuffer_width.min(limits.max_framebuffer_height);
        limits.max_image_dimension2_d.min(framebuffer) & !1
    }

    pub fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        let (name, limit) = (&self.name, self.max_side());
        ensure!(
            width.max(height) <= limit,
            "{width}x{height} is past the limit of {name}; keep each side within {limit}"
        );
        Ok(())
    }

    fn describe(
        instance: &Instance,
        index: usize,
        handle: vk::PhysicalDevice,
    ) -> Result<Option<Self>> {
        let is_layer_old = instance.layer_version.is_some_and(|it| it < FIRST_WITH_LOCAL_READ);
        let instance = &instance.handle;
        // SAFETY: `handle` is the instance's, and a struct is chained only where the device has it.
        unsafe {
            let properties = instance.get_physical_device_properties(handle);
            if properties.api_version < vk::API_VERSION_1_1 {
                return Ok(None);
            }
            let extensions = instance.enumerate_device_extension_properties(handle)?;

            let mut driver = vk::PhysicalDeviceDriverProperties::default();
            let mut maintenance = vk::PhysicalDeviceMaintenance3Properties::default();
            let mut subgroup = vk::PhysicalDeviceSubgroupProperties::default();
            let mut chain = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut maintenance)
                .push_next(&mut subgroup);
            if properties.api_version >= vk::API_VERSION_1_2
                || lists(&extensions, khr::driver_properties::NAME)
            {
                chain = chain.push_next(&mut driver);
            }
            instance.get_physical_device_properties2(handle, &mut chain);
            subgroup.p_next = std::ptr::null_mut();

            let portability = lists(&extensions, khr::portability_subset::NAME).then(|| {
                let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
                let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
                instance.get_physical_device_features2(handle, &mut chain);
                subset
            });

            let depth_formats = [
                (32, vk::Format::D32_SFLOAT),
                (24, vk::Format::X8_D24_UNORM_PACK32),
                (24, vk::Format::D24_UNORM_S8_UINT),
                (16, vk::Format::D16_UNORM),
            ];
            let serves = |&(_, format): &(u32, vk::Format)| {
                let needed = vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT
                    | vk::FormatFeatureFlags::SAMPLED_IMAGE;
                let offered = instance.get_physical_device_format_properties(handle, format);
                offered.optimal_tiling_features.contains(needed)
            };
            let names = [driver.driver_name_as_c_str()?, driver.driver_info_as_c_str()?];
            // The extension promises local read of depth; Vulkan 1.4 alone does not.
            let offers_local_read = properties.api_version >= vk::API_VERSION_1_3
                && lists(&extensions, khr::dynamic_rendering_local_read::NAME);
            Ok(Some(Self {
                handle,
                index,
                name: properties.device_name_as_c_str()?.to_string_lossy().into_owned(),
                driver: names.map(CStr::to_string_lossy).join(" "),
                properties,
                features: instance.get_physical_device_features(handle),
                subgroup,
                has_local_read: offers_local_read && !is_layer_old,
                is_local_read_held_back: offers_local_read && is_layer_old,
                portability,
                driver_id: driver.driver_id,
                memory: instance.get_physical_device_memory_properties(handle),
                max_allocation_bytes: maintenance.max_memory_allocation_size,
                families: instance.get_physical_device_queue_family_properties(handle),
                depth_formats: depth_formats.into_iter().filter(serves).collect(),
            }))
        }
    }
}
