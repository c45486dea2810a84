add_library(sinew_test_script STATIC theatre.c)
target_link_libraries(sinew_test_script PUBLIC sinew_test_world)

sinew_add_test(calls LIBRARIES sinew_test_script)
target_compile_definitions(test_script_calls PRIVATE ANNOTATIONS_FOLDER="${PROJECT_SOURCE_DIR}/docs/lua")
sinew_add_test(limits LIBRARIES sinew_test_script)
sinew_add_test(threads LIBRARIES sinew_test_world LABELS threads)
