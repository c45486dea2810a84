pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

sinew_add_test(input WINDOW SOURCES desk.c LIBRARIES sinew_render PkgConfig::GLFW PkgConfig::X11)
sinew_add_test(window WINDOW SOURCES desk.c LIBRARIES sinew_render PkgConfig::X11)
