# Each example includes only public headers. tests/app runs those that are quick to start.

add_executable(example_picture picture.c)
target_link_libraries(example_picture PRIVATE sinew::render)

add_executable(example_window window.c)
target_link_libraries(example_window PRIVATE sinew::render)

add_executable(example_skeleton skeleton.c)
target_link_libraries(example_skeleton PRIVATE sinew::core)

add_executable(example_crowd crowd.c)
target_link_libraries(example_crowd PRIVATE sinew::render m)

add_executable(example_opengl_host opengl_host.c)
target_link_libraries(example_opengl_host PRIVATE sinew::render PkgConfig::EPOXY PkgConfig::GLFW)

add_executable(example_materials materials.c)
target_link_libraries(example_materials PRIVATE sinew::render m)

add_executable(example_animator animator.c)
target_link_libraries(example_animator PRIVATE sinew::core)

add_executable(example_pose_steps pose_steps.c)
target_link_libraries(example_pose_steps PRIVATE sinew::core)

add_executable(example_retarget retarget.c)
target_link_libraries(example_retarget PRIVATE sinew::core)

add_executable(example_monitor monitor.c)
target_link_libraries(example_monitor PRIVATE sinew::render)

add_executable(example_world world.c)
target_link_libraries(example_world PRIVATE sinew::world m)
