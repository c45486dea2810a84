# Vulkan is loaded at run time, so the build needs only headers.
find_path(SINEW_VOLK_INCLUDE_DIR volk.c REQUIRED)

target_sources(sinew_render PRIVATE
    descriptions.c
    device.c
    recording.c
    reflection.c
    resources.c
    staging.c
    null/null.c
    vulkan/adapter.c
    vulkan/barriers.c
    vulkan/bindings.c
    vulkan/choices.c
    vulkan/device.c
    vulkan/frames.c
    vulkan/instance.c
    vulkan/loader.c
    vulkan/memory.c
    vulkan/passes.c
    vulkan/pipeline_cache.c
    vulkan/pipelines.c
    vulkan/present.c
    vulkan/resources.c
    vulkan/result.c
    vulkan/swapchain.c
    vulkan/transfers.c)
target_include_directories(sinew_render SYSTEM PRIVATE ${SINEW_VOLK_INCLUDE_DIR})
target_link_libraries(sinew_render PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
