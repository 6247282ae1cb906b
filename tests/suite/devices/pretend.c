// A Vulkan driver that passes every call on to the one at $REAL_DRIVER, but describes a lesser device.
// Being a driver, it lies below the validation layer, which then holds the product to that description.
//
// The device is always a portability subset with no 24-bit depth. $PRETEND says what else it is:
//   apple  As MoltenVK on a tile GPU: its driver ID, and lazily allocated memory.
//   least  Vulkan 1.1, with no timestamps and the least limits that the specification allows.
//   bare   As least, with no optional feature, format or subgroup operation either.

#define VK_ENABLE_BETA_EXTENSIONS
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define CALLS(X) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceFeatures) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceFormatProperties2) \
    X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceImageFormatProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceQueueFamilyProperties2) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceMemoryProperties2) \
    X(EnumerateDeviceExtensionProperties) X(CreateDevice) X(GetDeviceProcAddr) \
    X(GetImageMemoryRequirements) X(AllocateMemory)

#define DECLARE(name) static PFN_vk##name real_##name;
CALLS(DECLARE)

static bool is(const char *device) { return !strcmp(getenv("PRETEND"), device); }

// The struct of this type in a pNext chain, or NULL.
static void *find(void *chain, VkStructureType type) {
    VkBaseOutStructure *link = chain;
    while (link && link->sType != type) link = link->pNext;
    return link;
}

// Limits

// From the specification's table "Required Limits", for Vulkan 1.1.
static void lower_limits(VkPhysicalDeviceLimits *limits) {
    limits->maxImageDimension2D = limits->maxFramebufferWidth = limits->maxFramebufferHeight = 4096;
    limits->maxViewportDimensions[0] = limits->maxViewportDimensions[1] = 4096;
    limits->maxImageArrayLayers = limits->maxFramebufferLayers = 256;
    limits->maxUniformBufferRange = 16384;
    limits->maxStorageBufferRange = 1 << 27;
    limits->maxPushConstantsSize = 128;
    limits->maxMemoryAllocationCount = 4096;
    limits->maxSamplerAllocationCount = 4000;
    limits->bufferImageGranularity = 131072;
    limits->minUniformBufferOffsetAlignment = limits->minStorageBufferOffsetAlignment = 256;
    limits->nonCoherentAtomSize = 256;

    limits->maxBoundDescriptorSets = 4;
    limits->maxPerStageDescriptorSamplers = limits->maxPerStageDescriptorSampledImages = 16;
    limits->maxPerStageDescriptorUniformBuffers = 12;
    limits->maxPerStageDescriptorStorageBuffers = limits->maxPerStageDescriptorStorageImages = 4;
    limits->maxPerStageDescriptorInputAttachments = limits->maxDescriptorSetInputAttachments = 4;
    limits->maxPerStageResources = 44;

    limits->maxVertexInputAttributes = limits->maxVertexInputBindings = 16;
    limits->maxVertexOutputComponents = limits->maxFragmentInputComponents = 64;
    limits->maxColorAttachments = limits->maxFragmentOutputAttachments = 4;
    limits->maxFragmentCombinedOutputResources = 4;
    limits->minTexelOffset = limits->minTexelGatherOffset = -8;
    limits->maxTexelOffset = limits->maxTexelGatherOffset = 7;

    limits->maxComputeSharedMemorySize = 16384;
    limits->maxComputeWorkGroupInvocations = 128;
    for (int axis = 0; axis < 3; axis++) {
        limits->maxComputeWorkGroupCount[axis] = 65535;
        limits->maxComputeWorkGroupSize[axis] = axis < 2 ? 128 : 64;
    }

    VkSampleCountFlags counts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT;
    limits->framebufferColorSampleCounts = limits->framebufferDepthSampleCounts = counts;
    limits->sampledImageColorSampleCounts = limits->sampledImageDepthSampleCounts = counts;
    limits->storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT;
    limits->timestampComputeAndGraphics = VK_FALSE;
    if (is("bare")) {
        limits->standardSampleLocations = VK_FALSE;
        limits->maxDrawIndexedIndexValue = (1 << 24) - 1;
    }
}

static void lower_properties(VkPhysicalDeviceProperties *properties) {
    strcpy(properties->deviceName, "pretend GPU");
    if (is("apple")) {
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    } else {
        properties->apiVersion = VK_API_VERSION_1_1;
        lower_limits(&properties->limits);
    }
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *out) {
    real_GetPhysicalDeviceProperties(gpu, out);
    lower_properties(out);
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *out) {
    real_GetPhysicalDeviceProperties2(gpu, out);
    lower_properties(&out->properties);

    VkPhysicalDevicePortabilitySubsetPropertiesKHR *subset =
        find(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_PROPERTIES_KHR);
    if (subset) subset->minVertexInputBindingStrideAlignment = 4;

    VkPhysicalDeviceDriverProperties *driver =
        find(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (driver && is("apple")) driver->driverID = VK_DRIVER_ID_MOLTENVK;

    VkPhysicalDeviceMaintenance3Properties *maintenance =
        find(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
    if (maintenance && !is("apple")) maintenance->maxMemoryAllocationSize = 1 << 30;

    VkPhysicalDeviceSubgroupProperties *subgroup =
        find(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    if (subgroup && is("bare")) {
        subgroup->supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
        subgroup->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
        subgroup->quadOperationsInAllStages = VK_FALSE;
    }
}

static void GetPhysicalDeviceQueueFamilyProperties(
    VkPhysicalDevice gpu, uint32_t *count, VkQueueFamilyProperties *out) {
    real_GetPhysicalDeviceQueueFamilyProperties(gpu, count, out);
    for (uint32_t i = 0; out && !is("apple") && i < *count; i++) out[i].timestampValidBits = 0;
}

static void GetPhysicalDeviceQueueFamilyProperties2(
    VkPhysicalDevice gpu, uint32_t *count, VkQueueFamilyProperties2 *out) {
    real_GetPhysicalDeviceQueueFamilyProperties2(gpu, count, out);
    for (uint32_t i = 0; out && !is("apple") && i < *count; i++) {
        out[i].queueFamilyProperties.timestampValidBits = 0;
    }
}

// Features and extensions

static void lower_features(VkPhysicalDeviceFeatures *features) {
    features->geometryShader = features->shaderFloat64 = VK_FALSE;
    if (is("bare")) *features = (VkPhysicalDeviceFeatures){.robustBufferAccess = VK_TRUE};
}

static void GetPhysicalDeviceFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures *out) {
    real_GetPhysicalDeviceFeatures(gpu, out);
    lower_features(out);
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2 *out) {
    real_GetPhysicalDeviceFeatures2(gpu, out);
    lower_features(&out->features);
    VkPhysicalDevicePortabilitySubsetFeaturesKHR *subset =
        find(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR);
    if (!subset) return;
    // Only the one that the product knows of, so that the use of any other is reported.
    *subset = (VkPhysicalDevicePortabilitySubsetFeaturesKHR){
        .sType = subset->sType,
        .pNext = subset->pNext,
        .mutableComparisonSamplers = !is("bare"),
    };
}

static VkResult EnumerateDeviceExtensionProperties(
    VkPhysicalDevice gpu, const char *layer, uint32_t *count, VkExtensionProperties *out) {
    VkExtensionProperties list[512] = {
        {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1},
        {VK_KHR_SWAPCHAIN_EXTENSION_NAME, 70},
    };
    uint32_t others = 1;
    if (is("apple")) {
        others = 511;
        real_EnumerateDeviceExtensionProperties(gpu, layer, &others, list + 1);
    }
    bool is_cut = out && *count < 1 + others;
    if (!is_cut) *count = 1 + others;
    if (out) memcpy(out, list, *count * sizeof *out);
    return is_cut ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkPhysicalDeviceFeatures features;
    GetPhysicalDeviceFeatures(gpu, &features);
    const VkBool32 *offered = (VkBool32 *)&features, *wanted = (VkBool32 *)info->pEnabledFeatures;
    for (size_t i = 0; wanted && i < sizeof features / sizeof *offered; i++) {
        if (wanted[i] && !offered[i]) return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    // The real driver would refuse the portability subset.
    const char *names[512];
    VkDeviceCreateInfo passed = *info;
    passed.ppEnabledExtensionNames = names;
    passed.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        const char *name = info->ppEnabledExtensionNames[i];
        if (!strcmp(name, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME)) continue;
        names[passed.enabledExtensionCount++] = name;
    }
    return real_CreateDevice(gpu, &passed, allocator, device);
}

// Formats

enum {
    SAMPLED = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_BLIT_SRC_BIT |
              VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT,
    DEPTH = VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
    COLOR = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT,
    FILTERED = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
               VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT,
    STORAGE = VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT,
};

// From the tables "Mandatory Format Support". Add a format from there when the product needs it.
static VkFormatFeatureFlags mandatory(VkFormat format) {
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D32_SFLOAT: // Mandatory as an attachment where there is no 24-bit depth.
        return SAMPLED | DEPTH;
    case VK_FORMAT_R8_UNORM:
    case VK_FORMAT_R8G8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
    case VK_FORMAT_R16_SFLOAT:
    case VK_FORMAT_R16G16_SFLOAT:
        return SAMPLED | COLOR | FILTERED;
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R16G16B16A16_SFLOAT:
        return SAMPLED | COLOR | FILTERED | STORAGE;
    case VK_FORMAT_R32_UINT:
        return SAMPLED | COLOR | STORAGE | VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT;
    case VK_FORMAT_R32_SFLOAT:
    case VK_FORMAT_R32G32_SFLOAT:
    case VK_FORMAT_R32G32B32A32_SFLOAT:
        return SAMPLED | COLOR | STORAGE;
    default:
        return 0;
    }
}

// A mask over the real driver's features of a format.
static VkFormatFeatureFlags2 kept(VkFormat format) {
    if (format == VK_FORMAT_X8_D24_UNORM_PACK32 || format == VK_FORMAT_D24_UNORM_S8_UINT) return 0;
    return is("bare") ? mandatory(format) : ~0ull;
}

static void GetPhysicalDeviceFormatProperties(
    VkPhysicalDevice gpu, VkFormat format, VkFormatProperties *out) {
    real_GetPhysicalDeviceFormatProperties(gpu, format, out);
    out->optimalTilingFeatures &= kept(format);
}

static void GetPhysicalDeviceFormatProperties2(
    VkPhysicalDevice gpu, VkFormat format, VkFormatProperties2 *out) {
    real_GetPhysicalDeviceFormatProperties2(gpu, format, out);
    out->formatProperties.optimalTilingFeatures &= kept(format);
    VkFormatProperties3 *wide = find(out, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    if (wide) wide->optimalTilingFeatures &= kept(format);
}

static VkResult lower_image(VkFormat format, VkImageUsageFlags usage, VkImageFormatProperties *out) {
    VkFormatFeatureFlags needed = SAMPLED;
    if (usage & VK_IMAGE_USAGE_STORAGE_BIT) needed |= STORAGE;
    if (usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) needed |= COLOR;
    if (!is("apple")) {
        out->maxExtent.width = out->maxExtent.height = 4096;
        out->maxArrayLayers = 256;
        out->sampleCounts &= VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT;
        if (needed & STORAGE) out->sampleCounts = VK_SAMPLE_COUNT_1_BIT;
    }
    return (needed & ~kept(format)) ? VK_ERROR_FORMAT_NOT_SUPPORTED : VK_SUCCESS;
}

static VkResult GetPhysicalDeviceImageFormatProperties(
    VkPhysicalDevice gpu, VkFormat format, VkImageType type, VkImageTiling tiling,
    VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties *out) {
    VkResult result =
        real_GetPhysicalDeviceImageFormatProperties(gpu, format, type, tiling, usage, flags, out);
    return result ? result : lower_image(format, usage, out);
}

static VkResult GetPhysicalDeviceImageFormatProperties2(
    VkPhysicalDevice gpu, const VkPhysicalDeviceImageFormatInfo2 *info, VkImageFormatProperties2 *out) {
    VkResult result = real_GetPhysicalDeviceImageFormatProperties2(gpu, info, out);
    return result ? result : lower_image(info->format, info->usage, &out->imageFormatProperties);
}

// Memory. lavapipe has one type, and the lazily allocated type 1 is another name for it.
// With $PRETEND_TELLS set, each allocation of that type prints a line.

static void add_lazy_memory(VkPhysicalDeviceMemoryProperties *memory) {
    if (!is("apple")) return;
    memory->memoryTypes[memory->memoryTypeCount++] = (VkMemoryType){
        .propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT,
    };
}

static void GetPhysicalDeviceMemoryProperties(
    VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *out) {
    real_GetPhysicalDeviceMemoryProperties(gpu, out);
    add_lazy_memory(out);
}

static void GetPhysicalDeviceMemoryProperties2(
    VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2 *out) {
    real_GetPhysicalDeviceMemoryProperties2(gpu, out);
    add_lazy_memory(&out->memoryProperties);
}

static void GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out) {
    real_GetImageMemoryRequirements(device, image, out);
    if (is("apple")) out->memoryTypeBits |= 1 << 1;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    if (info->memoryTypeIndex == 1 && getenv("PRETEND_TELLS")) puts("lazily allocated");
    VkMemoryAllocateInfo passed = *info;
    passed.memoryTypeIndex = 0;
    return real_AllocateMemory(device, &passed, allocator, memory);
}

// What the loader calls

static PFN_vkVoidFunction wrapped(const char *name, PFN_vkVoidFunction real);

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
    return wrapped(name, real_GetDeviceProcAddr(device, name));
}

// Ours in place of `real`, if we have one of that name.
static PFN_vkVoidFunction wrapped(const char *name, PFN_vkVoidFunction real) {
#define SWAP(ours) \
    if (real && (!strcmp(name, "vk" #ours) || !strcmp(name, "vk" #ours "KHR"))) { \
        real_##ours = (PFN_vk##ours)real; \
        return (PFN_vkVoidFunction)ours; \
    }
    CALLS(SWAP)
    return real;
}

static void *of_real_driver(const char *name) {
    return dlsym(dlopen(getenv("REAL_DRIVER"), RTLD_NOW), name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    VkResult (*real)(uint32_t *) = of_real_driver(__func__);
    return real(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkGetInstanceProcAddr real = of_real_driver(__func__);
    return wrapped(name, real(instance, name));
}
