add_library(sinew_test_anim_support STATIC models.c poser.c)
target_link_libraries(sinew_test_anim_support PUBLIC sinew_test_support)

foreach(name bounds crowd deform measure paths playback pose reach sample timeline)
    sinew_add_test(${name} LIBRARIES sinew_test_anim_support LABELS threads)
endforeach()

sinew_add_test(retarget LIBRARIES sinew_test_anim_support)
sinew_add_test(compress LIBRARIES sinew_test_anim_support)

sinew_add_test(precision SOURCES ${PROJECT_SOURCE_DIR}/app/commands/exact_pose.c
               LIBRARIES sinew_test_anim_support LABELS threads)
target_include_directories(test_anim_precision PRIVATE ${PROJECT_SOURCE_DIR}/app)

add_library(sinew_test_walker STATIC walker.c)
target_link_libraries(sinew_test_walker PUBLIC sinew_test_anim_support sinew_character)
foreach(name animator graph ik layers motion)
    sinew_add_test(${name} LIBRARIES sinew_test_walker)
endforeach()
