# The suites that compare the program with other implementations' answers.

# sinew_add_suite(<name> <arguments of `check`>...)
function(sinew_add_suite name)
    sinew_register_test(reference/${name} reference FALSE ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:sinew> ${ARGN})
    # They are the longest tests, so they start first.
    set_tests_properties(reference/${name} PROPERTIES SKIP_RETURN_CODE 77 COST 100 TIMEOUT 600)
endfunction()

sinew_add_suite(pictures pictures --render-flags=--raster=hardware)
sinew_add_suite(pictures_in_compute pictures --render-flags=--raster=compute)
sinew_add_suite(pictures_on_opengl pictures --render-flags=--backend=opengl)
sinew_add_suite(poses poses)
sinew_add_suite(poses_cooked poses --cooked lossless)
sinew_add_suite(quirks quirks)
sinew_add_suite(broken broken)
