// Compiling an effect's GLSL. The compiler is the program glslc, so nothing needs it until then. Its library
// would serve too, but Debian 12's cannot be loaded at run time.
#include "render/renderer.h"

#include "base/process.h"

#include "effect_glsl.h"

#include <stdlib.h>
#include <string.h>

#define VERSION "#version 450\n"
#define USER_TEXT "#line 1 \"effect\"\n"
#define USER_PLACE "effect:"
#define ERROR_LABEL "error: "

static bool starts_with(const char* text, const char* start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// A file that is written for glslc itself starts with what is put before it here.
static void comment_out_preamble(char* text) {
    for (char* line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\r\n");
        if (starts_with(line, "#version") || starts_with(line, "#include <sinew/effect.glsl>")) {
            line[0] = line[1] = '/';
        }
    }
}

static char* complete_source(sn_context* context, const char* text, size_t length) {
    const char mark[] = "\xef\xbb\xbf";
    size_t skipped = length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    char* source =
        sn_alloc_zeroed(context, sizeof VERSION + sizeof effect_glsl + sizeof USER_TEXT + length, 1);
    if (source) {
        char* user_text = stpcpy(stpcpy(stpcpy(source, VERSION), effect_glsl), USER_TEXT);
        comment_out_preamble(memcpy(user_text, text + skipped, length - skipped));
    }
    return source;
}

// Messages look like "effect:3: error: 'x' : undeclared identifier". The first error is reported.
static sn_status report_first_error(const char* messages, sn_diagnostic* error) {
    const char* label = strstr(messages, ERROR_LABEL);
    const char* cause = label ? label + strlen(ERROR_LABEL) : *messages ? messages : "glslc gave no reason";
    if (strstr(messages, "No function definition") && strstr(messages, "effect(")) {
        cause = "it must define vec4 effect(ivec2 pixel)";
    }
    sn_diagnostic_set(error, SN_ERROR_SYNTAX, "the effect does not compile: %.*s", (int)strcspn(cause, "\n"),
                      cause);
    const char* line = label ? label : messages;
    while (line > messages && line[-1] != '\n') {
        line--;
    }
    if (error && starts_with(line, USER_PLACE)) {
        error->line = (uint32_t)strtoul(line + strlen(USER_PLACE), NULL, 10);
    }
    return SN_ERROR_SYNTAX;
}

sn_status sn_effect_compile_glsl(sn_context* context, const char* text, size_t length, sn_file* spirv,
                                 sn_diagnostic* error) {
    static const char* const arguments[] = {
        "glslc", "-fshader-stage=compute", "--target-env=vulkan1.3", "-O", "-o", "-", "-", NULL};
    *spirv = (sn_file){0};
    char* source = complete_source(context, text, length);
    if (!source) {
        return sn_fail_memory(error);
    }
    sn_process_result result;
    sn_status status = sn_process_run(context, arguments, source, strlen(source), &result, error);
    sn_free(context, source);
    if (status == SN_ERROR_FILE_NOT_FOUND) {
        return SN_FAIL(error, status,
                       "an effect in GLSL needs the compiler glslc, which is not on the PATH; install it, or "
                       "give the effect as SPIR-V");
    }
    if (status == SN_OK && !result.succeeded) {
        status = report_first_error((const char*)result.messages.bytes, error);
    }
    sn_free(context, result.messages.bytes);
    if (status == SN_OK) {
        *spirv = result.output;
    } else {
        sn_free(context, result.output.bytes);
    }
    return status;
}
