add_library(sinew_test_world STATIC rig.c)
target_link_libraries(sinew_test_world PUBLIC sinew_test_support sinew_world)

sinew_add_test(entities LIBRARIES sinew_test_world LABELS threads)

add_library(sinew_test_yard STATIC yard.c)
target_link_libraries(sinew_test_yard PUBLIC sinew_test_world)

sinew_add_test(character LIBRARIES sinew_test_yard LABELS threads)
sinew_add_test(player LIBRARIES sinew_test_yard)
sinew_add_test(senses SOURCES ../audio/listen.c LIBRARIES sinew_test_yard)
