// Fits the GLSL that SPIRV-Cross wrote to one pipeline. That text is regular, so words are all there is to
// recognise.
#include "gpu/opengl/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BINDING "binding = "
#define CONSTANT "#define SPIRV_CROSS_CONSTANT_ID_"
// SPIRV-Cross asks for 64-bit integers, but not for atomics on them.
#define INTEGERS64 "#extension GL_ARB_gpu_shader_int64 : require\n"
#define ATOMICS64 "#extension GL_NV_gpu_shader5 : enable\n#extension GL_NV_shader_atomic_int64 : enable\n"

// It only counts while it has no text.
typedef struct writer {
    char* text;
    size_t length;
} writer;

static void put(writer* out, const char* text, size_t length) {
    if (out->text) {
        memcpy(out->text + out->length, text, length);
    }
    out->length += length;
}

static void put_text(writer* out, const char* text) {
    put(out, text, strlen(text));
}

static bool starts_with(const char* text, const char* start) {
    return text[0] == start[0] && strncmp(text, start, strlen(start)) == 0;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// These two take the text after their key word, and return where copying goes on.
static const char* put_binding(writer* out, const char* at, const sn_gpu_slots* slots) {
    char* end;
    uint32_t slot = (uint32_t)strtoul(at, &end, 10) % SN_GPU_SLOT_COUNT;
    char line[32];
    snprintf(line, sizeof line, BINDING "%u", sn_gl_get_unit(slots, slot).index);
    put_text(out, line);
    return end;
}

// The constant's type shows in its default value.
static const char* put_constant(writer* out, const char* at, const uint32_t* constants) {
    char* usual;
    unsigned long id = strtoul(at, &usual, 10);
    const char* end = usual + strcspn(usual, "\n");
    put_text(out, CONSTANT);
    if (id >= SN_GPU_MAX_CONSTANTS) {
        return at;
    }
    const char* type = end[-1] == 'e' ? "bool" : end[-1] == 'u' ? "uint" : "int";
    if (memchr(usual, '.', (size_t)(end - usual))) {
        type = "uintBitsToFloat";
    }
    char line[64];
    snprintf(line, sizeof line, "%lu %s(%uu)", id, type, constants[id]);
    put_text(out, line);
    return end;
}

static void rewrite(writer* out, const char* at, char stage, const sn_gpu_pipeline* pipeline) {
    while (*at) {
        if (starts_with(at, BINDING) && is_digit(at[strlen(BINDING)])) {
            at = put_binding(out, at + strlen(BINDING), &pipeline->slots);
        } else if (starts_with(at, CONSTANT)) {
            at = put_constant(out, at + strlen(CONSTANT), pipeline->desc.constants);
        } else if (starts_with(at, INTEGERS64)) {
            put_text(out, INTEGERS64 ATOMICS64);
            at += strlen(INTEGERS64);
        } else {
            // Names such as _12 mean different things in two stages, and the linker matches by name.
            if (at[0] == '_' && is_digit(at[1])) {
                put(out, &stage, 1);
            }
            size_t length = 1;
            while (is_in_word(at[0]) && is_in_word(at[length])) {
                length++;
            }
            put(out, at, length);
            at += length;
        }
    }
    put(out, "", 1);
}

char* sn_gl_specialize(sn_context* context, const char* glsl, char stage, const sn_gpu_pipeline* pipeline) {
    writer counter = {0};
    rewrite(&counter, glsl, stage, pipeline);
    writer out = {.text = sn_alloc(context, counter.length, 1)};
    if (out.text) {
        rewrite(&out, glsl, stage, pipeline);
    }
    return out.text;
}
