target_sources(sinew_core PRIVATE
    bounds.c builder.c finish.c geometry.c hierarchy.c model.c validate.c vertex_split.c)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tangents.c)
    target_sources(sinew_core PRIVATE tangents.c)
else()
    target_link_options(sinew_core INTERFACE LINKER:--defsym=sn_primitive_generate_tangents=0)
endif()
