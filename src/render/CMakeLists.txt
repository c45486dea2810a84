# Every source here and every shader stage in shaders/ is part of the library.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB stages CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
target_sources(sinew_render PRIVATE ${sources})
sinew_add_shaders(sinew_render ${stages})
sinew_add_shaders(sinew_render shaders/forward.frag shaders/shade.comp PREFIX plain_ OPTIONS -DPLAIN_MATERIALS)
sinew_add_shaders(sinew_render shaders/backdrop.comp PREFIX multisampled_ OPTIONS -DMULTISAMPLED)
