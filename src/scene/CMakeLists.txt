target_sources(sinew_core PRIVATE
    crowd.c crowd_layout.c crowd_time.c crowd_update.c extract.c instance.c overrides.c poses.c
    scene.c shapes.c sort.c tree.c)
