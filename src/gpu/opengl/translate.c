// SPIR-V to GLSL at run time, for users' effects alone. cmake/shaders.cmake has the same options.
#include "gpu/opengl/device.h"

#include "base/library.h"

#include <spirv_cross/spirv_cross_c.h>
#include <string.h>

#define FUNCTIONS(X)                          \
    X(spvc_context_create)                    \
    X(spvc_context_destroy)                   \
    X(spvc_context_get_last_error_string)     \
    X(spvc_context_parse_spirv)               \
    X(spvc_context_create_compiler)           \
    X(spvc_compiler_create_compiler_options)  \
    X(spvc_compiler_options_set_uint)         \
    X(spvc_compiler_install_compiler_options) \
    X(spvc_compiler_compile)

typedef struct library {
    FUNCTIONS(SN_LIBRARY_MEMBER)
} library;

static bool load(library* cross) {
    static const char* const names[] = {FUNCTIONS(SN_LIBRARY_NAME) NULL};
    return sn_library_load("libspirv-cross-c-shared.so.0", names, cross, NULL) == SN_OK;
}

// The text lives in `translator`. NULL on failure.
static const char* compile(const library* cross, spvc_context translator, sn_gpu_shader shader) {
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    if (cross->spvc_context_parse_spirv(translator, shader.words, shader.size / sizeof(uint32_t), &parsed) ||
        cross->spvc_context_create_compiler(translator, SPVC_BACKEND_GLSL, parsed,
                                            SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        cross->spvc_compiler_create_compiler_options(compiler, &options)) {
        return NULL;
    }
    cross->spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 450);
    cross->spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_ES, 0);
    cross->spvc_compiler_options_set_uint(options,
                                          SPVC_COMPILER_OPTION_GLSL_EMIT_PUSH_CONSTANT_AS_UNIFORM_BUFFER, 1);
    cross->spvc_compiler_install_compiler_options(compiler, options);
    const char* text;
    return cross->spvc_compiler_compile(compiler, &text) == SPVC_SUCCESS ? text : NULL;
}

sn_status sn_gl_translate(sn_context* context, sn_gpu_shader shader, char** glsl, sn_diagnostic* error) {
    *glsl = NULL;
    library cross;
    if (!load(&cross)) {
        return SN_FAIL(
            error, SN_ERROR_DRIVER,
            "on OpenGL, shaders of your own need SPIRV-Cross (on Debian and Ubuntu: sudo apt install "
            "libspirv-cross-c-shared0)");
    }
    spvc_context translator;
    if (cross.spvc_context_create(&translator) != SPVC_SUCCESS) {
        return sn_fail_memory(error);
    }
    const char* text = compile(&cross, translator, shader);
    sn_status status = SN_OK;
    if (text) {
        size_t size = strlen(text) + 1;
        char* copy = sn_alloc(context, size, 1);
        *glsl = copy ? memcpy(copy, text, size) : NULL;
        status = copy ? SN_OK : sn_fail_memory(error);
    } else {
        status = SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a shader cannot be translated for OpenGL: %s",
                         cross.spvc_context_get_last_error_string(translator));
    }
    cross.spvc_context_destroy(translator);
    return status;
}
