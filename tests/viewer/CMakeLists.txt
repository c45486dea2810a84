pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

sinew_add_test(window WINDOW SOURCES ../editor/user.c LIBRARIES sinew_test_shell PkgConfig::X11)
