pkg_check_modules(TOML REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus>=3.3)

target_sources(sinew_world PRIVATE
    asset_kinds.c asset_loads.c assets.c blend.c builtins.c entities.c fields.c intent.c loop.c picture.c queries.c
    screens.c shapes.c snapshot.c store.c systems.c text.c world.c
    components/animator.c components/camera.c components/collider.c components/crowd.c components/graph.c
    components/light.c components/material.c components/model.c components/shape.c components/socket.c
    components/sound.c
    files/comments.c files/document.c files/load.c files/read_fields.c files/recording.c files/remnants.c
    files/save.c files/save_fields.c files/settings.c files/toml.cpp files/units.c files/writer.c
    player/boom.c player/camera_controller.c player/capsule.c player/character.c player/feet.c
    player/locomotion.c player/motor.c)
target_link_libraries(sinew_world PRIVATE sinew_character PkgConfig::TOML)
