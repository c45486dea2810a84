target_sources(sinew_render PRIVATE
    content.c environment.c forward_pass.c batch.c buffers.c chunks.c draw.c raster_choice.c raster_pass.c shade_pass.c geometry.c output_pass.c pack.c pipelines.c
    prepare.c renderer.c textures.c)
sinew_add_shaders(sinew_render
    shaders/environment_cube.comp shaders/environment_filter.comp shaders/forward.frag shaders/forward.vert
    shaders/output.comp shaders/output_samples.comp shaders/reflectance.comp shaders/studio.comp
    shaders/bin_pixels.comp shaders/bin_plan.comp shaders/choose_levels.comp shaders/cluster_list.comp
    shaders/cluster_plan.comp shaders/merge.frag shaders/merge.vert shaders/output_buffer.comp
    shaders/raster_clusters.comp shaders/raster_queue.comp shaders/shade.comp)

target_sources(sinew_render PRIVATE crowd_members.c crowd_pass.c crowd_rig.c crowd_tracks.c crowds.c)
sinew_add_shaders(sinew_render
    shaders/crowd_begin.comp shaders/crowd_cull.comp shaders/crowd_pose.comp shaders/crowd_pose_large.comp)
