// Chromium's SwiftShader presents through XCB, and winit's windows are Xlib's. This Vulkan driver
// passes every call on to the one at $REAL_DRIVER, and offers the one kind of surface as the other.

#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

// All that the two headers need of X11's own.
typedef void Display, xcb_connection_t;
typedef unsigned long Window, VisualID;
typedef uint32_t xcb_window_t, xcb_visualid_t;
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

static const char *XCB = VK_KHR_XCB_SURFACE_EXTENSION_NAME, *XLIB = VK_KHR_XLIB_SURFACE_EXTENSION_NAME;

static void *symbol(const char *library, const char *name) {
    return dlsym(dlopen(library, RTLD_NOW), name);
}

static PFN_vkVoidFunction real(VkInstance instance, const char *name) {
    PFN_vkGetInstanceProcAddr find = symbol(getenv("REAL_DRIVER"), "vk_icdGetInstanceProcAddr");
    return find(instance, name);
}

#define REAL(instance, name) ((PFN_##name)real(instance, #name))

static VkResult enumerate_extensions(const char *layer, uint32_t *count, VkExtensionProperties *out) {
    VkResult result = REAL(NULL, vkEnumerateInstanceExtensionProperties)(layer, count, out);
    for (uint32_t i = 0; out && i < *count; i++) {
        if (!strcmp(out[i].extensionName, XCB)) strcpy(out[i].extensionName, XLIB);
    }
    return result;
}

static VkResult create_instance(
    const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *instance) {
    const char *names[64] = {0};
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        const char *name = info->ppEnabledExtensionNames[i];
        names[i] = strcmp(name, XLIB) ? name : XCB;
    }
    VkInstanceCreateInfo passed = *info;
    passed.ppEnabledExtensionNames = names;
    return REAL(NULL, vkCreateInstance)(&passed, allocator, instance);
}

static VkResult create_surface(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                               const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface) {
    xcb_connection_t *(*connection_of)(Display *) = symbol("libX11-xcb.so.1", "XGetXCBConnection");
    VkXcbSurfaceCreateInfoKHR passed = {
        .sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
        .connection = connection_of(info->dpy),
        .window = info->window,
    };
    return REAL(instance, vkCreateXcbSurfaceKHR)(instance, &passed, allocator, surface);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    VkResult (*negotiate)(uint32_t *) = symbol(getenv("REAL_DRIVER"), __func__);
    return negotiate(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    if (!strcmp(name, "vkEnumerateInstanceExtensionProperties")) {
        return (PFN_vkVoidFunction)enumerate_extensions;
    }
    if (!strcmp(name, "vkCreateInstance")) return (PFN_vkVoidFunction)create_instance;
    if (!strcmp(name, "vkCreateXlibSurfaceKHR")) return (PFN_vkVoidFunction)create_surface;
    return real(instance, name);
}
