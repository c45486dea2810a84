target_sources(sinew_world PRIVATE
    asset_kinds.c asset_loads.c assets.c entities.c fields.c shapes.c store.c systems.c text.c world.c
    components/crowd.c components/model.c components/shape.c)
target_link_libraries(sinew_world PRIVATE sinew_character)
target_sources(sinew_world PRIVATE
    queries.c components/collider.c components/sound.c
    player/boom.c player/camera_controller.c player/capsule.c player/character.c player/motor.c)
