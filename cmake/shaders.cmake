# sinew_add_shaders(<target> <files>... [PREFIX <prefix> OPTIONS <glslc options>...])
#
# Compiles each GLSL file to SPIR-V. For mesh.vert, the header "mesh.vert.h" on the target's private include path
# then defines `static const uint32_t mesh_vert[]`. A prefix goes before both names, so that one file can be
# compiled in several ways.
#
# A shader's own #include starts from its folder or from src/.

find_program(SINEW_GLSLC glslc REQUIRED)

function(sinew_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" PREFIX OPTIONS)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
    file(MAKE_DIRECTORY ${folder})
    set(outputs)
    foreach(file IN LISTS given_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        cmake_path(GET file FILENAME name)
        string(PREPEND name "${given_PREFIX}")
        set(output ${folder}/${name}.inc)
        string(MAKE_C_IDENTIFIER ${name} array)
        file(CONFIGURE OUTPUT ${folder}/${name}.h
             CONTENT "#include <stdint.h>\nstatic const uint32_t ${array}[] =\n#include \"${name}.inc\"\n;\n")
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${SINEW_GLSLC} -O --target-env=vulkan1.3 -Werror -mfmt=c -I ${PROJECT_SOURCE_DIR}/src
                    ${given_OPTIONS} -MD -MF ${output}.d -o ${output} ${file}
            DEPENDS ${file}
            DEPFILE ${output}.d
            COMMENT "Compiling shader ${name}"
            VERBATIM)
        list(APPEND outputs ${output})
    endforeach()

    # A custom command's outputs are known only in its own folder, and `target` may come from another.
    string(MD5 id "${outputs}")
    string(SUBSTRING ${id} 0 8 id)
    add_custom_target(${target}_shaders_${id} DEPENDS ${outputs})
    add_dependencies(${target} ${target}_shaders_${id})
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
