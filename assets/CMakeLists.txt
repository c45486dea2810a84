# The built-in character is made during the build, as character.glb and as C source that holds the same bytes.

add_executable(sinew_make_character
    character/atlas.c character/body.c character/clips.c character/figure.c character/glb.c character/head.c
    character/loft.c character/main.c character/pack.c character/paint.c character/posture.c
    character/skeleton.c)
target_include_directories(sinew_make_character PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_make_character PRIVATE sinew_core)
# Its assertions guard fixed capacities, so they stay in every kind of build.
target_compile_options(sinew_make_character PRIVATE -UNDEBUG)

set(glb ${PROJECT_BINARY_DIR}/character.glb)
set(texture ${CMAKE_CURRENT_BINARY_DIR}/character.png)
set(source ${CMAKE_CURRENT_BINARY_DIR}/character_data.c)
add_custom_command(OUTPUT ${glb} ${texture} ${source}
    COMMAND sinew_make_character ${glb} ${texture} ${source}
    DEPENDS sinew_make_character
    COMMENT "Making the built-in character"
    VERBATIM)
add_custom_target(sinew_character_file DEPENDS ${glb})

add_library(sinew_character STATIC ${source})
target_include_directories(sinew_character PUBLIC .)
add_dependencies(sinew_character sinew_character_file)
