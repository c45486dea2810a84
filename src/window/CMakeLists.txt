pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET GLOBAL glfw3>=3.3)

target_sources(sinew_render PRIVATE gamepads.c input.c keys.c opengl.c window.c)
target_link_libraries(sinew_render PRIVATE PkgConfig::GLFW)
