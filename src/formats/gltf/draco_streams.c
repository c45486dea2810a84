// Decoding a document's Draco streams: each once, several in parallel, and few ahead of their use.
#include "formats/gltf/draco_streams.h"

#include "base/array.h"
#include "formats/gltf/properties.h"

#define STREAMS_A_THREAD 4 // in one batch

typedef struct sn_gltf_draco_list {
    SN_ARRAY(sn_gltf_draco_stream) streams; // in the order of first use
    uint32_t decoded_count, checked_count;
    uint32_t number_by_view[]; // one more than the stream's index; 0 for other views
} sn_gltf_draco_list;

typedef struct stream_batch {
    sn_gltf_draco_stream* streams;
    uint64_t most_bytes; // for each
} stream_batch;

const sn_json_value* sn_gltf_find_draco(sn_gltf* gltf, const sn_json_value* primitive) {
    return sn_gltf_find(gltf, sn_gltf_find(gltf, primitive, "extensions", SN_JSON_OBJECT),
                        "KHR_draco_mesh_compression", SN_JSON_OBJECT);
}

static void list_stream(sn_gltf* gltf, const sn_json_value* extension) {
    uint32_t view = sn_gltf_require_index(gltf, extension, "bufferView", SN_GLTF_VIEW);
    if (!sn_gltf_is_sound(gltf)) {
        return;
    }
    sn_gltf_draco_list* list = gltf->draco;
    if (list->number_by_view[view] == 0) {
        if (!SN_ARRAY_PUSH(gltf->context, list->streams,
                           (sn_gltf_draco_stream){.bytes = gltf->views[view].bytes})) {
            sn_gltf_fail_memory(gltf);
            return;
        }
        list->number_by_view[view] = list->streams.count;
    }
    list->streams.items[list->number_by_view[view] - 1].waiting_count++;
}

static void list_streams(sn_gltf* gltf) {
    size_t number_bytes = gltf->collections[SN_GLTF_VIEW].count * sizeof(uint32_t);
    gltf->draco = sn_gltf_alloc_scratch(gltf, 1, sizeof *gltf->draco + number_bytes);
    SN_GLTF_FOR_EACH (gltf, mesh, SN_GLTF_MESH) {
        const sn_json_value* primitives = sn_gltf_find(gltf, mesh, "primitives", SN_JSON_ARRAY);
        SN_GLTF_FOR_EACH_IN (gltf, primitive, primitives) {
            const sn_json_value* extension = sn_gltf_find_draco(gltf, primitive);
            if (extension) {
                list_stream(gltf, extension);
            }
        }
    }
}

void sn_gltf_close_draco_streams(sn_gltf* gltf) {
    if (gltf->draco) {
        for (uint32_t i = 0; i < gltf->draco->decoded_count; i++) {
            sn_draco_destroy(gltf->draco->streams.items[i].result.geometry);
        }
        sn_free(gltf->context, gltf->draco->streams.items);
        gltf->draco = NULL;
    }
}

static void decode_streams(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const stream_batch* batch = data;
    for (sn_gltf_draco_stream* stream = batch->streams + begin; begin < end; begin++, stream++) {
        stream->result = sn_draco_decode(stream->bytes.start, stream->bytes.size, batch->most_bytes);
    }
}

// The streams share what is left of the limit.
static void decode_batch(sn_gltf* gltf, sn_gltf_draco_stream* streams, uint32_t count) {
    stream_batch batch = {streams, (gltf->options.limits.decoded_bytes - gltf->decoded_bytes) / count};
    sn_context_parallel_for(gltf->context, count, 1, decode_streams, &batch);
}

// For a stream's first use.
static void check_result(sn_gltf* gltf, const sn_json_value* extension, sn_gltf_draco_stream* stream) {
    const sn_draco_result* result = &stream->result;
    if (result->status == SN_ERROR_LIMIT) {
        decode_batch(gltf, stream, 1); // it may need more than its share
    }
    if (!sn_gltf_charge(gltf, extension, result->byte_count)) {
        return;
    }
    if (result->status == SN_ERROR_OUT_OF_MEMORY) {
        sn_gltf_fail_memory(gltf);
    } else if (result->status != SN_OK) {
        sn_gltf_fail(gltf, extension, result->status, "the Draco stream of %zu bytes cannot be decoded: %s",
                     stream->bytes.size, result->reason);
    }
}

sn_gltf_draco_stream* sn_gltf_get_draco_stream(sn_gltf* gltf, const sn_json_value* extension) {
    uint32_t view = sn_gltf_require_index(gltf, extension, "bufferView", SN_GLTF_VIEW);
    if (!gltf->draco) {
        list_streams(gltf);
    }
    sn_gltf_draco_list* list = gltf->draco;
    if (!list || !sn_gltf_is_sound(gltf)) {
        return NULL;
    }
    uint32_t index = list->number_by_view[view] - 1;
    sn_gltf_draco_stream* stream = &list->streams.items[index];
    if (index == list->decoded_count) {
        uint32_t thread_count = sn_context_get_thread_count(gltf->context);
        uint32_t count =
            SN_MIN(list->streams.count - index, thread_count > 1 ? thread_count * STREAMS_A_THREAD : 1);
        decode_batch(gltf, stream, count);
        list->decoded_count += count;
    }
    if (index == list->checked_count) {
        check_result(gltf, extension, stream);
        list->checked_count++;
    }
    return sn_gltf_is_sound(gltf) ? stream : NULL;
}

void sn_gltf_release_draco_stream(sn_gltf_draco_stream* stream) {
    if (--stream->waiting_count == 0) {
        sn_draco_destroy(stream->result.geometry);
        stream->result.geometry = NULL;
    }
}
