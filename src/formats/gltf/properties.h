// Typed reads of glTF's JSON. A value of the wrong type or range fails the load and reads as absent.
// `object` and `value` may be NULL, for what is itself absent; a property that is null is absent too.
#pragma once

#include "formats/gltf/gltf.h"

void sn_gltf_fail_type(sn_gltf* gltf, const sn_json_value* value, sn_json_type type) __attribute__((cold));

// `value` if it has that type, else NULL.
static inline const sn_json_value* sn_gltf_expect(sn_gltf* gltf, const sn_json_value* value,
                                                  sn_json_type type) {
    if (value && value->type != type) {
        sn_gltf_fail_type(gltf, value, type);
        return NULL;
    }
    return value;
}

SN_ALWAYS_INLINE const sn_json_value* sn_gltf_find(sn_gltf* gltf, const sn_json_value* object,
                                                   const char* key, sn_json_type type) {
    const sn_json_value* value = sn_json_find(&gltf->json, object, key);
    return value && value->type != SN_JSON_NULL ? sn_gltf_expect(gltf, value, type) : NULL;
}

// What one extension adds to an object.
SN_ALWAYS_INLINE const sn_json_value* sn_gltf_find_extension(sn_gltf* gltf, const sn_json_value* object,
                                                             const char* name) {
    return sn_gltf_find(gltf, sn_gltf_find(gltf, object, "extensions", SN_JSON_OBJECT), name, SN_JSON_OBJECT);
}

// As sn_gltf_find, but absence fails the load.
SN_ALWAYS_INLINE const sn_json_value* sn_gltf_require(sn_gltf* gltf, const sn_json_value* object,
                                                      const char* key, sn_json_type type) {
    const sn_json_value* value = sn_gltf_find(gltf, object, key, type);
    if (!value) {
        sn_gltf_fail(gltf, object, SN_ERROR_MISSING_PROPERTY, "the required property '%s' is missing", key);
    }
    return value;
}

// For a value that is not only digits.
uint64_t sn_gltf_to_odd_integer(sn_gltf* gltf, const sn_json_value* value, uint64_t fallback)
    __attribute__((cold));

// Whole and not negative.
static inline uint64_t sn_gltf_to_integer(sn_gltf* gltf, const sn_json_value* value, uint64_t fallback) {
    uint64_t integer = fallback;
    return !value || sn_json_get_digits(&gltf->json, value, &integer)
               ? integer
               : sn_gltf_to_odd_integer(gltf, value, fallback);
}

// An index into an array of `count` things called `noun`, or SN_NONE.
uint32_t sn_gltf_to_local_index(sn_gltf* gltf, const sn_json_value* value, const char* noun, uint32_t count);

// An index into one of the document's arrays, or SN_NONE.
uint32_t sn_gltf_to_index(sn_gltf* gltf, const sn_json_value* value, sn_gltf_kind kind);

// Finite.
float sn_gltf_to_float(sn_gltf* gltf, const sn_json_value* value, float fallback);

// The position of a string among `names`, or SN_NONE, which does not fail the load.
uint32_t sn_gltf_match(const sn_gltf* gltf, const sn_json_value* string, const char* const* names,
                       size_t count);

// As sn_gltf_match, but an unknown name fails the load. Then, or for NULL, it gives 0.
uint32_t sn_gltf_to_choice(sn_gltf* gltf, const sn_json_value* string, const char* const* names,
                           size_t count);

// A copy in the model's memory, ended with a zero.
const char* sn_gltf_keep_text(sn_gltf* gltf, sn_text text);

SN_ALWAYS_INLINE uint64_t sn_gltf_get_integer(sn_gltf* gltf, const sn_json_value* object, const char* key,
                                              uint64_t fallback) {
    return sn_gltf_to_integer(gltf, sn_gltf_find(gltf, object, key, SN_JSON_NUMBER), fallback);
}

SN_ALWAYS_INLINE uint64_t sn_gltf_require_integer(sn_gltf* gltf, const sn_json_value* object,
                                                  const char* key) {
    return sn_gltf_to_integer(gltf, sn_gltf_require(gltf, object, key, SN_JSON_NUMBER), 0);
}

SN_ALWAYS_INLINE uint32_t sn_gltf_get_index(sn_gltf* gltf, const sn_json_value* object, const char* key,
                                            sn_gltf_kind kind) {
    const sn_json_value* value = sn_gltf_find(gltf, object, key, SN_JSON_NUMBER);
    return value ? sn_gltf_to_index(gltf, value, kind) : SN_NONE;
}

SN_ALWAYS_INLINE uint32_t sn_gltf_require_index(sn_gltf* gltf, const sn_json_value* object, const char* key,
                                                sn_gltf_kind kind) {
    return sn_gltf_to_index(gltf, sn_gltf_require(gltf, object, key, SN_JSON_NUMBER), kind);
}

static inline float sn_gltf_get_float(sn_gltf* gltf, const sn_json_value* object, const char* key,
                                      float fallback) {
    return sn_gltf_to_float(gltf, sn_gltf_find(gltf, object, key, SN_JSON_NUMBER), fallback);
}

static inline float sn_gltf_require_float(sn_gltf* gltf, const sn_json_value* object, const char* key) {
    return sn_gltf_to_float(gltf, sn_gltf_require(gltf, object, key, SN_JSON_NUMBER), 0);
}

// False if absent.
SN_ALWAYS_INLINE bool sn_gltf_get_flag(sn_gltf* gltf, const sn_json_value* object, const char* key) {
    const sn_json_value* value = sn_gltf_find(gltf, object, key, SN_JSON_BOOL);
    return value && sn_json_get_bool(&gltf->json, value);
}

// Fills a struct of `size` bytes from an array of exactly that many floats. False after a fault.
bool sn_gltf_to_floats(sn_gltf* gltf, const sn_json_value* array, void* floats, size_t size);

// False too, leaving the struct alone, if absent.
SN_ALWAYS_INLINE bool sn_gltf_get_floats(sn_gltf* gltf, const sn_json_value* object, const char* key,
                                         void* floats, size_t size) {
    const sn_json_value* array = sn_gltf_find(gltf, object, key, SN_JSON_ARRAY);
    return array && sn_gltf_to_floats(gltf, array, floats, size);
}

// These are kept in the model's memory, and NULL if absent.
SN_ALWAYS_INLINE const char* sn_gltf_get_text(sn_gltf* gltf, const sn_json_value* object, const char* key) {
    const sn_json_value* value = sn_gltf_find(gltf, object, key, SN_JSON_STRING);
    return value ? sn_gltf_keep_text(gltf, sn_json_get_string(&gltf->json, value)) : NULL;
}

static inline const char* sn_gltf_get_extras(sn_gltf* gltf, const sn_json_value* object) {
    const sn_json_value* value = sn_json_find(&gltf->json, object, "extras");
    return value ? sn_gltf_keep_text(gltf, sn_json_get_source(&gltf->json, value)) : NULL;
}

// Sets the name and the extras of one of the model's structs.
#define SN_GLTF_READ_LABELS(gltf, object, item) \
    ((item).name = sn_gltf_get_text(gltf, object, "name"), (item).extras = sn_gltf_get_extras(gltf, object))

// Checks that an array holds only objects, and no more than `limit`. Counts 0 after a failure.
uint32_t sn_gltf_count_objects(sn_gltf* gltf, const sn_json_value* array, sn_limit limit);
