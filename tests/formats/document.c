// Writing small glTF documents in code.
#include "formats/document.h"

#include "base/file.h"
#include "formats/pages.h"

#include <stdio.h>
#include <stdlib.h>

static void append_object(char* list, size_t capacity, const char* members) {
    size_t length = strlen(list);
    assert_in_range(snprintf(list + length, capacity - length, "%s{%s}", length ? ", " : "", members), 0,
                    capacity - length - 1);
}

void test_add_accessor(test_document* document, const char* members) {
    append_object(document->accessors, sizeof document->accessors, members);
}

void test_add_view(test_document* document, const char* accessor, const void* bytes, size_t size,
                   size_t stride) {
    assert_true(document->binary_size + size <= sizeof document->binary);
    char members[512];
    snprintf(members, sizeof members, "'buffer': 0, 'byteOffset': %u, 'byteLength': %zu, 'byteStride': %zu",
             document->binary_size, size, stride);
    append_object(document->views, sizeof document->views, members);
    if (accessor) {
        snprintf(members, sizeof members, "'bufferView': %u, %s", document->view_count, accessor);
        test_add_accessor(document, members);
    }
    memcpy(document->binary + document->binary_size, bytes, size);
    document->binary_size += (uint32_t)sn_align_up(size, 4);
    document->view_count++;
}

test_document test_make_triangle(void) {
    test_document document = {0};
    test_add_values(&document, TEST_FLOATS(VEC3, 3), float, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return document;
}

static void append_bytes(test_bytes* file, const void* bytes, size_t size) {
    assert_true(file->size + size <= sizeof file->start);
    memcpy(file->start + file->size, bytes, size);
    file->size += size;
}

test_bytes test_make_png(test_fixture* fixture, uint8_t red) {
    test_path path = test_get_path(fixture, "pixel.png");
    sn_image image = {SN_PIXEL_RGBA8, 1, 1, (uint8_t[]){red, 0, 0, 255}, 1};
    assert_ok(fixture, sn_image_save_png(fixture->context, &image, path.text, &fixture->error));
    sn_file file;
    assert_ok(fixture, sn_file_read(fixture->context, path.text, &file, &fixture->error));
    test_bytes png = {0};
    append_bytes(&png, file.bytes, file.size);
    sn_free(fixture->context, file.bytes);
    return png;
}

test_bytes test_make_json(const char* format, ...) {
    test_bytes json;
    va_list arguments;
    va_start(arguments, format);
    json.size = (size_t)vsnprintf((char*)json.start, sizeof json.start, format, arguments);
    va_end(arguments);
    assert_true(json.size < sizeof json.start);
    for (size_t i = 0; i < json.size; i++) {
        json.start[i] = json.start[i] == '\'' ? '"' : json.start[i];
    }
    return json;
}

test_bytes test_make_glb(const test_document* document, const char* members) {
    test_bytes json = test_make_json(
        "{" TEST_ASSET ", 'buffers': [{'byteLength': %u}%s], 'bufferViews': [%s], 'accessors': [%s], %s}   ",
        document->binary_size, document->more_buffers ? document->more_buffers : "", document->views,
        document->accessors, members);
    uint32_t json_size = (uint32_t)json.size / 4 * 4;
    test_bytes glb = {0};
    append_bytes(&glb, "glTF", 4);
    append_bytes(&glb, (uint32_t[]){2, 28 + json_size + document->binary_size, json_size}, 12);
    append_bytes(&glb, "JSON", 4);
    append_bytes(&glb, json.start, json_size);
    append_bytes(&glb, &document->binary_size, 4);
    append_bytes(&glb, "BIN", 4);
    append_bytes(&glb, document->binary, document->binary_size);
    return glb;
}

static void compare_page_sizes(const void* bytes, size_t size, const sn_load_options* given) {
    sn_limits limits = given && given->size == sizeof *given ? given->limits : (sn_limits)SN_LIMITS_INIT;
    sn_context_options one_thread = SN_CONTEXT_OPTIONS_INIT;
    one_thread.thread_count = 1;
    sn_context* context;
    assert_int_equal(sn_context_create(&one_thread, &context, NULL), SN_OK);
    test_outcome whole = test_load_in_pages(context, bytes, size, &limits, TEST_NO_PAGES);
    for (uint32_t page_size = 1; page_size <= 12; page_size += 11) {
        test_outcome paged = test_load_in_pages(context, bytes, size, &limits, page_size);
        assert_string_equal(paged.error.message, whole.error.message);
        assert_string_equal(paged.error.pointer, whole.error.pointer);
        assert_int_equal(paged.error.column, whole.error.column);
        assert_int_equal(paged.hash, whole.hash);
    }
    assert_int_equal(sn_context_get_live_bytes(context), 0);
    sn_context_destroy(context);
}

sn_status test_try_load(test_fixture* fixture, const test_bytes* file, const sn_load_options* options,
                        sn_model** model) {
    test_keep_seed("gltf", file->start, file->size);
    void* copy = malloc(SN_MAX(file->size, 1));
    memcpy(copy, file->start, file->size);
    sn_model* loaded;
    sn_status status =
        sn_model_load_memory(fixture->context, copy, file->size, options, &loaded, &fixture->error);
    if (status != SN_ERROR_OUT_OF_MEMORY) {
        compare_page_sizes(copy, file->size, options);
    }
    free(copy);
    assert_true(status == SN_OK ? loaded != NULL : !loaded && fixture->error.code == status);
    if (model) {
        *model = loaded;
    } else {
        sn_model_release(loaded);
    }
    return status;
}

void test_fail_each_allocation(test_fixture* fixture, const test_bytes* file) {
    long before = fixture->allocation_count;
    assert_ok(fixture, test_try_load(fixture, file, NULL, NULL));
    for (long count = fixture->allocation_count - before; count-- > 0;) {
        test_fail_allocation(fixture, count);
        assert_status(fixture, test_try_load(fixture, file, NULL, NULL), SN_ERROR_OUT_OF_MEMORY);
        assert_int_equal(sn_context_get_live_bytes(fixture->context), 0);
    }
}

sn_model* test_load(test_fixture* fixture, const test_document* document, const char* members) {
    test_bytes glb = test_make_glb(document, members);
    sn_model* model;
    assert_ok(fixture, test_try_load(fixture, &glb, NULL, &model));
    return model;
}

void test_check_warning(const sn_model* model, uint32_t count, sn_status code, const char* pointer) {
    assert_int_equal(sn_model_get_counts(model)->warnings, count);
    const sn_diagnostic* warning = sn_model_get_warning(model, count - 1);
    assert_int_equal(warning->code, code);
    assert_string_equal(warning->pointer, pointer);
}
