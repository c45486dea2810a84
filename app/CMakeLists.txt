add_subdirectory(ui)
add_subdirectory(editor)

add_executable(sinew
    main.c
    cli.c
    cli_values.c
    donor.c
    grid.c
    report.c
    stage.c
    subject.c
    wardrobe.c
    commands/batch.c
    commands/bench.c
    commands/bench_crowd.c
    commands/bench_load.c
    commands/bench_pose.c
    commands/bench_world.c
    commands/cook.c commands/cook_folder.c commands/cook_report.c
    commands/devices.c
    commands/edit.c
    commands/exact_pose.c
    commands/info.c commands/metadata.c
    commands/play.c play/courtyard.c play/game.c play/state.c
    commands/pose.c
    commands/pose_benchmark.c
    commands/pose_graph.c
    commands/render.c
    commands/view.c
    stage/camera.c
    stage/debug.c
    stage/device.c
    stage/effects.c
    stage/environment.c
    stage/lights.c
    stage/look.c
    stage/masks.c
    stage/screens.c)
add_subdirectory(batch)
add_subdirectory(job)
add_subdirectory(viewer)
target_include_directories(sinew PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew PRIVATE sinew_editor sinew_world sinew_character sinew_viewer sinew_ui)
# The libraries of `sinew edit --components` call into the program.
set_target_properties(sinew PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
sinew_embed(sinew courtyard_files ${PROJECT_SOURCE_DIR}/examples/courtyard
    world.toml bunting.lua coin.lua hero.lua watcher.lua bricks.png paving.png sky.hdr chime.wav step.wav)
