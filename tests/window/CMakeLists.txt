pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

sinew_add_test(window WINDOW LIBRARIES sinew_render PkgConfig::X11)
