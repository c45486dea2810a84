# Every source here and every shader stage in shaders/ is part of the library.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB stages CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
target_sources(sinew_render PRIVATE ${sources})
sinew_add_shaders(sinew_render ${stages})
