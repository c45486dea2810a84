// The choice of device, format, present mode and extent, with no device.
#include "gpu/vulkan/choices.h"
#include "support/test.h"

static void faster_kinds_of_device_rank_higher(void** state) {
    (void)state;
    const VkPhysicalDeviceType rising[] = {VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
                                           VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                           VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    uint32_t last = 0;
    for (size_t i = 0; i < 4; i++) {
        assert_true(sn_vk_rank_device_type(rising[i]) > last);
        last = sn_vk_rank_device_type(rising[i]);
    }
}

static void the_format_keeps_encoded_values(void** state) {
    (void)state;
    const VkSurfaceFormatKHR formats[] = {
        {VK_FORMAT_R16G16B16A16_SFLOAT, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
        {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_HDR10_ST2084_EXT},
        {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
        {VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    };
    assert_int_equal(sn_vk_choose_surface_format(formats, 4).format, VK_FORMAT_R8G8B8A8_UNORM);
    assert_int_equal(sn_vk_choose_surface_format(formats, 3).format, VK_FORMAT_B8G8R8A8_SRGB);
    assert_int_equal(sn_vk_choose_surface_format(formats, 2).format, VK_FORMAT_UNDEFINED);
    assert_int_equal(sn_vk_choose_surface_format(NULL, 0).format, VK_FORMAT_UNDEFINED);
    assert_int_equal(sn_vk_get_plain_format(VK_FORMAT_B8G8R8A8_SRGB), VK_FORMAT_B8G8R8A8_UNORM);
    assert_int_equal(sn_vk_get_plain_format(VK_FORMAT_R8G8B8A8_SRGB), VK_FORMAT_R8G8B8A8_UNORM);
    assert_int_equal(sn_vk_get_plain_format(VK_FORMAT_R8G8B8A8_UNORM), VK_FORMAT_R8G8B8A8_UNORM);
}

static void the_present_mode_follows_vsync(void** state) {
    (void)state;
    const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR,
                                      VK_PRESENT_MODE_MAILBOX_KHR};
    assert_int_equal(sn_vk_choose_present_mode(modes, 3, true), VK_PRESENT_MODE_FIFO_KHR);
    for (uint32_t count = 1; count <= 3; count++) {
        assert_int_equal(sn_vk_choose_present_mode(modes, count, false), modes[count - 1]);
    }
}

static void assert_extent(const VkSurfaceCapabilitiesKHR* capabilities, VkExtent2D window,
                          VkExtent2D expected) {
    VkExtent2D extent = sn_vk_choose_extent(capabilities, window);
    assert_int_equal(extent.width, expected.width);
    assert_int_equal(extent.height, expected.height);
}

static void the_extent_obeys_the_surface(void** state) {
    (void)state;
    VkSurfaceCapabilitiesKHR surface = {
        .currentExtent = {640, 480}, .minImageExtent = {16, 8}, .maxImageExtent = {1000, 900}};
    assert_extent(&surface, (VkExtent2D){300, 200}, (VkExtent2D){640, 480});
    assert_extent(&surface, (VkExtent2D){300, 0}, (VkExtent2D){0, 0});
    surface.currentExtent.height = 0;
    assert_extent(&surface, (VkExtent2D){300, 200}, (VkExtent2D){0, 0});
    surface.currentExtent = (VkExtent2D){UINT32_MAX, UINT32_MAX};
    assert_extent(&surface, (VkExtent2D){300, 200}, (VkExtent2D){300, 200});
    assert_extent(&surface, (VkExtent2D){1, 5000}, (VkExtent2D){16, 900});
    assert_extent(&surface, (VkExtent2D){5000, 1}, (VkExtent2D){1000, 8});
    assert_extent(&surface, (VkExtent2D){0, 0}, (VkExtent2D){0, 0});
}

static void image_count_and_alpha_obey_the_surface(void** state) {
    (void)state;
    assert_int_equal(sn_vk_choose_image_count(&(VkSurfaceCapabilitiesKHR){.minImageCount = 1}), 3);
    assert_int_equal(sn_vk_choose_image_count(&(VkSurfaceCapabilitiesKHR){.minImageCount = 4}), 4);
    assert_int_equal(
        sn_vk_choose_image_count(&(VkSurfaceCapabilitiesKHR){.minImageCount = 2, .maxImageCount = 2}), 2);
    VkSurfaceCapabilitiesKHR surface = {.supportedCompositeAlpha = VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR};
    assert_int_equal(sn_vk_choose_composite_alpha(&surface), VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR);
    surface.supportedCompositeAlpha |= VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
    assert_int_equal(sn_vk_choose_composite_alpha(&surface), VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faster_kinds_of_device_rank_higher),
        cmocka_unit_test(the_format_keeps_encoded_values),
        cmocka_unit_test(the_present_mode_follows_vsync),
        cmocka_unit_test(the_extent_obeys_the_surface),
        cmocka_unit_test(image_count_and_alpha_obey_the_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
