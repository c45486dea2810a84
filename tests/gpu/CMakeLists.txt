pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

add_library(sinew_gpu_rig STATIC rig.c)
target_include_directories(sinew_gpu_rig SYSTEM PUBLIC ${SINEW_VOLK_INCLUDE_DIR})
target_link_libraries(sinew_gpu_rig PUBLIC sinew_test_support sinew_render)
sinew_add_shaders(sinew_gpu_rig
    shaders/flat.vert shaders/flat.frag shaders/inspect.comp shaders/pair.frag
    shaders/probe.comp shaders/resolve.comp shaders/unpack.comp)

foreach(name checks choices drawing driver memory no_library opengl targets)
    sinew_add_test(${name} LIBRARIES sinew_gpu_rig)
endforeach()
target_link_options(test_gpu_no_library PRIVATE LINKER:--wrap=dlopen)

sinew_add_test(present WINDOW LIBRARIES sinew_gpu_rig PkgConfig::X11)
