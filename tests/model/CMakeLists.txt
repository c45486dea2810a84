add_library(sinew_test_draft STATIC draft.c)
target_link_libraries(sinew_test_draft PUBLIC sinew_test_support)

sinew_add_test(tangents)
sinew_add_test(builder LIBRARIES sinew_test_draft)
sinew_add_test(geometry LIBRARIES sinew_test_draft)
sinew_add_test(validator LIBRARIES sinew_test_draft)
sinew_add_test(detail SOURCES figures.c LIBRARIES meshoptimizer::meshoptimizer)
sinew_add_test(levels SOURCES figures.c LIBRARIES meshoptimizer::meshoptimizer)
