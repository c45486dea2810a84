target_sources(sinew_world PRIVATE body.c gap.c mesh.c space.c tree.c)
