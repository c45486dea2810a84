add_library(sinew_test_world STATIC rig.c)
target_link_libraries(sinew_test_world PUBLIC sinew_test_support sinew_world)
target_compile_definitions(sinew_test_world PRIVATE WORLD_DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")

sinew_add_test(assets LIBRARIES sinew_test_world LABELS threads)
sinew_add_test(entities LIBRARIES sinew_test_world LABELS threads)
sinew_add_test(files LIBRARIES sinew_test_world)
sinew_add_test(loop LIBRARIES sinew_test_world LABELS threads)
sinew_add_test(snapshots LIBRARIES sinew_test_world)
sinew_add_test(sockets LIBRARIES sinew_test_world)

add_library(sinew_test_yard STATIC yard.c)
target_link_libraries(sinew_test_yard PUBLIC sinew_test_world)

sinew_add_test(character LIBRARIES sinew_test_yard LABELS threads)
sinew_add_test(player LIBRARIES sinew_test_yard)
sinew_add_test(senses SOURCES ../audio/listen.c LIBRARIES sinew_test_yard)
