target_sources(sinew_core PRIVATE camera.c cascades.c crowd_layout.c frame.c line_figures.c lines.c look.c
                                  members.c overlay.c shadow_maps.c view.c)
