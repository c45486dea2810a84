// Cooked files that are cut off, corrupt, of a newer version, or false behind good checksums.
#include "cook/specimen.h"

#include "formats/cooked/container.h"
#include "model/detail.h"

#include <math.h>
#include <string.h>

// A cooked specimen, the model that it gave, and a copy of its bytes to damage.
typedef struct subject {
    test_fixture* fixture;
    sn_model* model;
    sn_file file;
} subject;

static subject open_subject(test_fixture* fixture) {
    sn_model* source = specimen_build(fixture);
    subject s = {.fixture = fixture, .file = cook_to_memory(fixture, source, true)};
    sn_model_release(source);
    s.model = load_from_memory(fixture, s.file);
    return s;
}

static void close_subject(subject* s) {
    sn_model_release(s->model);
    sn_free(s->fixture->context, s->file.bytes);
}

// Loads the first bytes of the copy, and then mends it.
static sn_status try_load(subject* s, size_t size) {
    sn_model* model;
    sn_status status =
        sn_model_load_memory(s->fixture->context, s->file.bytes, size, NULL, &model, &s->fixture->error);
    assert_true((status == SN_OK) == (model != NULL));
    sn_model_release(model);
    memcpy(s->file.bytes, s->model->cooked_file.content.bytes, s->file.size);
    return status;
}

static void check_sealed(subject* s, sn_status expected, const char* cause) {
    sn_cooked_seal(s->fixture->context, &s->file);
    assert_status(s->fixture, try_load(s, s->file.size), expected);
    if (!strstr(s->fixture->error.message, cause)) {
        fail_msg("'%s' does not say '%s'", s->fixture->error.message, cause);
    }
}

static sn_section* find_section(const subject* s, const char* tag) {
    sn_section* section = sn_cooked_get_sections(&s->file);
    while (memcmp(section->tag, tag, sizeof section->tag) != 0) {
        section++;
    }
    return section;
}

// The place in the copy of something in one of the model's arrays.
#define IN_COPY(s, type, pointer) \
    ((type*)((s).file.bytes + ((const uint8_t*)(pointer) - (s).model->cooked_file.content.bytes)))

static void a_file_that_is_cut_off_says_so(void** state) {
    subject s = open_subject(*state);
    for (size_t size = 2; size < s.file.size; size += size < 700 ? 1 : 61) {
        assert_status(s.fixture, try_load(&s, size), SN_ERROR_TRUNCATED);
    }
    assert_status(s.fixture, try_load(&s, s.file.size + 1), SN_ERROR_CORRUPT);
    close_subject(&s);
}

static void no_changed_byte_goes_unnoticed(void** state) {
    subject s = open_subject(*state);
    for (size_t at = strlen("\x89SINEW"); at < s.file.size; at += at < 700 ? 1 : 29) {
        s.file.bytes[at] ^= (uint8_t)(1 << at % 8);
        bool is_version =
            at >= offsetof(sn_cooked_header, version) && at < offsetof(sn_cooked_header, section_count);
        bool is_newer = is_version && sn_cooked_get_header(&s.file)->version > 0;
        assert_status(s.fixture, try_load(&s, s.file.size),
                      is_newer ? SN_ERROR_UNSUPPORTED_VERSION : SN_ERROR_CORRUPT);
    }
    close_subject(&s);
}

static void newer_versions_are_named_and_optional_sections_passed_over(void** state) {
    subject s = open_subject(*state);
    sn_cooked_get_header(&s.file)->version = 7;
    check_sealed(&s, SN_ERROR_UNSUPPORTED_VERSION, "format version 7");
    find_section(&s, "NODE")->version = 9;
    check_sealed(&s, SN_ERROR_UNSUPPORTED_VERSION, "nodes are of version 9");
    memcpy(find_section(&s, "XMPP")->tag, "NEWS", 4);
    check_sealed(&s, SN_ERROR_UNSUPPORTED_VERSION, "'NEWS'");

    find_section(&s, "XMPP")->flags = find_section(&s, "LEVL")->flags = SN_SECTION_OPTIONAL;
    find_section(&s, "LEVL")->version = 9;
    memcpy(find_section(&s, "XMPP")->tag, "NEWS", 4);
    sn_cooked_seal(s.fixture->context, &s.file);
    sn_model* model = load_from_memory(s.fixture, s.file);
    assert_true(model->counts.packets == 0 && !model->primitive_levels && model->counts.primitives == 3);
    sn_model_release(model);
    close_subject(&s);
}

static void false_structure_is_refused(void** state) {
    subject s = open_subject(*state);
    find_section(&s, "SKIN")->offset -= SN_COOKED_ALIGNMENT;
    check_sealed(&s, SN_ERROR_CORRUPT, "do not follow one another");
    memcpy(find_section(&s, "SKIN")->tag, "MESH", 4);
    check_sealed(&s, SN_ERROR_CORRUPT, "twice");
    uint32_t* words = (uint32_t*)(s.file.bytes + find_section(&s, "SKIN")->offset);
    words[0] = 1 << 20;
    check_sealed(&s, SN_ERROR_CORRUPT, "misplaced");
    words[2] = 1000;
    check_sealed(&s, SN_ERROR_CORRUPT, "skins are corrupt: a record runs past");
    words[8] = 1000; // the count of joints, after the texts "bones" and "5"
    check_sealed(&s, SN_ERROR_CORRUPT, "an array runs past");
    IN_COPY(s, char, s.model->skins.items->name)[strlen("bones")] = '!';
    check_sealed(&s, SN_ERROR_CORRUPT, "a text has no end");
    find_section(&s, "PIXL")->flags = SN_SECTION_OPTIONAL;
    find_section(&s, "PIXL")->version = 9;
    check_sealed(&s, SN_ERROR_BAD_IMAGE, "no pixels");
    close_subject(&s);
}

static void false_content_is_refused(void** state) {
    subject s = open_subject(*state);
    const sn_primitive* hill = &s.model->primitives.items[SPECIMEN_HILL];
    IN_COPY(s, uint32_t, hill->indices)[70] = 100;
    check_sealed(&s, SN_ERROR_OUT_OF_BOUNDS, "vertex 100");
    IN_COPY(s, uint16_t, hill->joints)[1] = 2;
    check_sealed(&s, SN_ERROR_OUT_OF_BOUNDS, "joint 2");
    IN_COPY(s, float, hill->weights)[41] += 0.01f;
    check_sealed(&s, SN_ERROR_INVALID_VALUE, "sum to one");
    IN_COPY(s, float, hill->normals)[9] = NAN;
    check_sealed(&s, SN_ERROR_INVALID_VALUE, "NaN");
    IN_COPY(s, float, s.model->clips.items->channels[1].values)[5] = 2;
    check_sealed(&s, SN_ERROR_INVALID_VALUE, "unit length");

    const sn_level* level = &s.model->primitive_levels[SPECIMEN_HILL].items[1];
    const uint32_t* numbers[] = {level->indices,
                                 level->sources,
                                 level->looks,
                                 level->cluster_vertices,
                                 level->cluster_triangles,
                                 &level->clusters->first_vertex,
                                 &level->clusters->vertex_count,
                                 &level->clusters->triangle_count};
    for (size_t i = 0; i < SN_COUNT_OF(numbers); i++) {
        *IN_COPY(s, uint32_t, numbers[i]) = 129;
        check_sealed(&s, SN_ERROR_INVALID_VALUE, "levels of detail");
    }
    *IN_COPY(s, uint32_t, level->cluster_triangles) = level->clusters->vertex_count << 16;
    check_sealed(&s, SN_ERROR_INVALID_VALUE, "levels of detail");
    close_subject(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_file_that_is_cut_off_says_so),
        fixture_test(no_changed_byte_goes_unnoticed),
        fixture_test(newer_versions_are_named_and_optional_sections_passed_over),
        fixture_test(false_structure_is_refused),
        fixture_test(false_content_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
