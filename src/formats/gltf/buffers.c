// Buffers, and the views into them.
#include "formats/gltf/buffers.h"

#include "formats/gltf/properties.h"
#include "formats/gltf/uri.h"

#include <inttypes.h>

static void open_buffer(sn_gltf* gltf, const sn_json_value* object, const sn_json_value* uri,
                        sn_gltf_buffer* buffer) {
    if (uri) {
        sn_diagnostic problem;
        sn_status status = sn_gltf_open_uri(gltf, uri, &buffer->source, &problem);
        if (status != SN_OK) {
            sn_gltf_fail(gltf, uri, status, "the buffer cannot be read: %s", problem.message);
        }
    } else if (buffer != gltf->buffers) {
        sn_gltf_fail(gltf, object, SN_ERROR_MISSING_PROPERTY,
                     "the buffer has no uri, and only the first can use a GLB's binary chunk");
    } else if (!gltf->binary_chunk.start) {
        sn_gltf_fail(gltf, object, SN_ERROR_MISSING_PROPERTY,
                     "the buffer has no uri, and the file has no binary chunk");
    } else {
        buffer->source.bytes = gltf->binary_chunk;
    }
}

static void read_buffer(sn_gltf* gltf, const sn_json_value* object, sn_gltf_buffer* buffer) {
    uint64_t size = sn_gltf_require_integer(gltf, object, "byteLength");
    const sn_json_value* uri = sn_gltf_find(gltf, object, "uri", SN_JSON_STRING);
    if (!sn_gltf_is_sound(gltf) || buffer->is_fallback) {
        return;
    }
    open_buffer(gltf, object, uri, buffer);
    if (buffer->source.bytes.size < size) {
        const char* unnamed = uri ? "the data URI" : "the binary chunk";
        sn_text name = uri ? sn_json_get_string(&gltf->json, uri) : (sn_text){0};
        if (!uri || sn_uri_is_data(name)) {
            name = (sn_text){unnamed, strlen(unnamed)};
        }
        sn_gltf_fail(gltf, object, SN_ERROR_TRUNCATED,
                     "%.*s is cut short: it has %zu of the buffer's %" PRIu64 " bytes", SN_GLTF_QUOTE(name),
                     buffer->source.bytes.size, size);
    }
    buffer->size = (size_t)size;
}

void sn_gltf_read_buffers(sn_gltf* gltf) {
    gltf->buffers =
        sn_gltf_alloc_scratch(gltf, gltf->collections[SN_GLTF_BUFFER].count, sizeof *gltf->buffers);
    sn_gltf_mark_fallback_buffers(gltf);
    sn_gltf_buffer* buffer = gltf->buffers;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_BUFFER) {
        read_buffer(gltf, object, buffer++);
    }
}

sn_gltf_bytes sn_gltf_get_buffer_range(sn_gltf* gltf, const sn_json_value* object) {
    uint32_t index = sn_gltf_require_index(gltf, object, "buffer", SN_GLTF_BUFFER);
    uint64_t offset = sn_gltf_get_integer(gltf, object, "byteOffset", 0);
    uint64_t size = sn_gltf_require_integer(gltf, object, "byteLength");
    if (!sn_gltf_is_sound(gltf)) {
        return (sn_gltf_bytes){0};
    }
    const sn_gltf_buffer* buffer = &gltf->buffers[index];
    if (buffer->is_fallback) {
        sn_gltf_fail(gltf, object, SN_ERROR_INVALID_VALUE,
                     "the view needs the content of buffer %u, which is only a fallback for compressed views",
                     index);
    } else if (offset + size > buffer->size) {
        sn_gltf_fail(gltf, object, SN_ERROR_OUT_OF_BOUNDS,
                     "the view's %" PRIu64 " bytes at offset %" PRIu64
                     " run past the end of buffer %u, which has %zu",
                     size, offset, index, buffer->size);
    } else if (size > 0) {
        return (sn_gltf_bytes){buffer->source.bytes.start + offset, (size_t)size};
    }
    return (sn_gltf_bytes){0};
}

void sn_gltf_read_views(sn_gltf* gltf) {
    gltf->views = sn_alloc_zeroed(gltf->context, gltf->collections[SN_GLTF_VIEW].count, sizeof *gltf->views);
    if (!gltf->views) {
        sn_gltf_fail_memory(gltf);
    }
    sn_gltf_view* view = gltf->views;
    uint32_t compressed_count = 0;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_VIEW) {
        if (sn_gltf_find_meshopt(gltf, object)) {
            compressed_count++;
        } else {
            view->bytes = sn_gltf_get_buffer_range(gltf, object);
        }
        uint64_t stride = sn_gltf_get_integer(gltf, object, "byteStride", 0);
        view++->stride = (uint32_t)SN_MIN(stride, UINT32_MAX);
    }
    if (compressed_count > 0) {
        sn_gltf_decompress_views(gltf, compressed_count);
    }
}
