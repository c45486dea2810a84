target_sources(sinew_core PRIVATE clips.c cook.c geometry.c images.c)
target_sources(sinew_core PRIVATE forge/clips.c forge/materials.c forge/mesh.c forge/scene.c forge/writer.c)
