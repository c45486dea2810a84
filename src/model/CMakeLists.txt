target_sources(sinew_core PRIVATE
    bounds.c builder.c finish.c geometry.c hierarchy.c model.c tangents.c validate.c vertex_split.c)

find_package(meshoptimizer REQUIRED GLOBAL)
target_sources(sinew_core PRIVATE cluster.c coarsen.c detail.c level.c weld.c)
target_link_libraries(sinew_core PRIVATE meshoptimizer::meshoptimizer)
