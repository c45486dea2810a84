# What `cmake --install` and CPack give.
#
# The libraries call one another's private functions, so the shared ones are whole: libsinew-core has the core, and
# libsinew has everything.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(link_flags.cmake)

# sinew_package_library(<name> <description> <static libraries, each before those that it uses>...)
function(sinew_package_library name description)
    set(shared ${name}-shared)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    sinew_get_link_flags(dependencies ${ARGN})
    list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)

    file(CONFIGURE OUTPUT empty.c CONTENT "typedef int sn_empty;\n")
    add_library(${shared} SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
    add_dependencies(${shared} ${ARGN})
    target_link_options(${shared} PRIVATE LINKER:--version-script=${exports},--no-undefined,--as-needed)
    target_link_libraries(${shared} PRIVATE -Wl,--whole-archive ${archives} -Wl,--no-whole-archive ${dependencies})
    set_target_properties(${shared} PROPERTIES
        OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports})
    install(TARGETS ${shared})

    # The same as one archive.
    set(archive ${CMAKE_CURRENT_BINARY_DIR}/lib${name}.a)
    list(TRANSFORM archives PREPEND "addlib " OUTPUT_VARIABLE additions)
    list(JOIN additions "\n" additions)
    file(GENERATE OUTPUT ${name}.mri CONTENT "create lib${name}.a\n${additions}\nsave\nend\n")
    add_custom_command(OUTPUT ${archive} DEPENDS ${ARGN} COMMAND ${CMAKE_AR} -M < ${name}.mri)
    add_custom_target(${name}-static ALL DEPENDS ${archive})
    install(FILES ${archive} TYPE LIB)

    list(JOIN dependencies " " private_libraries)
    configure_file(sinew.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    string(APPEND package_targets "sinew_import(${name} \"${dependencies}\")\n")
    set(package_targets "${package_targets}" PARENT_SCOPE)
endfunction()

# The pkg-config files find the rest from where they lie, so an installation can be moved.
file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

sinew_package_library(sinew-core "Loading and animating glTF, with no GPU, window or display" sinew_core)
if(NOT SINEW_CORE_ONLY)
    sinew_package_library(sinew "${PROJECT_DESCRIPTION}" sinew_world sinew_character sinew_render sinew_core)

    set(manual ${CMAKE_CURRENT_BINARY_DIR}/sinew.1)
    add_custom_command(OUTPUT ${manual} DEPENDS sinew write-manual VERBATIM
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manual $<TARGET_FILE:sinew> ${manual})
    add_custom_target(sinew_manual ALL DEPENDS ${manual})
    install(TARGETS sinew)
    install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES sinew.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME sinew)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sinew TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)
configure_package_config_file(sinew-config.cmake.in sinew-config.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(sinew-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinew-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/sinew-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sinew maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_PACKAGE_DESCRIPTION "The library, its headers and the program that views, renders and cooks models.")
if(SINEW_CORE_ONLY)
    set(CPACK_PACKAGE_NAME sinew-core)
    set(CPACK_PACKAGE_DESCRIPTION "The library that loads and animates models, and its headers.")
    set(CPACK_DEBIAN_PACKAGE_CONFLICTS sinew)
else()
    # What is loaded at run time, which dpkg-shlibdeps cannot see.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libopenal1, libsndfile1")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libopengl0, libgl1-mesa-dri, glslc, libspirv-cross-c-shared0")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, vulkan-validationlayers")
endif()
include(CPack)
