pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Any change to a library links every test again, and LLD does that faster.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=lld SINEW_HAS_LLD)
if(SINEW_HAS_LLD)
    add_link_options(-fuse-ld=lld)
endif()

# A locale with a decimal comma, made here because few machines have one installed.
set(locale ${CMAKE_CURRENT_BINARY_DIR}/comma)
add_custom_command(OUTPUT ${locale}/LC_NUMERIC COMMAND localedef -i de_DE -f ISO-8859-15 ${locale} VERBATIM)

add_library(sinew_test_support STATIC support/test.c ${locale}/LC_NUMERIC)
target_compile_definitions(sinew_test_support PRIVATE TEST_LOCALE_DIR="${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(sinew_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_test_support PUBLIC sinew_core PkgConfig::CMOCKA)

add_custom_target(sinew_thread_tests)

# sinew_add_test(<name> [SOURCES ...] [LIBRARIES ...] [LABELS ...] [WINDOW])
#
# Builds test_<name>.c and registers it as <folder>/<name>. The label "threads" also runs it under
# ThreadSanitizer. WINDOW gives it an X server of its own and the lock that all window tests share.
function(sinew_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WINDOW" "" "SOURCES;LIBRARIES;LABELS")
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    set(target test_${folder}_${name})
    add_executable(${target} test_${name}.c ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE sinew_test_support ${arg_LIBRARIES})
    if("threads" IN_LIST arg_LABELS)
        add_dependencies(sinew_thread_tests ${target})
    endif()
    sinew_register_test(${folder}/${name} "${arg_LABELS}" ${arg_WINDOW} $<TARGET_FILE:${target}>)
endfunction()

# sinew_register_test(<name> <labels> <needs a window> <command>...)
function(sinew_register_test name labels window)
    if(window)
        # With -r no key repeats, however long a busy machine keeps it down.
        add_test(NAME ${name} COMMAND xvfb-run --auto-servernum "--server-args=-r -screen 0 1280x1024x24" ${ARGN})
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK window)
        list(APPEND labels window)
    else()
        add_test(NAME ${name} COMMAND ${ARGN})
    endif()
    # With pictures this small, Mesa would spend longer optimising shaders than running them.
    set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 400
                         ENVIRONMENT "SINEW_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;GALLIVM_PERF=nopt")
endfunction()

foreach(folder base image model formats anim cook scene gpu render window audio collision world script app editor viewer assets reference fuzz)
    add_subdirectory(${folder})
endforeach()
