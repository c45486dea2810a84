target_sources(sinew_core PRIVATE extract.c instance.c overrides.c scene.c shapes.c sort.c tree.c)
