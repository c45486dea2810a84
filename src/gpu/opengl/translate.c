// SPIR-V to GLSL at run time, for users' effects alone. cmake/shaders.cmake has the same options.
#include "gpu/opengl/device.h"

#include "base/library.h"

#include <spirv_cross/spirv_cross_c.h>
#include <string.h>

#define FUNCTIONS(X)                     \
    X(context_create)                    \
    X(context_destroy)                   \
    X(context_get_last_error_string)     \
    X(context_parse_spirv)               \
    X(context_create_compiler)           \
    X(compiler_create_compiler_options)  \
    X(compiler_options_set_uint)         \
    X(compiler_install_compiler_options) \
    X(compiler_compile)

typedef struct library {
#define DECLARE(name) __typeof__(spvc_##name)*(name);
    FUNCTIONS(DECLARE)
} library;

static bool load(library* cross) {
#define SYMBOL(name) {"spvc_" #name, &cross->name},
    const sn_library_symbol symbols[] = {FUNCTIONS(SYMBOL)};
    return sn_library_load("libspirv-cross-c-shared.so.0", symbols, SN_COUNT_OF(symbols));
}

// The text lives in `translator`. NULL on failure.
static const char* compile(const library* cross, spvc_context translator, sn_gpu_shader shader) {
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    if (cross->context_parse_spirv(translator, shader.words, shader.size / sizeof(uint32_t), &parsed) ||
        cross->context_create_compiler(translator, SPVC_BACKEND_GLSL, parsed,
                                       SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        cross->compiler_create_compiler_options(compiler, &options)) {
        return NULL;
    }
    cross->compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 450);
    cross->compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_ES, 0);
    cross->compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_EMIT_PUSH_CONSTANT_AS_UNIFORM_BUFFER,
                                     1);
    cross->compiler_install_compiler_options(compiler, options);
    const char* text;
    return cross->compiler_compile(compiler, &text) == SPVC_SUCCESS ? text : NULL;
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
    if (cross.context_create(&translator) != SPVC_SUCCESS) {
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
                         cross.context_get_last_error_string(translator));
    }
    cross.context_destroy(translator);
    return status;
}
