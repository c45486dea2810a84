add_library(sinew_test_set STATIC set.c)
target_link_libraries(sinew_test_set PUBLIC sinew_test_draft)

sinew_add_test(crowd LIBRARIES sinew_test_set LABELS threads)
sinew_add_test(extract LIBRARIES sinew_test_set LABELS threads)
sinew_add_test(instance LIBRARIES sinew_test_set)
sinew_add_test(overrides LIBRARIES sinew_test_set)
sinew_add_test(tree LIBRARIES sinew_test_set)
sinew_add_test(view LIBRARIES sinew_test_set)
