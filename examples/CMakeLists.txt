# Each example includes only public headers. tests/app runs those that are quick to start.

function(sinew_add_example name)
    add_executable(example_${name} ${name}.c)
    target_link_libraries(example_${name} PRIVATE ${ARGN})
endfunction()

sinew_add_example(animator sinew::core)
sinew_add_example(crowd sinew::render m)
sinew_add_example(materials sinew::render m)
sinew_add_example(monitor sinew::render)
sinew_add_example(opengl_host sinew::render PkgConfig::EPOXY PkgConfig::GLFW)
sinew_add_example(picture sinew::render)
sinew_add_example(pose_steps sinew::core)
sinew_add_example(retarget sinew::core)
sinew_add_example(skeleton sinew::core)
sinew_add_example(window sinew::render)
sinew_add_example(world sinew::world m)
