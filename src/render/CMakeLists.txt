target_sources(sinew_render PRIVATE
    content.c environment.c forward_pass.c frame_buffers.c geometry.c output_pass.c pack.c pipelines.c
    prepare.c renderer.c textures.c)
sinew_add_shaders(sinew_render
    shaders/environment_cube.comp shaders/environment_filter.comp shaders/forward.frag shaders/forward.vert
    shaders/output.comp shaders/output_samples.comp shaders/reflectance.comp shaders/studio.comp)
