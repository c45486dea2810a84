target_sources(sinew_core PRIVATE crowd_layout.c frame.c members.c view.c)
