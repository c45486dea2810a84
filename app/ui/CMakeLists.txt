pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)

add_library(sinew_ui STATIC chooser.c feed.c map.c typefaces.c font.cpp frame.cpp layout.cpp theme.cpp widgets.cpp)
target_include_directories(sinew_ui PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_ui PUBLIC sinew_render PRIVATE PkgConfig::IMGUI)
