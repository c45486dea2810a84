// Swapchains in a real window. The tests watch and bend the driver through the device's function tables.
#include "gpu/rig.h"
#include "gpu/vulkan/choices.h"
#include "gpu/vulkan/device.h"

#include <sinew/window.h>

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_UNCONFIRMED = 64,
};

static struct {
    test_rig rig;
    sn_window* window;
    bool has_no_area;
    struct VolkDeviceTable real;
    PFN_vkGetPhysicalDeviceSurfaceFormatsKHR list_formats;
    VkResult next_acquire, next_present; // reported once, in place of success
    uint32_t destroyed_count, fence_count;
    // Presents whose fence no wait has seen signalled yet.
    struct {
        VkSwapchainKHR swapchain;
        VkFence fence;
    } unconfirmed[MAX_UNCONFIRMED];
    uint32_t unconfirmed_count;
} spy;

static VkResult take(VkResult* next) {
    VkResult result = *next;
    *next = VK_SUCCESS;
    return result;
}

static VkResult acquire(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                        VkFence fence, uint32_t* index) {
    VkResult bent = take(&spy.next_acquire);
    VkResult result = bent < VK_SUCCESS ? bent
                                        : spy.real.vkAcquireNextImageKHR(device, swapchain, timeout,
                                                                         semaphore, fence, index);
    return result == VK_SUCCESS ? bent : result;
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR* info) {
    const VkSwapchainPresentFenceInfoEXT* fences = info->pNext;
    if (fences) {
        assert_in_range(spy.unconfirmed_count, 0, MAX_UNCONFIRMED - 1);
        spy.unconfirmed[spy.unconfirmed_count].swapchain = info->pSwapchains[0];
        spy.unconfirmed[spy.unconfirmed_count++].fence = fences->pFences[0];
        spy.fence_count++;
    }
    VkResult result = spy.real.vkQueuePresentKHR(queue, info);
    return result == VK_SUCCESS ? take(&spy.next_present) : result;
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                                uint64_t timeout) {
    VkResult result = spy.real.vkWaitForFences(device, count, fences, all, timeout);
    for (uint32_t i = 0; i < spy.unconfirmed_count && result == VK_SUCCESS; i++) {
        if (spy.unconfirmed[i].fence == fences[0]) {
            spy.unconfirmed[i] = spy.unconfirmed[--spy.unconfirmed_count];
        }
    }
    return result;
}

static void destroy_swapchain(VkDevice device, VkSwapchainKHR swapchain,
                              const VkAllocationCallbacks* callbacks) {
    for (uint32_t i = 0; i < spy.unconfirmed_count; i++) {
        assert_ptr_not_equal(spy.unconfirmed[i].swapchain, swapchain);
    }
    spy.destroyed_count++;
    spy.real.vkDestroySwapchainKHR(device, swapchain, callbacks);
}

static VkResult list_srgb_formats(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t* count,
                                  VkSurfaceFormatKHR* formats) {
    VkResult result = spy.list_formats(physical, surface, count, formats);
    for (uint32_t i = 0; formats && i < *count; i++) {
        if (sn_vk_get_plain_format(formats[i].format) == formats[i].format) {
            formats[i].format = VK_FORMAT_UNDEFINED;
        }
    }
    return result;
}

static void get_size(void* user, uint32_t* width, uint32_t* height) {
    sn_window_get_surface(spy.window)->get_size(user, width, height);
    *height = spy.has_no_area ? 0 : *height;
}

static sn_vk_device* open_window(test_fixture* fixture) {
    spy = (__typeof__(spy)){0};
    sn_window_options window_options = {
        .size = sizeof window_options, .title = "Present", .width = 64, .height = 48};
    assert_ok(fixture, sn_window_create(fixture->context, &window_options, &spy.window, &fixture->error));
    sn_surface surface = *sn_window_get_surface(spy.window);
    surface.get_size = get_size;
    sn_gpu_options options = rig_get_options(fixture, SN_GPU_VULKAN);
    options.surface = &surface;
    rig_open(&spy.rig, fixture, &options);

    sn_vk_device* device = (sn_vk_device*)spy.rig.gpu;
    spy.real = device->table;
    spy.list_formats = device->instance_table.vkGetPhysicalDeviceSurfaceFormatsKHR;
    device->table.vkAcquireNextImageKHR = acquire;
    device->table.vkQueuePresentKHR = present;
    device->table.vkWaitForFences = wait_for_fences;
    device->table.vkDestroySwapchainKHR = destroy_swapchain;
    return device;
}

static void close_window(void) {
    rig_close(&spy.rig);
    sn_window_destroy(spy.window);
    assert_int_equal(spy.unconfirmed_count, 0);
}

static sn_status try_to_show(void) {
    assert_non_null(sn_window_poll(spy.window));
    rig_record_fill(&spy.rig, (rig_constants){.color = {0.2f, 0.4f, 0.8f, 1}});
    return sn_gpu_submit(spy.rig.gpu, spy.rig.color, spy.rig.error);
}

static sn_gpu_stats show(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(spy.rig.fixture, try_to_show());
    }
    return sn_gpu_get_stats(spy.rig.gpu);
}

// With no window manager, the window lies at the screen's top left. A present takes a moment to arrive.
static void assert_shown_at(int x, int y) {
    const unsigned long expected = 0x3366cc;
    Display* display = XOpenDisplay(NULL);
    assert_non_null(display);
    unsigned long pixel = 0;
    for (uint32_t attempt = 0; attempt < 500 && pixel != expected; attempt++) {
        usleep(10000);
        XImage* image = XGetImage(display, DefaultRootWindow(display), x, y, 1, 1, AllPlanes, ZPixmap);
        pixel = XGetPixel(image, 0, 0) & 0xffffff;
        XDestroyImage(image);
    }
    XCloseDisplay(display);
    assert_int_equal(pixel, expected);
}

static void resizing_replaces_only_the_swapchain(void** state) {
    sn_vk_device* device = open_window(*state);
    sn_gpu_stats before = show(8);
    assert_int_equal(before.swapchain_count, 1);
    assert_int_equal(before.presented_count, 8);
    for (uint32_t i = 1; i <= 20; i++) {
        sn_window_set_size(spy.window, 64 + 7 * i, 48 + 5 * i);
        sn_gpu_stats stats = show(i % 8 == 0 ? 3 : 1);
        assert_int_equal(stats.swapchain_count, 1 + i);
        assert_in_range(stats.swapchain_count - spy.destroyed_count, 1, 6);
    }
    sn_gpu_stats after = show(12);
    assert_int_equal(spy.destroyed_count, after.swapchain_count - 1);
    assert_true(after.memory_bytes <= before.memory_bytes);
    assert_shown_at(64 + 7 * 20 - 1, 48 + 5 * 20 - 1);

    if (getenv("SINEW_EXPECT_PRESENT_FENCES")) {
        assert_true(device->gpu.info.has_present_fences);
    }
    assert_int_equal(spy.fence_count, device->gpu.info.has_present_fences ? after.presented_count : 0);
    close_window();
}

static void out_of_date_and_suboptimal_lead_to_one_replacement(void** state) {
    open_window(*state);
    VkResult* places[] = {&spy.next_acquire, &spy.next_present};
    const VkResult results[] = {VK_ERROR_OUT_OF_DATE_KHR, VK_SUBOPTIMAL_KHR};
    for (uint32_t i = 0; i < 4; i++) {
        sn_gpu_stats before = show(1);
        *places[i / 2] = results[i % 2];
        sn_gpu_stats after = show(3);
        bool lost_one = places[i / 2] == &spy.next_present && results[i % 2] < VK_SUCCESS;
        assert_int_equal(after.swapchain_count, before.swapchain_count + 1);
        assert_int_equal(after.presented_count, before.presented_count + (lost_one ? 2 : 3));
    }
    spy.next_acquire = VK_ERROR_SURFACE_LOST_KHR;
    assert_status(*state, try_to_show(), SN_ERROR_NO_DISPLAY);
    close_window();
}

static void a_surface_with_no_area_shows_nothing(void** state) {
    open_window(*state);
    spy.has_no_area = true;
    assert_int_equal(show(3).swapchain_count, 0);
    assert_pixel_near(rig_read_pixel(&spy.rig, spy.rig.color, 0), 0xffcc6633, 1);
    spy.has_no_area = false;
    assert_int_equal(show(1).presented_count, 1);
    spy.has_no_area = true;
    assert_int_equal(show(3).presented_count, 1);
    spy.has_no_area = false;
    assert_int_equal(show(1).presented_count, 2);
    close_window();
}

static void an_srgb_surface_shows_the_same_colours(void** state) {
    sn_vk_device* device = open_window(*state);
    device->instance_table.vkGetPhysicalDeviceSurfaceFormatsKHR = list_srgb_formats;
    show(4);
    assert_non_null(device->swapchain->plain.handle);
    assert_shown_at(63, 47);
    close_window();
}

static void any_allocation_of_a_replacement_may_fail(void** state) {
    test_fixture* fixture = *state;
    open_window(fixture);
    show(2);
    uint32_t count = 0;
    for (sn_status status = SN_ERROR_OUT_OF_MEMORY; status != SN_OK; count++) {
        sn_window_set_size(spy.window, 100 + count, 100);
        test_fail_allocation(fixture, count);
        status = try_to_show();
        test_fail_allocation(fixture, -1);
        assert_true(status == SN_OK || status == SN_ERROR_OUT_OF_MEMORY);
        show(1);
    }
    assert_true(count > 1);
    assert_shown_at(99, 99);
    close_window();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(resizing_replaces_only_the_swapchain),
        fixture_test(out_of_date_and_suboptimal_lead_to_one_replacement),
        fixture_test(a_surface_with_no_area_shows_nothing),
        fixture_test(an_srgb_surface_shows_the_same_colours),
        fixture_test(any_allocation_of_a_replacement_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
