target_sources(sinew_core PRIVATE cook.c geometry.c images.c)
