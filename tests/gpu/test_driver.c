// What the Vulkan backend says to the driver, and how it takes the driver's failures. The tests swap entries
// of the device's own function table.
#include "gpu/rig.h"
#include "gpu/vulkan/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct VolkDeviceTable real;
static uint32_t barrier_count, set_count, write_count;
static VkDeviceSize largest_allocation;

static struct VolkDeviceTable* get_table(const test_rig* rig) {
    struct VolkDeviceTable* table = &((sn_vk_device*)rig->gpu)->table;
    real = *table;
    return table;
}

static void count_barrier(VkCommandBuffer commands, const VkDependencyInfo* info) {
    barrier_count++;
    real.vkCmdPipelineBarrier2(commands, info);
}

static VkResult count_set(VkDevice device, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* set) {
    set_count++;
    return real.vkAllocateDescriptorSets(device, info, set);
}

static void count_write(VkDevice device, uint32_t count, const VkWriteDescriptorSet* writes,
                        uint32_t copy_count, const VkCopyDescriptorSet* copies) {
    write_count++;
    real.vkUpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static VkResult allocate_little(VkDevice device, const VkMemoryAllocateInfo* info,
                                const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    return info->allocationSize > largest_allocation ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                     : real.vkAllocateMemory(device, info, callbacks, memory);
}

static VkResult lose_on_submit(VkQueue queue, uint32_t count, const VkSubmitInfo2* info, VkFence fence) {
    (void)queue, (void)count, (void)info, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

static VkResult lose_on_wait(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                             uint64_t timeout) {
    real.vkWaitForFences(device, count, fences, all, timeout);
    return VK_ERROR_DEVICE_LOST;
}

static void many_uploads_and_draws_share_barriers_and_sets(void** state) {
    test_rig* rig = *state;
    enum {
        COUNT = 300,
        LEVELS = 3
    };
    struct VolkDeviceTable* table = get_table(rig);
    table->vkCmdPipelineBarrier2 = count_barrier;
    table->vkAllocateDescriptorSets = count_set;
    sn_gpu_texture* textures[COUNT];
    rig_begin(rig);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t pixel = 0xff000000 + i;
        const uint32_t row[] = {pixel, pixel, pixel, pixel};
        textures[i] =
            rig_make_texture(rig, (sn_gpu_texture_desc){.width = 4, .height = 1, .level_count = LEVELS});
        rig_write_texture(rig, textures[i], 0, row, sizeof row);
        sn_gpu_generate_mips(rig->gpu, textures[i]);
        rig_write_buffer(rig, rig_make_buffer(rig, sizeof row), 0, row, sizeof row);
    }
    rig_begin_pass(rig);
    for (uint32_t i = 0; i < 4 * COUNT; i++) {
        sn_gpu_set_texture(rig->gpu, 2, textures[i / 4], rig->sampler);
        sn_gpu_set_texture(rig->gpu, 9, textures[i % COUNT], rig->sampler); // the pipeline has no such slot
        rig_paint(rig, (rig_constants){.color = {1, 1, 1, 1}, .depth = (float)i / (4 * COUNT)});
        rig_draw(rig, RIG_WHOLE);
    }
    sn_gpu_end_pass(rig->gpu);
    rig_submit(rig, SN_OK);
    assert_in_range(barrier_count, 1, LEVELS + 4);
    assert_int_equal(set_count, COUNT);
    assert_int_equal(rig_read_pixel(rig, rig->color, 0), 0xff000000 + COUNT - 1);
}

static void sets_are_written_only_when_their_content_changes(void** state) {
    test_rig* rig = *state;
    get_table(rig)->vkUpdateDescriptorSets = count_write;
    for (int i = 0; i < 3 * SN_GPU_FRAMES_IN_FLIGHT; i++) {
        rig_record_fill(rig, (rig_constants){.color = {1, 1, 1, 1}});
        rig_submit(rig, SN_OK);
    }
    assert_int_equal(write_count, SN_GPU_FRAMES_IN_FLIGHT);

    // Each new texture is likely to get the address of the one before.
    for (uint32_t pixel = RED; pixel < RED + 0x400; pixel += 0x100) {
        assert_ok(rig->fixture,
                  sn_gpu_create_texture(rig->gpu, &(sn_gpu_texture_desc){.width = 1, .height = 1},
                                        &rig->white, rig->error));
        rig_begin(rig);
        rig_write_texture(rig, rig->white, 0, &pixel, sizeof pixel);
        rig_begin_pass(rig);
        rig_draw(rig, RIG_WHOLE);
        sn_gpu_end_pass(rig->gpu);
        rig_submit(rig, SN_OK);
        assert_int_equal(rig_read_pixel(rig, rig->color, 0), pixel);
        sn_gpu_destroy_texture(rig->gpu, rig->white);
    }
}

static void a_full_device_is_an_error_that_passes(void** state) {
    test_rig* rig = *state;
    sn_gpu_buffer* filler = rig_make_buffer(rig, (4 << 20) - 4096);
    get_table(rig)->vkAllocateMemory = allocate_little;
    largest_allocation = 1 << 16;
    rig_make_buffer(rig, 1 << 16); // there is room for it, though not for a shared block

    sn_gpu_buffer* buffer;
    assert_status(rig->fixture, sn_gpu_create_buffer(rig->gpu, 1 << 20, &buffer, rig->error),
                  SN_ERROR_DEVICE_MEMORY);
    rig_begin(rig);
    assert_null(sn_gpu_write_buffer(rig->gpu, filler, 0, 1 << 20));
    rig_submit(rig, SN_ERROR_DEVICE_MEMORY);
    largest_allocation = VK_WHOLE_SIZE;
    assert_int_equal(rig_read_pixel(rig, rig->white, 0), WHITE);
}

static void a_lost_device_is_reported_and_can_be_destroyed(void** state) {
    test_rig* rig = *state;
    struct VolkDeviceTable* table = get_table(rig);
    table->vkQueueSubmit2 = lose_on_submit;
    rig_record_fill(rig, (rig_constants){.color = {1, 1, 1, 1}});
    rig_submit(rig, SN_ERROR_DEVICE_LOST);
    table->vkWaitForFences = lose_on_wait;
    assert_status(rig->fixture, sn_gpu_wait(rig->gpu, rig->error), SN_ERROR_DEVICE_LOST);
    assert_status(rig->fixture, sn_gpu_begin(rig->gpu, rig->error), SN_ERROR_DEVICE_LOST);
}

static void a_validation_error_fails_one_submit(void** state) {
    test_rig* rig = *state;
    const sn_vk_device* device = (const sn_vk_device*)rig->gpu;
    rig_begin(rig);
    device->table.vkCmdSetLineWidth(device->frame->commands, 2); // needs a feature that is off
    rig_submit(rig, SN_ERROR_VALIDATION);
    assert_non_null(strstr(rig->error->message, "lineWidth"));
    assert_int_equal(sn_gpu_get_stats(rig->gpu).validation_errors, 1);
    rig->expected_validation_errors = 1;
    rig_begin(rig);
    rig_submit(rig, SN_OK);
}

// Keeps the change of layout, but leaves the pass's colour writes out of what it waits for.
static void weaken_barrier(VkCommandBuffer commands, const VkDependencyInfo* info) {
    VkImageMemoryBarrier2 transition = info->pImageMemoryBarriers[0];
    transition.srcStageMask = VK_PIPELINE_STAGE_2_NONE;
    transition.srcAccessMask = VK_ACCESS_2_NONE;
    VkDependencyInfo weak = {info->sType, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &transition};
    real.vkCmdPipelineBarrier2(commands, &weak);
}

static void a_missing_barrier_after_a_pass_is_reported(void** state) {
    test_rig* rig = *state;
    if (!getenv("SINEW_EXPECT_HAZARD_REPORTS")) {
        skip(); // Debian 12's layer does not follow dynamic rendering
    }
    struct VolkDeviceTable* table = get_table(rig);
    rig_begin(rig);
    rig_begin_pass(rig);
    rig_draw(rig, RIG_WHOLE);
    table->vkCmdPipelineBarrier2 = weaken_barrier;
    sn_gpu_end_pass(rig->gpu);
    *table = real;
    rig_submit(rig, SN_ERROR_VALIDATION);
    assert_non_null(strstr(rig->error->message, "SYNC-HAZARD-WRITE-AFTER-WRITE"));
    rig->expected_validation_errors = rig->fixture->logged_errors;
}

// Opens and closes a device. Writing the cache replaces its file, which changes the returned number.
static ino_t use_cache(test_fixture* fixture, test_path* path, size_t* loaded_size) {
    sn_gpu_options options = rig_get_options(fixture, SN_GPU_VULKAN);
    test_rig rig;
    rig_open(&rig, fixture, &options);
    const sn_vk_pipeline_cache* cache = &((sn_vk_device*)rig.gpu)->pipeline_cache;
    *path = test_get_path(fixture, cache->name);
    *loaded_size = cache->loaded_size;
    rig_close(&rig);
    struct stat status;
    assert_int_equal(stat(path->text, &status), 0);
    return status.st_ino;
}

static void the_pipeline_cache_is_written_only_when_it_changes(void** state) {
    test_fixture* fixture = *state;
    test_path path;
    size_t loaded_size;
    ino_t first = use_cache(fixture, &path, &loaded_size);
    assert_int_equal(loaded_size, 0);
    assert_int_equal(use_cache(fixture, &path, &loaded_size), first);
    assert_int_not_equal(loaded_size, 0);

    const uint8_t foreign[256] = {32, 0, 0, 0, 1};
    sn_cache_write(fixture->context, fixture->folder, strrchr(path.text, '/') + 1, foreign, sizeof foreign);
    use_cache(fixture, &path, &loaded_size);
    assert_int_equal(loaded_size, 0);
    use_cache(fixture, &path, &loaded_size);
    assert_int_not_equal(loaded_size, 0);
}

static void assert_unusable(test_fixture* fixture, const sn_gpu_options* options, sn_status expected,
                            const char* words) {
    sn_gpu* gpu;
    assert_status(fixture, sn_gpu_create(fixture->context, options, &gpu, &fixture->error), expected);
    assert_null(gpu);
    assert_non_null(strstr(fixture->error.message, words));
}

// Last, because it leaves the environment changed.
static void what_is_missing_is_named(void** state) {
    test_fixture* fixture = *state;
    sn_gpu_options options = rig_get_options(fixture, SN_GPU_VULKAN);
    options.device = 99;
    assert_unusable(fixture, &options, SN_ERROR_NO_DEVICE, "device 99");

    options.device = SN_NONE;
    setenv("VK_LAYER_PATH", fixture->folder, 1);
    assert_unusable(fixture, &options, SN_ERROR_VALIDATION, "vulkan-validationlayers");

    options.validate = false;
    test_path absent = test_get_path(fixture, "absent.json");
    setenv("VK_DRIVER_FILES", absent.text, 1);
    setenv("VK_ICD_FILENAMES", absent.text, 1);
    assert_unusable(fixture, &options, SN_ERROR_NO_DEVICE, "mesa-vulkan-drivers");
    assert_int_equal(fixture->logged_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        vulkan_test(many_uploads_and_draws_share_barriers_and_sets),
        vulkan_test(sets_are_written_only_when_their_content_changes),
        vulkan_test(a_full_device_is_an_error_that_passes),
        vulkan_test(a_lost_device_is_reported_and_can_be_destroyed),
        vulkan_test(a_validation_error_fails_one_submit),
        vulkan_test(a_missing_barrier_after_a_pass_is_reported),
        fixture_test(the_pipeline_cache_is_written_only_when_it_changes),
        fixture_test(what_is_missing_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
