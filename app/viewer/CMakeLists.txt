# Apart from the program, so that its tests can link it.
add_library(sinew_viewer STATIC orbit.c)
target_include_directories(sinew_viewer PUBLIC ..)
target_link_libraries(sinew_viewer PUBLIC sinew_core)

target_sources(sinew PRIVATE
    actions.c
    adopt.c
    arrangement.c
    exhibit.c
    inspector.c
    lists.c
    loader.c
    look_panel.c
    model_panel.c
    notice.c
    panels.c
    time_panel.c
    timeline.c
    transport.c
    viewer.c
    viewport.c)
