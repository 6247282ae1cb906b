// Stands in for the Vulkan loader, and passes every call on to the real one at $REAL_LOADER.
// It logs the calls that make or destroy an object, wait, submit or present, to $SPY_LOG.
// From the third present on, the call named by $SPY_FAILS returns $SPY_RESULT.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each of these takes at most six arguments, all integers or pointers, so one type serves.
#define PAIR(X, object) X(vkCreate##object) X(vkDestroy##object)
#define CALLS(X) \
    PAIR(X, Buffer) PAIR(X, CommandPool) PAIR(X, DescriptorPool) PAIR(X, DescriptorSetLayout) \
    PAIR(X, Fence) PAIR(X, Framebuffer) PAIR(X, Image) PAIR(X, ImageView) PAIR(X, PipelineLayout) \
    PAIR(X, QueryPool) PAIR(X, RenderPass) PAIR(X, Sampler) PAIR(X, Semaphore) \
    PAIR(X, ShaderModule) PAIR(X, SwapchainKHR) X(vkAllocateMemory) X(vkFreeMemory) \
    X(vkCreateComputePipelines) X(vkCreateGraphicsPipelines) X(vkDestroyPipeline) \
    X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkDeviceWaitIdle) X(vkQueueWaitIdle) \
    X(vkAcquireNextImageKHR) X(vkQueueSubmit) X(vkQueuePresentKHR) X(vkGetFenceStatus) \
    X(vkWaitForFences)

typedef uintptr_t Word;
typedef int32_t (*Call)(Word, Word, Word, Word, Word, Word);
typedef void *(*Lookup)(void *, const char *);

static Lookup device_lookup;
static int presents;
// Fences: the last that was submitted, those of the last two frames, and the last found signalled.
static Word submitted, last_frame, frame_before_last, signalled;

static void record(const char *name) {
    FILE *log = fopen(getenv("SPY_LOG"), "a");
    fprintf(log, "%s\n", name);
    fclose(log);
}

// A wait is logged only if it could stall: if it is for unfinished work other than the oldest frame.
static int32_t pass_on(const char *name, Call real, Word a, Word b, Word c, Word d, Word e, Word f) {
    if (!strcmp(name, "vkGetFenceStatus")) {
        int32_t status = real(a, b, c, d, e, f);
        if (status == 0) signalled = b;
        return status;
    }
    // Destroying or freeing a null handle does nothing.
    if ((strstr(name, "vkDestroy") || strstr(name, "vkFree")) && !b) return real(a, b, c, d, e, f);
    Word *awaited = strcmp(name, "vkWaitForFences") ? NULL : (Word *)c;
    if (!awaited || (*awaited != frame_before_last && *awaited != signalled)) record(name);
    // One call may make several pipelines.
    for (uint32_t i = 1; strstr(name, "Pipelines") && i < (uint32_t)c; i++) record(name);
    if (awaited && *awaited == signalled) signalled = 0;
    if (!strcmp(name, "vkQueueSubmit")) submitted = d;
    if (!strcmp(name, "vkQueuePresentKHR")) {
        presents++;
        frame_before_last = last_frame;
        last_frame = submitted;
    }
    int fails = presents >= 3 && getenv("SPY_FAILS") && !strcmp(name, getenv("SPY_FAILS"));
    return fails ? atoi(getenv("SPY_RESULT")) : real(a, b, c, d, e, f);
}

#define WRAP(name) \
    static Call real_##name; \
    static int32_t spy_##name(Word a, Word b, Word c, Word d, Word e, Word f) { \
        return pass_on(#name, real_##name, a, b, c, d, e, f); \
    }
CALLS(WRAP)

static void *spy_device_lookup(void *device, const char *wanted) {
    void *real = device_lookup(device, wanted);
#define SWAP(name) if (real && !strcmp(wanted, #name)) return real_##name = real, spy_##name;
    CALLS(SWAP)
    return real;
}

void *vkGetInstanceProcAddr(void *instance, const char *wanted) {
    Lookup lookup = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW), "vkGetInstanceProcAddr");
    void *real = lookup(instance, wanted);
    if (!real || strcmp(wanted, "vkGetDeviceProcAddr")) return real;
    device_lookup = real;
    return spy_device_lookup;
}
