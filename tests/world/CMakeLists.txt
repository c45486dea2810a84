add_library(sinew_test_world STATIC rig.c)
target_link_libraries(sinew_test_world PUBLIC sinew_test_support sinew_world)

sinew_add_test(entities LIBRARIES sinew_test_world LABELS threads)
