// A load's failures, warnings, limits and memory.
#include "formats/gltf/gltf.h"

// As many as the builder keeps. It also bounds the time spent searching for pointers.
#define MOST_WARNINGS_OF_A_KIND 64

SN_PRINTF(5, 0)
static void describe(const sn_gltf* gltf, sn_diagnostic* diagnostic, const sn_json_value* place,
                     sn_status code, const char* format, va_list arguments) {
    sn_diagnostic_set_list(diagnostic, code, format, arguments);
    if (diagnostic && place) {
        sn_json_get_pointer(&gltf->json, place, diagnostic->pointer, sizeof diagnostic->pointer);
    }
}

void sn_gltf_fail(sn_gltf* gltf, const sn_json_value* place, sn_status code, const char* format, ...) {
    if (sn_gltf_is_sound(gltf)) {
        gltf->status = code;
        va_list arguments;
        va_start(arguments, format);
        describe(gltf, gltf->error, place, code, format, arguments);
        va_end(arguments);
    }
}

void sn_gltf_fail_memory(sn_gltf* gltf) {
    if (sn_gltf_is_sound(gltf)) {
        gltf->status = sn_fail_memory(gltf->error);
    }
}

static sn_status get_warning_code(sn_gltf_warning warning) {
    switch (warning) {
    case SN_GLTF_IMAGE_MISSING:
        return SN_WARNING_IMAGE_MISSING;
    case SN_GLTF_IMAGE_UNREADABLE:
        return SN_WARNING_IMAGE_UNREADABLE;
    case SN_GLTF_EXTENSION_IGNORED:
        return SN_WARNING_EXTENSION_IGNORED;
    case SN_GLTF_PATH_BACKSLASHES:
    case SN_GLTF_PATH_CASE:
    case SN_GLTF_PATH_NOT_RELATIVE:
    case SN_GLTF_PATH_NOT_ENCODED:
        return SN_WARNING_PATH_REPAIRED;
    case SN_GLTF_INTEGER_FORM:
    case SN_GLTF_JOINT_TYPE:
        return SN_WARNING_INTEGER_FORM;
    default:
        return SN_WARNING_CONTENT_IGNORED;
    }
}

void sn_gltf_warn(sn_gltf* gltf, const sn_json_value* place, sn_gltf_warning warning, const char* format,
                  ...) {
    int most = warning <= SN_GLTF_EXTENSION_IGNORED ? MOST_WARNINGS_OF_A_KIND : 1;
    if (!sn_gltf_is_sound(gltf) || gltf->warning_counts[warning] == most) {
        return;
    }
    gltf->warning_counts[warning]++;
    sn_diagnostic diagnostic;
    va_list arguments;
    va_start(arguments, format);
    describe(gltf, &diagnostic, place, get_warning_code(warning), format, arguments);
    va_end(arguments);
    sn_builder_warn_each(gltf->builder, diagnostic.code, diagnostic.pointer, "%s", diagnostic.message);
}

void sn_gltf_fail_limit(sn_gltf* gltf, const sn_json_value* place, uint64_t count, sn_limit limit,
                        const char* what) {
    sn_diagnostic excess;
    sn_status status = sn_limits_check(&gltf->options.limits, limit, count, what, &excess);
    sn_gltf_fail(gltf, place, status, "%s", excess.message);
}

bool sn_gltf_charge(sn_gltf* gltf, const sn_json_value* place, uint64_t bytes) {
    gltf->decoded_bytes += SN_MIN(bytes, UINT64_MAX - gltf->decoded_bytes);
    sn_gltf_check_limit(gltf, place, gltf->decoded_bytes, SN_MAX_DECODED_BYTES, "bytes of decoded data");
    return sn_gltf_is_sound(gltf);
}

static void* check_allocation(sn_gltf* gltf, void* memory) {
    if (!memory) {
        sn_gltf_fail_memory(gltf);
    }
    return memory;
}

void* sn_gltf_alloc(sn_gltf* gltf, size_t count, size_t element_size) {
    sn_arena* arena = &gltf->builder->model->arena;
    return sn_gltf_is_sound(gltf) ? check_allocation(gltf, sn_arena_alloc(arena, count, element_size)) : NULL;
}

void* sn_gltf_alloc_scratch(sn_gltf* gltf, size_t count, size_t element_size) {
    sn_arena* arena = &gltf->scratch;
    return sn_gltf_is_sound(gltf) ? check_allocation(gltf, sn_arena_alloc_zeroed(arena, count, element_size))
                                  : NULL;
}
