# sinew_embed(<target> <array> <folder> <files>...)
#
# Compiles files of a folder into a target, as an array of sn_embedded_file. This file is also the script that
# writes the source.

if(CMAKE_SCRIPT_MODE_FILE)
    set(text "#include \"base/embedded.h\"\n")
    set(entries "")
    foreach(name IN LISTS NAMES)
        string(MAKE_C_IDENTIFIER "file_${name}" symbol)
        file(READ ${FOLDER}/${name} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        string(APPEND text "static const unsigned char ${symbol}[] = {${bytes}0};\n")
        string(APPEND entries "{\"${name}\", ${symbol}, sizeof ${symbol} - 1},\n")
    endforeach()
    file(WRITE ${SOURCE} "${text}const sn_embedded_file ${ARRAY}[] = {\n${entries}{NULL, NULL, 0}};\n")
    return()
endif()

function(sinew_embed target array folder)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${array}.c)
    list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE paths)
    add_custom_command(OUTPUT ${source} DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DARRAY=${array} -DFOLDER=${folder} "-DNAMES=${ARGN}"
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    add_custom_target(${array} DEPENDS ${source})
    add_dependencies(${target} ${array})
    target_sources(${target} PRIVATE ${source})
endfunction()
