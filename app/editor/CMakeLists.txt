# What needs no window is apart, so that its tests can link it.
add_library(sinew_document STATIC document.c edit.c gizmo.c outline.c storage.c)
target_include_directories(sinew_document PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_document PUBLIC sinew_world)

add_library(sinew_editor STATIC
    camera.c commands.c console.c create.c dialogs.c editor.c fields.c hierarchy.c inspector.c journal.c
    names.c viewport.c)
target_link_libraries(sinew_editor PUBLIC sinew_document sinew_ui sinew_viewer)
