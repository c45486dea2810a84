target_sources(sinew_core PRIVATE frame.c view.c)
