# What needs no window is apart, so that its tests can link it.
add_library(sinew_document STATIC document.c edit.c storage.c)
target_include_directories(sinew_document PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_document PUBLIC sinew_world)
