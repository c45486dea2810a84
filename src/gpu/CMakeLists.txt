# Vulkan, OpenGL, EGL and SPIRV-Cross are loaded at run time, so the build needs only their headers.
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)
find_path(SINEW_SPIRV_CROSS_INCLUDE_DIR spirv_cross/spirv_cross_c.h REQUIRED)
find_path(SINEW_VOLK_INCLUDE_DIR volk.c REQUIRED)

target_sources(sinew_render PRIVATE
    descriptions.c
    device.c
    recording.c
    reflection.c
    resources.c
    staging.c
    null/null.c
    opengl/commands.c
    opengl/context.c
    opengl/device.c
    opengl/egl.c
    opengl/frames.c
    opengl/play.c
    opengl/programs.c
    opengl/resources.c
    opengl/source.c
    opengl/state.c
    opengl/translate.c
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
target_include_directories(sinew_render SYSTEM PRIVATE ${SINEW_VOLK_INCLUDE_DIR} ${SINEW_SPIRV_CROSS_INCLUDE_DIR})
target_link_libraries(sinew_render PRIVATE PkgConfig::EPOXY Threads::Threads ${CMAKE_DL_LIBS})
