pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

add_library(sinew_test_user STATIC drop.c user.c)
target_link_libraries(sinew_test_user PUBLIC sinew_test_shell PkgConfig::X11)

# It finds the library's functions in the program that loads it.
add_library(sinew_test_spinner MODULE spinner.c)
target_include_directories(sinew_test_spinner PRIVATE ${PROJECT_SOURCE_DIR}/include)

sinew_add_test(document LIBRARIES sinew_document)
sinew_add_test(tools LIBRARIES sinew_document)
sinew_add_test(window WINDOW LIBRARIES sinew_test_user sinew_world)
target_compile_definitions(test_editor_window PRIVATE SPINNER_LIBRARY="$<TARGET_FILE:sinew_test_spinner>")
add_dependencies(test_editor_window sinew_test_spinner)
