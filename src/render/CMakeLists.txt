# Every source here and every shader stage in shaders/ is part of the library.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB stages CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
target_sources(sinew_render PRIVATE ${sources})
sinew_add_shaders(sinew_render ${stages} OPTIONS -I${PROJECT_SOURCE_DIR}/include)
sinew_add_shaders(sinew_render shaders/forward.frag shaders/shade.comp PREFIX plain_ OPTIONS -DPLAIN_MATERIALS)
sinew_add_shaders(sinew_render shaders/backdrop.comp shaders/output.comp shaders/resolve.comp
                  PREFIX multisampled_ OPTIONS -DMULTISAMPLED)
sinew_add_shaders(sinew_render shaders/output.comp shaders/resolve.comp PREFIX buffer_ OPTIONS -DIN_BUFFER)
sinew_add_shaders(sinew_render shaders/forward.frag PREFIX oit_ OPTIONS -DORDER_INDEPENDENT)
sinew_add_shaders(sinew_render shaders/forward.vert shaders/forward.frag shaders/shade.comp
                  PREFIX debug_ OPTIONS -DDEBUG_VIEWS)

# The text that a user's effect is compiled behind, as the string `effect_glsl`.
set(prelude ${PROJECT_SOURCE_DIR}/include/sinew/effect.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prelude})
file(READ ${prelude} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT spirv/effect_glsl.h CONTENT "static const char effect_glsl[] = {${bytes}0};\n")
