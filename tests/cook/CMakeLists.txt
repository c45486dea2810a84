add_library(sinew_test_specimen STATIC specimen.c compare.c)
target_link_libraries(sinew_test_specimen PUBLIC sinew_test_support)

sinew_add_test(cooked LIBRARIES sinew_test_specimen sinew_test_draft LABELS threads)
target_compile_definitions(test_cook_cooked PRIVATE FROZEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
sinew_add_test(damage LIBRARIES sinew_test_specimen)
sinew_add_test(forge LIBRARIES sinew_test_specimen sinew_test_draft)
