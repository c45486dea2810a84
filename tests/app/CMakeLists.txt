pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

add_library(sinew_test_shell STATIC shell.c)
target_link_libraries(sinew_test_shell PUBLIC sinew_test_support)
target_compile_definitions(sinew_test_shell PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(sinew_test_shell sinew sinew_character_file example_crowd example_monitor example_opengl_host example_picture example_skeleton example_window)

sinew_add_test(backends LIBRARIES sinew_test_shell)
sinew_add_test(bench LIBRARIES sinew_test_shell)
sinew_add_test(cook LIBRARIES sinew_test_shell)
sinew_add_test(clips LIBRARIES sinew_test_shell)
add_dependencies(test_app_clips example_retarget)
sinew_add_test(datasets LIBRARIES sinew_test_shell)
sinew_add_test(examples LIBRARIES sinew_test_shell)
sinew_add_test(inspect LIBRARIES sinew_test_shell)
sinew_add_test(lights LIBRARIES sinew_test_shell)
sinew_add_test(look LIBRARIES sinew_test_shell)
sinew_add_test(orbit LIBRARIES sinew_viewer)
sinew_add_test(render LIBRARIES sinew_test_shell)
sinew_add_test(usage LIBRARIES sinew_test_shell)
pkg_check_modules(WEBP_DEMUX REQUIRED IMPORTED_TARGET libwebpdemux)
sinew_add_test(videos LIBRARIES sinew_test_shell PkgConfig::WEBP_DEMUX)
sinew_add_test(view WINDOW LIBRARIES sinew_test_shell PkgConfig::X11)

sinew_add_test(guide LIBRARIES sinew_test_shell)
target_compile_definitions(test_app_guide PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
add_dependencies(test_app_guide example_animator example_pose_steps)

sinew_add_test(play LIBRARIES sinew_test_shell)
target_compile_definitions(test_app_play PRIVATE WORLD_DATA_FOLDER="${PROJECT_SOURCE_DIR}/tests/world/data")
add_dependencies(test_app_play example_world)

sinew_add_test(courtyard WINDOW LIBRARIES sinew_test_shell PkgConfig::X11)
target_compile_definitions(test_app_courtyard PRIVATE COURTYARD_FOLDER="${PROJECT_SOURCE_DIR}/examples/courtyard")
set_tests_properties(app/courtyard PROPERTIES TIMEOUT 900)

# It is loaded ahead of a sanitizer's library, so it must not need one.
add_library(sinew_test_mishap MODULE mishap.c)
set_target_properties(sinew_test_mishap PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
sinew_add_test(batch LIBRARIES sinew_test_shell)
target_compile_definitions(test_app_batch PRIVATE MISHAP_LIBRARY="$<TARGET_FILE:sinew_test_mishap>"
                           REPORT_SAMPLE="${CMAKE_CURRENT_SOURCE_DIR}/report_version1.jsonl")
add_dependencies(test_app_batch sinew_test_mishap)
