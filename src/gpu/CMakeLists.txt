target_sources(sinew_render PRIVATE gpu.h)
set_target_properties(sinew_render PROPERTIES LINKER_LANGUAGE C)
