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
        SN_GLTF_FROM_READER
    } owner;
} sn_gltf_source;

typedef struct sn_gltf_buffer {
    sn_gltf_source source;
    size_t size;      // as declared; the source may be longer
    bool is_fallback; // for compressed views: it has no source
} sn_gltf_buffer;

typedef struct sn_gltf_view {
    sn_gltf_bytes bytes;
    size_t stride;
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
    const sn_json_value* root;
    sn_gltf_bytes binary_chunk; // `start` is NULL if there is none
    sn_path_scope* scope;       // made when the first file is needed
    sn_gltf_collection collections[SN_GLTF_KIND_COUNT];

    // What later steps need of earlier ones, in scratch memory, by index.
    sn_gltf_buffer* buffers;
    sn_gltf_view* views;
    struct sn_gltf_accessor* accessors;
    sn_gltf_uv_sources* material_uv_sources;
    uint64_t* mesh_triangle_counts;
    struct sn_gltf_influences* last_influences;
    struct sn_gltf_draco_list* draco; // while meshes are read, if any is compressed
} sn_gltf;

static inline bool sn_gltf_is_sound(const sn_gltf* gltf) {
    return gltf->status == SN_OK;
}

// Loops over one of the document's arrays until a failure.
#define SN_GLTF_FOR_EACH(gltf, object, kind)                                                \
    for (const sn_json_value*(object) = sn_json_get_first((gltf)->collections[kind].array); \
         (object) != NULL && sn_gltf_is_sound(gltf);                                        \
         (object) = sn_json_get_next((gltf)->collections[kind].array, object))

// For "%.*s": no more than a message has room for.
#define SN_GLTF_QUOTE(text) (int)SN_MIN((text).length, 200), (text).start

// `place` gives the JSON pointer, and may be NULL.
void sn_gltf_fail(sn_gltf* gltf, const sn_json_value* place, sn_status code, const char* format, ...)
    SN_PRINTF(4, 5) __attribute__((cold));
void sn_gltf_warn(sn_gltf* gltf, const sn_json_value* place, sn_gltf_warning warning, const char* format, ...)
    SN_PRINTF(4, 5) __attribute__((cold));

void sn_gltf_fail_memory(sn_gltf* gltf);

// False, with a failure, if `count` exceeds `limit`. `what` is a plural.
bool sn_gltf_check_limit(sn_gltf* gltf, const sn_json_value* place, uint64_t count, sn_limit limit,
                         const char* what);

// Counts bytes against the limit, before they are allocated. False after any failure.
bool sn_gltf_charge(sn_gltf* gltf, const sn_json_value* place, uint64_t bytes);

// The model's memory, not cleared; and zeroed memory that lasts for the load. NULL after any failure.
void* sn_gltf_alloc(sn_gltf* gltf, size_t count, size_t element_size);
void* sn_gltf_alloc_scratch(sn_gltf* gltf, size_t count, size_t element_size);

// Finds the JSON and the binary chunk, and parses the JSON.
void sn_gltf_open_container(sn_gltf* gltf, sn_gltf_bytes file);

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
