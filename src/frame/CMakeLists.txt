target_sources(sinew_core PRIVATE camera.c cascades.c crowd_layout.c frame.c members.c shadow_maps.c view.c)
