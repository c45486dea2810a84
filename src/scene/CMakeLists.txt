target_sources(sinew_core PRIVATE
    animators.c casters.c crowd.c crowd_layout.c crowd_time.c crowd_update.c extract.c extract_lights.c feeds.c instance.c
    lights.c overrides.c pick.c poses.c scene.c shapes.c sockets.c sort.c tree.c)
