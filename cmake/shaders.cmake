# sinew_add_shaders(<target> <files>... [PREFIX <prefix> OPTIONS <glslc options>...])
#
# Compiles each GLSL file to SPIR-V, and translates that for OpenGL. For mesh.vert, the header "mesh.vert.h" on the
# target's private include path then defines both, for SN_GPU_SHADER(mesh_vert). A prefix goes before the names, so
# that one file can be compiled in several ways.
#
# A shader's own #include starts from its folder or from src/. OpenGL has push constants as a uniform block, so they
# must suit the std140 layout: an array's elements and a struct take multiples of 16 bytes.

find_program(SINEW_GLSLC glslc REQUIRED)
find_program(SINEW_SPIRV_CROSS spirv-cross REQUIRED)

function(sinew_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" PREFIX OPTIONS)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
    file(MAKE_DIRECTORY ${folder})
    set(outputs)
    foreach(file IN LISTS given_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        cmake_path(GET file FILENAME name)
        string(PREPEND name "${given_PREFIX}")
        set(stem ${folder}/${name})
        set(output ${stem}.h)
        set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_shader.cmake)
        string(MAKE_C_IDENTIFIER ${name} array)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${SINEW_GLSLC} -O --target-env=vulkan1.3 -Werror -I ${PROJECT_SOURCE_DIR}/src
                    ${given_OPTIONS} -MD -MF ${stem}.d -MT ${output} -o ${stem}.spv ${file}
            COMMAND ${SINEW_SPIRV_CROSS} --version 450 --no-es --glsl-emit-push-constant-as-ubo
                    --output ${stem}.glsl ${stem}.spv
            COMMAND ${CMAKE_COMMAND} -DSPIRV=${stem}.spv -DGLSL=${stem}.glsl -DARRAY=${array} -DHEADER=${output}
                    -P ${embed}
            DEPENDS ${file} ${embed}
            DEPFILE ${stem}.d
            COMMENT "Compiling shader ${name}"
            VERBATIM)
        list(APPEND outputs ${output})
    endforeach()

    # A custom command's outputs are known only in its own folder, and `target` may come from another.
    string(MD5 id "${outputs}")
    string(SUBSTRING ${id} 0 8 id)
    add_custom_target(${target}_shaders_${id} DEPENDS ${outputs})
    add_dependencies(${target} ${target}_shaders_${id})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
