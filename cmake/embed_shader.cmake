# cmake -DSPIRV=<file> -DGLSL=<file> -DARRAY=<name> -DHEADER=<file> -P embed_shader.cmake
#
# Writes both forms of a shader as C.

file(READ ${SPIRV} words HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1," words "${words}")

file(READ ${GLSL} text)
string(REGEX REPLACE "\n +" "\n" text "${text}")
string(REPLACE "\n" "\\n\"\n\"" text "${text}")

file(WRITE ${HEADER} "#include <stdint.h>\n"
                     "static const uint32_t ${ARRAY}[] = {${words}};\n"
                     "static const char ${ARRAY}_glsl[] =\n\"${text}\";\n")
