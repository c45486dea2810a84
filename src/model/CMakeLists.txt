target_sources(sinew_core PRIVATE
    bounds.c builder.c finish.c geometry.c hierarchy.c model.c tangents.c validate.c vertex_split.c)
