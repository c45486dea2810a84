// The state of one glTF load, and the steps that it goes through.
//
// The first fault is kept and later ones are dropped, so a step reads on after a failure with harmless
// defaults, and asks sn_gltf_is_sound before it relies on what it read. No step begins after a failure.
#pragma once

#include "base/json.h"
#include "base/limit.h"
#include "base/path.h"
#include "model/builder.h"

#include <sinew/accessor.h>
#include <sinew/load.h>

// The document's top-level arrays.
typedef enum sn_gltf_kind {
    SN_GLTF_BUFFER,
    SN_GLTF_VIEW,
    SN_GLTF_ACCESSOR,
    SN_GLTF_IMAGE,
    SN_GLTF_SAMPLER,
    SN_GLTF_TEXTURE,
    SN_GLTF_MATERIAL,
    SN_GLTF_MESH,
    SN_GLTF_SKIN,
    SN_GLTF_CAMERA,
    SN_GLTF_NODE,
    SN_GLTF_SCENE,
    SN_GLTF_ANIMATION,
    SN_GLTF_KIND_COUNT,
} sn_gltf_kind;

typedef enum sn_gltf_warning {
    // Every case of these is reported.
    SN_GLTF_IMAGE_MISSING,
    SN_GLTF_IMAGE_UNREADABLE,
    SN_GLTF_EXTENSION_IGNORED,
    // Only the first case of these.
    SN_GLTF_PATH_BACKSLASHES,
    SN_GLTF_PATH_CASE,
    SN_GLTF_PATH_NOT_RELATIVE,
    SN_GLTF_PATH_NOT_ENCODED,
    SN_GLTF_BYTE_ORDER_MARK,
    SN_GLTF_TRAILING_BYTES,
    SN_GLTF_ZERO_PADDING,
    SN_GLTF_INTEGER_FORM,
    SN_GLTF_WRONG_MIME_TYPE,
    SN_GLTF_UNKNOWN_SAMPLER_MODE,
    SN_GLTF_TOO_MANY_UV_SETS,
    SN_GLTF_EMPTY_PRIMITIVE,
    SN_GLTF_UNPAIRED_INFLUENCES,
    SN_GLTF_MORPH_WEIGHT_COUNT,
    SN_GLTF_IDLE_CHANNEL,
    SN_GLTF_DRACO_COUNT,
    SN_GLTF_JOINT_TYPE,
    SN_GLTF_UNKNOWN_POINTER,
    SN_GLTF_UNKNOWN_LIGHT,
    SN_GLTF_MISSING_PACKET,
    SN_GLTF_WARNING_COUNT,
} sn_gltf_warning;

typedef struct sn_gltf_bytes {
    const uint8_t* start;
    size_t size;
} sn_gltf_bytes;

// The content of a buffer or an image, and who must have it back.
typedef struct sn_gltf_source {
    sn_gltf_bytes bytes;
    enum {
        SN_GLTF_BORROWED,
        SN_GLTF_FROM_CONTEXT,
        SN_GLTF_FROM_READER,
        SN_GLTF_OVER_TEXT // a data URI that was decoded where it stood
    } owner;
} sn_gltf_source;

typedef struct sn_gltf_buffer {
    sn_gltf_source source;
    size_t size;      // as declared; the source may be longer
    bool is_fallback; // for compressed views: it has no source
} sn_gltf_buffer;

typedef struct sn_gltf_view {
    sn_gltf_bytes bytes;
    uint32_t stride;
    bool is_in_model; // its bytes are 32-bit indices, decompressed into the model's memory
} sn_gltf_view;

// For each of a model's UV sets, the n of the TEXCOORD_n that fills it.
typedef struct sn_gltf_uv_sources {
    uint32_t sets[SN_UV_SET_COUNT];
} sn_gltf_uv_sources;

typedef struct sn_gltf_collection {
    const sn_json_value* array; // of objects; NULL if absent
    uint32_t count;
} sn_gltf_collection;

typedef struct sn_gltf {
    sn_context* context;
    sn_builder* builder;
    sn_arena scratch;
    sn_load_options options; // its base folder and name are set for a file too
    sn_status status;
    sn_diagnostic* error;
    uint8_t warning_counts[SN_GLTF_WARNING_COUNT];
    uint64_t decoded_bytes;
    uint64_t triangle_count;
    uint32_t primitive_count;
    uint64_t copy_count;

    sn_json json;
    bool is_text_expendable;
    const sn_json_value* root;
    sn_gltf_bytes binary_chunk; // `start` is NULL if there is none
    sn_path_scope* scope;       // made when the first file is needed
    sn_gltf_collection collections[SN_GLTF_KIND_COUNT];

    // What later steps need of earlier ones, in scratch memory, by index.
    sn_gltf_buffer* buffers;
    sn_gltf_view* views;        // from sn_alloc, until the meshes have been read
    sn_gltf_bytes* image_views; // what is left of them after that
    struct sn_gltf_accessor* accessors;
    SN_ARRAY(struct sn_gltf_details*) accessor_details;
    sn_gltf_uv_sources* material_uv_sources;
    uint64_t* mesh_triangle_counts;
    struct sn_gltf_influences* last_influences;
    struct sn_gltf_draco_list* draco; // while meshes are read, if any is compressed
} sn_gltf;

static inline bool sn_gltf_is_sound(const sn_gltf* gltf) {
    return gltf->status == SN_OK;
}

// For a rest of `array`: the item that follows. NULL at the end, and after any failure.
const sn_json_value* sn_gltf_turn_page(sn_gltf* gltf, const sn_json_value* array, const sn_json_value* rest);

// NULL at the end.
static inline const sn_json_value* sn_gltf_get_next(sn_gltf* gltf, const sn_json_value* array,
                                                    const sn_json_value* item) {
    const sn_json_value* next = sn_json_skip(item);
    if (next == array + array->extent) {
        return NULL;
    }
    return next->flags & SN_JSON_REST ? sn_gltf_turn_page(gltf, array, next) : next;
}

// Loops over an array, which may be NULL, until a failure. Those that container.c lists as long are parsed a
// page at a time, so they need this loop, and an item lasts only for its turn.
#define SN_GLTF_FOR_EACH_IN(gltf, item, array)                                                            \
    for (const sn_json_value*(item) = sn_json_get_first(array); (item) != NULL && sn_gltf_is_sound(gltf); \
         (item) = sn_gltf_get_next(gltf, array, item))

// The same over one of the document's own arrays.
#define SN_GLTF_FOR_EACH(gltf, object, kind) \
    SN_GLTF_FOR_EACH_IN (gltf, object, (gltf)->collections[kind].array)

// For "%.*s": no more than a message has room for.
#define SN_GLTF_QUOTE(text) (int)SN_MIN((text).length, 200), (text).start

// `place` gives the JSON pointer, and may be NULL.
void sn_gltf_fail(sn_gltf* gltf, const sn_json_value* place, sn_status code, const char* format, ...)
    SN_PRINTF(4, 5) __attribute__((cold));
void sn_gltf_warn(sn_gltf* gltf, const sn_json_value* place, sn_gltf_warning warning, const char* format, ...)
    SN_PRINTF(4, 5) __attribute__((cold));

void sn_gltf_fail_memory(sn_gltf* gltf);
void sn_gltf_fail_limit(sn_gltf* gltf, const sn_json_value* place, uint64_t count, sn_limit limit,
                        const char* what) __attribute__((cold));

// False, with a failure, if `count` exceeds `limit`. `what` is a plural.
static inline bool sn_gltf_check_limit(sn_gltf* gltf, const sn_json_value* place, uint64_t count,
                                       sn_limit limit, const char* what) {
    if (count > sn_limits_get(&gltf->options.limits, limit)) {
        sn_gltf_fail_limit(gltf, place, count, limit, what);
        return false;
    }
    return true;
}

// Counts bytes against the limit, before they are allocated. False after any failure.
bool sn_gltf_charge(sn_gltf* gltf, const sn_json_value* place, uint64_t bytes);

// The model's memory, not cleared; and zeroed memory that lasts for the load. NULL after any failure.
void* sn_gltf_alloc(sn_gltf* gltf, size_t count, size_t element_size);
void* sn_gltf_alloc_scratch(sn_gltf* gltf, size_t count, size_t element_size);

// Makes room for `added` more in one of the model's arrays. False after any failure.
#define SN_GLTF_RESERVE(gltf, array, added)                                                                \
    (sn_gltf_is_sound(gltf) && (SN_ARRAY_RESERVE((gltf)->context, (gltf)->builder->model->array,           \
                                                 (size_t)(gltf)->builder->model->array.count + (added)) || \
                                (sn_gltf_fail_memory(gltf), false)))

// Finds the JSON and the binary chunk, and parses the JSON.
void sn_gltf_open_container(sn_gltf* gltf, sn_gltf_bytes file, uint32_t page_size);

// Checks the syntax of what no step has read. A fault in it replaces any other, which it may have caused.
void sn_gltf_check_syntax(sn_gltf* gltf);

// The steps, in their order.
void sn_gltf_check_version(sn_gltf* gltf);
void sn_gltf_check_extensions(sn_gltf* gltf);
void sn_gltf_find_collections(sn_gltf* gltf);
void sn_gltf_read_asset(sn_gltf* gltf);
void sn_gltf_read_buffers(sn_gltf* gltf);
void sn_gltf_read_views(sn_gltf* gltf);
void sn_gltf_read_accessors(sn_gltf* gltf);
void sn_gltf_read_textures(sn_gltf* gltf);
void sn_gltf_read_materials(sn_gltf* gltf);
void sn_gltf_read_variants(sn_gltf* gltf);
void sn_gltf_read_meshes(sn_gltf* gltf);
void sn_gltf_find_image_views(sn_gltf* gltf);
void sn_gltf_read_skins(sn_gltf* gltf);
void sn_gltf_read_cameras(sn_gltf* gltf);
void sn_gltf_read_lights(sn_gltf* gltf);
void sn_gltf_read_nodes(sn_gltf* gltf);
void sn_gltf_read_scenes(sn_gltf* gltf);
void sn_gltf_read_animations(sn_gltf* gltf);
void sn_gltf_read_packets(sn_gltf* gltf);
void sn_gltf_read_images(sn_gltf* gltf);

// Sets a primitive's vertex arrays and morph targets. Its vertex count stays 0 if it has no positions.
void sn_gltf_read_vertices(sn_gltf* gltf, const sn_json_value* object, sn_primitive* primitive);

// Each of these reads one extension's object, which may be NULL.
void sn_gltf_read_variant_materials(sn_gltf* gltf, const sn_json_value* extension, sn_primitive* primitive);
void sn_gltf_read_copies(sn_gltf* gltf, const sn_json_value* extension, sn_node* node);

// Sets what the channel drives from a JSON pointer. False, with a warning, if a model has no such property.
bool sn_gltf_read_pointer(sn_gltf* gltf, const sn_json_value* pointer, sn_channel* channel);

// The `weights` of a mesh or a node, one for each target; NULL if it has none.
const float* sn_gltf_read_morph_weights(sn_gltf* gltf, const sn_json_value* object, uint32_t target_count);
