# sinew_add_fuzzer(<name> [LIBRARIES ...])
#
# With SINEW_FUZZ, links <name>.c with libFuzzer as fuzz_<name>. Other builds only compile it.
add_custom_target(sinew_fuzzers)
function(sinew_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
    if(SINEW_FUZZ)
        add_executable(fuzz_${name} ${name}.c)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${name}.c)
    endif()
    target_include_directories(fuzz_${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(fuzz_${name} PRIVATE sinew_core ${arg_LIBRARIES})
    add_dependencies(sinew_fuzzers fuzz_${name})
endfunction()

sinew_add_fuzzer(gltf)
sinew_add_fuzzer(cooked)
sinew_add_fuzzer(forge)
sinew_add_fuzzer(meshopt)
sinew_add_fuzzer(text)
sinew_add_fuzzer(image)
sinew_add_fuzzer(ktx2)
sinew_add_fuzzer(png LIBRARIES PkgConfig::IMAGE_CODECS)

# It draws nothing, so it takes the world's archive alone, and the renderer need not be built for it.
sinew_add_fuzzer(world LIBRARIES $<TARGET_FILE:sinew_world> sinew_core sinew_character PkgConfig::TOML PkgConfig::LUA)
target_sources(fuzz_world PRIVATE ${PROJECT_SOURCE_DIR}/src/window/keys.c)
