target_sources(sinew_core PRIVATE
    bounds.c builder.c finish.c geometry.c hierarchy.c model.c properties.c tangents.c
    uv_transform.c validate.c vertex_split.c)

target_sources(sinew_core PRIVATE attributes.c derive.c influences.c material.c packed.c places.c verify.c vertex_arrays.c)

find_package(meshoptimizer REQUIRED GLOBAL)
target_sources(sinew_core PRIVATE
    cluster.c detail.c level.c optimizer.cpp weld.c
    coarse/collapse.c coarse/fans.c coarse/fit.c coarse/levels.c coarse/nearest.c coarse/paint.c
    coarse/shapes.c coarse/shell.c coarse/silhouette.c coarse/swatch.c coarse/tree.c)
target_link_libraries(sinew_core PRIVATE meshoptimizer::meshoptimizer)
