// The Vulkan backend's state, and what its files ask of one another.
//
// A function that returns a VkResult reports a full heap of ours as VK_ERROR_OUT_OF_HOST_MEMORY. What fails
// half-way is left in a state that its destroy function accepts.
#pragma once

#include "base/file.h"
#include "base/ranges.h"
#include "gpu/backend.h"
#include "gpu/vulkan/loader.h"

typedef struct sn_vk_block {
    VkDeviceMemory memory;
    uint64_t size;
    uint32_t type;
    bool holds_images; // they never share a block with buffers, so bufferImageGranularity does not matter
    void* mapped;      // such a block holds one buffer
    sn_ranges ranges;
    struct sn_vk_block* next;
} sn_vk_block;

typedef struct sn_vk_allocation {
    sn_vk_block* block;
    sn_range range;
} sn_vk_allocation;

typedef struct sn_vk_buffer {
    sn_gpu_buffer base;
    VkBuffer handle;
    sn_vk_allocation allocation;
} sn_vk_buffer;

typedef struct sn_vk_image {
    VkImage handle;
    sn_vk_allocation allocation;
} sn_vk_image;

typedef struct sn_vk_texture {
    sn_gpu_texture base;
    sn_vk_image image;
    VkImageView view;
    VkImageView level_views[SN_GPU_MAX_LEVELS]; // for storage and targets
    VkImageLayout resting_layout;               // its layout between passes and batches of transfers
    bool is_laid_out;                           // a submission has put it in that layout
    uint64_t laid_out_by;                       // until then, the last recording that meant to
    uint64_t batch;                             // the last batch of transfers that it joined
    bool wants_mips;                            // in that batch
} sn_vk_texture;

typedef struct sn_vk_sampler {
    sn_gpu_sampler base;
    VkSampler handle;
} sn_vk_sampler;

typedef struct sn_vk_set {
    VkDescriptorSet handle;
    uint64_t content; // a hash of what was last written to it
} sn_vk_set;

// One frame's sets of one layout. Its recordings take them in order, so in a steady scene each set is wanted
// with the content that it already has.
typedef struct sn_vk_sets {
    SN_ARRAY(sn_vk_set) all;
    uint32_t taken_count;
    uint64_t serial; // of the recording that took them
} sn_vk_sets;

// Shared by the pipelines with the same slots, so that changing between those keeps the bindings.
typedef struct sn_vk_layout {
    sn_gpu_slots slots;
    VkPipelineBindPoint bind_point;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout handle;
    sn_vk_sets sets[SN_GPU_FRAMES_IN_FLIGHT];
    struct sn_vk_layout* next;
} sn_vk_layout;

typedef struct sn_vk_pipeline {
    sn_gpu_pipeline base;
    VkPipeline handle;
    sn_vk_layout* layout;
} sn_vk_pipeline;

typedef struct sn_vk_pipeline_cache {
    VkPipelineCache handle;
    char folder[SN_PATH_CAPACITY];
    bool has_folder; // else the user's own
    char name[64];
    size_t loaded_size;
} sn_vk_pipeline_cache;

// What one submission owns.
typedef struct sn_vk_frame {
    VkCommandPool pool;
    VkCommandBuffer prologue; // lays out the textures that `commands` is the first to use
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool timestamps; // the start, each mark and the end; null if the queue has no clock
    uint64_t serial;        // 0 unless it is in flight
    bool timed;
    uint32_t mark_count;
    uint8_t mark_timers[SN_GPU_MAX_MARKS];
} sn_vk_frame;

// Into a range of `buffer`, or else into a level of `texture`.
typedef struct sn_vk_upload {
    sn_gpu_span from;
    sn_gpu_buffer* buffer;
    uint64_t offset;
    sn_vk_texture* texture;
    uint32_t level;
} sn_vk_upload;

// Transfers wait here until other work needs them, so that all of them share their barriers.
typedef struct sn_vk_batch {
    uint64_t number; // from 1
    SN_ARRAY(sn_vk_upload) uploads;
    SN_ARRAY(sn_vk_texture*) textures;
} sn_vk_batch;

// What the command buffer has been told, so that nothing is said twice.
typedef struct sn_vk_bound {
    const sn_vk_pipeline* pipeline;
    const sn_vk_layout* layout;
    const sn_gpu_buffer* indices;
    uint64_t binding_hashes[SN_GPU_SLOT_COUNT];
    uint64_t hashed_slots; // those whose hashes are up to date
    bool has_drawn;
    bool cull_back, mirrored;
} sn_vk_bound;

typedef struct sn_vk_swapchain_image {
    VkImage handle;
    VkSemaphore drawn;
    VkFence presented; // null without present fences
    bool was_presented;
} sn_vk_swapchain_image;

typedef struct sn_vk_swapchain {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    VkExtent2D window; // the drawable area that it was built for
    bool is_stale;
    sn_vk_swapchain_image* images;
    uint32_t image_count;
    VkSemaphore acquired[SN_GPU_FRAMES_IN_FLIGHT];
    sn_vk_image plain;  // for an sRGB format, the picture in the same bytes but with no encoding
    uint64_t last_use;  // it cannot go before this submission has finished
    bool is_superseded; // a later swapchain has handed back an image that it showed
    struct sn_vk_swapchain* older;
} sn_vk_swapchain;

typedef struct sn_vk_device {
    sn_gpu gpu;
    sn_vk_instance_table instance_table;
    struct VolkDeviceTable table;

    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkSurfaceKHR surface;
    bool has_surface_maintenance_ext, has_surface_maintenance_khr;

    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory_properties;
    uint32_t queue_family;
    uint32_t timestamp_bits;
    VkPhysicalDeviceFeatures features; // those in use
    float max_anisotropy;              // 0 for none
    VkDevice handle;
    VkQueue queue;

    sn_vk_block* blocks;
    SN_ARRAY(VkDescriptorPool) descriptor_pools;
    uint32_t set_count; // in those pools
    sn_vk_layout* layouts;
    sn_vk_pipeline_cache pipeline_cache;

    sn_vk_frame frames[SN_GPU_FRAMES_IN_FLIGHT];
    sn_vk_frame* frame; // being recorded
    sn_vk_bound bound;
    sn_vk_batch batch;
    SN_ARRAY(sn_vk_texture*) new_textures;       // for the prologue
    SN_ARRAY(VkImageMemoryBarrier2) transitions; // for the next barrier
    bool has_unordered_work;                     // since the last barrier

    bool vsync;
    sn_vk_swapchain* swapchain; // NULL if there is none
    sn_vk_swapchain* retired;   // newest first
} sn_vk_device;

// ---- result.c

#define SN_VK_INSTALL_HINT                                                                                   \
    "install your graphics card's Vulkan driver, or Mesa's, which also draws without a card (on Debian and " \
    "Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers)"

// Turns a result into a status. `action` continues "the graphics driver could not".
sn_status sn_vk_check(VkResult result, const char* action, sn_diagnostic* error);

// ---- instance.c and adapter.c

sn_status sn_vk_create_instance(sn_vk_device* device, bool validate, sn_diagnostic* error);
void sn_vk_destroy_instance(sn_vk_device* device);

typedef struct sn_vk_extensions {
    VkExtensionProperties* items; // free with sn_free
    uint32_t count;
} sn_vk_extensions;

// Those of `physical`, or of the instance if it is null.
VkResult sn_vk_list_extensions(sn_vk_device* device, VkPhysicalDevice physical, sn_vk_extensions* extensions);
bool sn_vk_has_extension(const sn_vk_extensions* extensions, const char* name);

// Sets `physical` and its queue family. `index` is as in sn_gpu_options.
sn_status sn_vk_choose_adapter(sn_vk_device* device, uint32_t index, sn_diagnostic* error);
sn_status sn_vk_count_devices(sn_context* context, uint32_t* count, sn_diagnostic* error);

// ---- memory.c

VkResult sn_vk_allocate(sn_vk_device* device, const VkMemoryRequirements* needs, sn_gpu_heap heap,
                        bool is_image, sn_vk_allocation* allocation);
void sn_vk_free(sn_vk_device* device, sn_vk_allocation allocation);

// ---- resources.c

VkFormat sn_vk_get_format(sn_gpu_format format);
VkImageSubresourceRange sn_vk_get_whole_range(VkImageAspectFlags aspect);
VkResult sn_vk_create_image(sn_vk_device* device, const VkImageCreateInfo* info, sn_vk_image* image);
void sn_vk_destroy_image(sn_vk_device* device, const sn_vk_image* image);
sn_status sn_vk_create_resource(sn_gpu* gpu, sn_gpu_resource* resource, sn_diagnostic* error);
void sn_vk_release(sn_gpu* gpu, sn_gpu_resource* resource);

static inline VkImageAspectFlags sn_vk_get_aspect(const sn_gpu_texture_desc* desc) {
    return desc->format == SN_GPU_DEPTH32F ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static inline VkBuffer sn_vk_get_buffer(const sn_gpu_buffer* buffer) {
    return ((const sn_vk_buffer*)buffer)->handle;
}

// ---- pipelines.c, pipeline_cache.c and bindings.c

VkResult sn_vk_create_pipeline(sn_vk_device* device, sn_vk_pipeline* pipeline);

VkResult sn_vk_open_pipeline_cache(sn_vk_device* device, const char* folder);
void sn_vk_close_pipeline_cache(sn_vk_device* device);

VkResult sn_vk_get_layout(sn_vk_device* device, const sn_gpu_slots* slots, VkPipelineBindPoint bind_point,
                          sn_vk_layout** layout);
void sn_vk_destroy_layouts(sn_vk_device* device);

// Tells the command buffer what changed of the pipeline, the bindings and the constants. False on failure.
bool sn_vk_bind(sn_vk_device* device);

// ---- frames.c

VkResult sn_vk_create_frames(sn_vk_device* device);
void sn_vk_destroy_frames(sn_vk_device* device);
sn_status sn_vk_begin(sn_gpu* gpu, bool timed, sn_diagnostic* error);
void sn_vk_submit(sn_gpu* gpu, sn_gpu_texture* present);
sn_status sn_vk_wait(sn_gpu* gpu, uint64_t serial, sn_diagnostic* error);
void sn_vk_mark(sn_gpu* gpu, uint32_t timer);

// ---- barriers.c

// Makes sure that the texture is in its resting layout when this submission starts.
void sn_vk_lay_out(sn_vk_device* device, sn_vk_texture* texture);

// Adds a change of layout to the next barrier.
void sn_vk_transition_range(sn_vk_device* device, VkImage image, VkImageSubresourceRange range,
                            VkImageLayout from, VkImageLayout to);

static inline void sn_vk_transition(sn_vk_device* device, VkImage image, VkImageLayout from,
                                    VkImageLayout to) {
    sn_vk_transition_range(device, image, sn_vk_get_whole_range(VK_IMAGE_ASPECT_COLOR_BIT), from, to);
}

static inline void sn_vk_transition_texture(sn_vk_device* device, const sn_vk_texture* texture,
                                            VkImageLayout from, VkImageLayout to) {
    sn_vk_transition_range(device, texture->image.handle,
                           sn_vk_get_whole_range(sn_vk_get_aspect(&texture->base.desc)), from, to);
}

// Orders all work so far before all that follows. Records nothing if there is no need.
void sn_vk_barrier(sn_vk_device* device);

// A barrier for work that the caller is about to record. False if the recording has failed.
bool sn_vk_begin_work(sn_vk_device* device);

// Records the changes of layout that sn_vk_lay_out asked for.
void sn_vk_record_prologue(sn_vk_device* device);

// ---- transfers.c

void sn_vk_copy_to_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_buffer* to, uint64_t offset);
void sn_vk_copy_to_texture(sn_gpu* gpu, sn_gpu_span from, sn_gpu_texture* to, uint32_t level);
void sn_vk_copy_from_texture(sn_gpu* gpu, sn_gpu_texture* from, uint32_t level, sn_gpu_span to);
void sn_vk_copy_from_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_span to);
void sn_vk_generate_mips(sn_gpu* gpu, sn_gpu_texture* texture);
void sn_vk_flush_transfers(sn_vk_device* device);
void sn_vk_reset_batch(sn_vk_batch* batch);

// Bracket transfers that read one texture. False on failure.
bool sn_vk_begin_transfer(sn_vk_device* device, sn_vk_texture* texture);
void sn_vk_end_transfer(sn_vk_device* device, const sn_vk_texture* texture);

// ---- passes.c

void sn_vk_dispatch(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);
void sn_vk_dispatch_indirect(sn_gpu* gpu, sn_gpu_span counts);
void sn_vk_begin_pass(sn_gpu* gpu, const sn_gpu_pass_desc* desc);
void sn_vk_set_viewport(sn_gpu* gpu, sn_gpu_rect area);
void sn_vk_set_scissor(sn_gpu* gpu, sn_gpu_rect area);
void sn_vk_end_pass(sn_gpu* gpu);
void sn_vk_draw(sn_gpu* gpu, const sn_gpu_draw_desc* desc);

// ---- swapchain.c and present.c

// The one way in which presentation state changes. If it fails or the surface has no area, it leaves
// `swapchain` stale or NULL.
sn_status sn_vk_replace_swapchain(sn_vk_device* device, VkExtent2D window, sn_diagnostic* error);

// Destroys the retired swapchains that nothing uses any more.
void sn_vk_collect_swapchains(sn_vk_device* device);
void sn_vk_destroy_swapchains(sn_vk_device* device);

// Takes an image of the swapchain and records the copy of `picture` into it. Returns the image's index, or
// SN_NONE if it got none.
uint32_t sn_vk_record_present(sn_vk_device* device, sn_vk_texture* picture);
VkResult sn_vk_present(sn_vk_device* device, uint32_t index);
