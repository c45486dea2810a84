pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

add_library(sinew_test_shell STATIC shell.c)
target_link_libraries(sinew_test_shell PUBLIC sinew_test_support)
target_compile_definitions(sinew_test_shell PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(sinew_test_shell sinew sinew_character_file example_crowd example_picture example_skeleton example_window)

sinew_add_test(bench LIBRARIES sinew_test_shell)
sinew_add_test(examples LIBRARIES sinew_test_shell)
sinew_add_test(inspect LIBRARIES sinew_test_shell)
sinew_add_test(orbit LIBRARIES sinew_viewer)
sinew_add_test(render LIBRARIES sinew_test_shell)
sinew_add_test(usage LIBRARIES sinew_test_shell)
sinew_add_test(view WINDOW LIBRARIES sinew_test_shell PkgConfig::X11)
