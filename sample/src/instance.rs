//! The instance, the validation layer in a debug build, and the window's surface.

use crate::Result;
use ash::vk::{
    DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type,
};
use ash::{ext, khr, vk};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ffi::CStr, ffi::c_void, ptr};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

pub const API_VERSION: u32 = vk::API_VERSION_1_1;
const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const FIRST_LOADER_WITH_SETTINGS: u32 = vk::make_api_version(0, 1, 3, 272);
static FAILED: AtomicBool = AtomicBool::new(false);

pub struct Instance {
    entry: ash::Entry,
    pub api: ash::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    pub surface_api: khr::surface::Instance,
    pub surface: vk::SurfaceKHR,
    pub window: Window,
}

pub unsafe fn create(window: Window) -> Result<Instance> {
    let entry = ash::Entry::load()?;
    let display = window.display_handle()?.into();
    let mut extensions = ash_window::enumerate_required_extensions(display)?.to_vec();
    // This is in every build, since RenderDoc shows its names and labels too.
    extensions.push(ext::debug_utils::NAME.as_ptr());
    let mut messenger_info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::ERROR | Severity::WARNING)
        .message_type(Type::VALIDATION | Type::PERFORMANCE)
        .pfn_user_callback(Some(on_message));
    let application_info = vk::ApplicationInfo::default().api_version(API_VERSION);
    // Chained here too, the callback also hears the instance's own creation and destruction.
    let mut instance_info = vk::InstanceCreateInfo::default()
        .application_info(&application_info)
        .push_next(&mut messenger_info);

    // The loader hides a driver such as MoltenVK unless it is asked for.
    let offered = entry.enumerate_instance_extension_properties(None)?;
    if contains(&offered, khr::portability_enumeration::NAME) {
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
        instance_info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
    }

    // To validate synchronization, older layers take a feature and newer ones take settings. The
    // second setting makes them see reads of input attachments.
    let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(switched_on);
    let mut settings_info = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    let mut features_info = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    let mut layers = Vec::new();
    if cfg!(debug_assertions) {
        let offered = entry
            .enumerate_instance_extension_properties(Some(LAYER))
            .unwrap_or_default();
        let loader = entry.try_enumerate_instance_version()?.unwrap_or_default();
        if contains(&offered, ext::layer_settings::NAME) && loader >= FIRST_LOADER_WITH_SETTINGS {
            layers.push(LAYER.as_ptr());
            extensions.push(ext::layer_settings::NAME.as_ptr());
            instance_info = instance_info.push_next(&mut settings_info);
        } else if contains(&offered, ext::validation_features::NAME) {
            layers.push(LAYER.as_ptr());
            extensions.push(ext::validation_features::NAME.as_ptr());
            instance_info = instance_info.push_next(&mut features_info);
        } else {
            eprintln!("The validation layer is not installed, so nothing is checked.");
        }
    }

    instance_info = instance_info
        .enabled_layer_names(&layers)
        .enabled_extension_names(&extensions);
    let api = entry.create_instance(&instance_info, None)?;
    let debug_api = ext::debug_utils::Instance::new(&entry, &api);
    let messenger = debug_api.create_debug_utils_messenger(&messenger_info, None)?;
    let surface_api = khr::surface::Instance::new(&entry, &api);
    let handle = window.window_handle()?.into();
    let surface = ash_window::create_surface(&entry, &api, display, handle, None)?;
    Ok(Instance {
        entry,
        api,
        messenger,
        surface_api,
        surface,
        window,
    })
}

/// A leak is an error too, so only after this is it known whether validation passed.
pub unsafe fn destroy(instance: Instance) -> Result<()> {
    instance.surface_api.destroy_surface(instance.surface, None);
    let debug_api = ext::debug_utils::Instance::new(&instance.entry, &instance.api);
    debug_api.destroy_debug_utils_messenger(instance.messenger, None);
    instance.api.destroy_instance(None);
    if FAILED.load(Ordering::Relaxed) {
        return Err("validation failed".into());
    }
    Ok(())
}

pub fn contains(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions
        .iter()
        .any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// It sets the fields itself, since ash's `values` would count bytes.
fn switched_on(name: &CStr) -> vk::LayerSettingEXT<'_> {
    vk::LayerSettingEXT {
        p_layer_name: LAYER.as_ptr(),
        p_setting_name: name.as_ptr(),
        ty: vk::LayerSettingTypeEXT::BOOL32,
        value_count: 1,
        p_values: ptr::from_ref(&vk::TRUE).cast(),
        ..Default::default()
    }
}

unsafe extern "system" fn on_message(
    severity: Severity,
    _: Type,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    let message = (*data).message_as_c_str().unwrap_or_default();
    eprintln!("validation: {}", message.to_string_lossy());
    FAILED.fetch_or(severity == Severity::ERROR, Ordering::Relaxed);
    vk::FALSE
}
