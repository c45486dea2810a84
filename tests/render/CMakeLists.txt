add_library(sinew_render_canvas STATIC canvas.c tile.c)
target_link_libraries(sinew_render_canvas PUBLIC sinew_test_support sinew_render)

foreach(name environment extensions geometry lighting materials output posing shading failures pack)
    sinew_add_test(${name} LIBRARIES sinew_render_canvas)
endforeach()
sinew_add_test(content LIBRARIES sinew_render_canvas LABELS threads)

# The same tests again, on the compute rasteriser.
foreach(name extensions geometry lighting materials output posing shading content failures)
    sinew_register_test(render/${name}_in_compute "" FALSE
                        ${CMAKE_COMMAND} -E env SINEW_TEST_COMPUTE=1 $<TARGET_FILE:test_render_${name}>)
endforeach()

sinew_add_test(raster_choice LIBRARIES sinew_render_canvas)
sinew_add_test(rasterisers LIBRARIES sinew_render_canvas sinew_character)
sinew_add_test(threads LIBRARIES sinew_render_canvas LABELS threads)

add_library(sinew_render_scenario STATIC scenario.c)
target_link_libraries(sinew_render_scenario PUBLIC sinew_render_canvas)

foreach(name basic prepare_twice untextured resize)
    sinew_add_test(${name} WINDOW LIBRARIES sinew_render_scenario)
endforeach()

add_library(sinew_render_muster STATIC muster.c)
target_link_libraries(sinew_render_muster PUBLIC sinew_render_canvas sinew_test_anim_support)

sinew_add_test(crowd_content LIBRARIES sinew_render_muster LABELS threads)
sinew_add_test(crowd_members LIBRARIES sinew_render_muster)
sinew_add_test(crowd_poses LIBRARIES sinew_render_muster)

sinew_add_test(lights SOURCES wall.c LIBRARIES sinew_render_canvas)
sinew_register_test(render/lights_in_compute "" FALSE
                    ${CMAKE_COMMAND} -E env SINEW_TEST_COMPUTE=1 $<TARGET_FILE:test_render_lights>)

foreach(name debug_views effects overlay readback targets transparency)
    sinew_add_test(${name} LIBRARIES sinew_render_canvas)
    sinew_register_test(render/${name}_in_compute "" FALSE
                        ${CMAKE_COMMAND} -E env SINEW_TEST_COMPUTE=1 $<TARGET_FILE:test_render_${name}>)
endforeach()
sinew_add_shaders(test_render_effects shaders/invert.comp shaders/wide.comp OPTIONS -I${PROJECT_SOURCE_DIR}/include)

# Every test above that draws with the hardware rasteriser runs again on OpenGL.
get_directory_property(tests TESTS)
list(FILTER tests EXCLUDE REGEX "_in_compute$|/(crowd_content|failures|pack|raster_choice|rasterisers|threads)$")
foreach(test IN LISTS tests)
    get_test_property(${test} RESOURCE_LOCK window)
    string(REPLACE / _ target test_${test})
    sinew_register_test(${test}_on_opengl "" ${window}
                        ${CMAKE_COMMAND} -E env SINEW_TEST_OPENGL=1 $<TARGET_FILE:${target}>)
endforeach()

sinew_add_test(cooked LIBRARIES sinew_render_canvas sinew_test_specimen)
