// Cooking a model, and loading what was cooked.
#include "cook/specimen.h"

#include "model/detail.h"
#include "model/draft.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void free_file(test_fixture* fixture, sn_file file) {
    sn_free(fixture->context, file.bytes);
}

static sn_model* cook_and_load(test_fixture* fixture, const sn_model* model, bool lossless) {
    sn_file file = cook_to_memory(fixture, model, lossless);
    test_keep_seed("cooked", file.bytes, file.size);
    sn_model* cooked = load_from_memory(fixture, file);
    free_file(fixture, file);
    return cooked;
}

static void everything_reads_back(void** state) {
    test_fixture* fixture = *state;
    sn_model* model = specimen_build(fixture);
    for (int lossless = 0; lossless < 2; lossless++) {
        sn_model* cooked = cook_and_load(fixture, model, lossless);
        sn_model* twice = cook_and_load(fixture, cooked, lossless);
        check_same_model(fixture, cooked, model, !lossless);
        check_same_model(fixture, twice, model, !lossless);
        sn_model_release(twice);
        sn_model_release(cooked);
    }
    sn_model_release(model);

    sn_builder* builder;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    sn_model* empty = cook_and_load(fixture, model, false);
    check_same_model(fixture, empty, model, false);
    sn_model_release(empty);
    sn_model_release(model);
}

// Every later release must pass this with the same file.
static void the_frozen_version_1_file_loads(void** state) {
    test_fixture* fixture = *state;
    sn_model *frozen, *model = specimen_build(fixture);
    assert_ok(fixture, sn_model_load(fixture->context, FROZEN_FOLDER "/version1.sinew", NULL, &frozen,
                                     &fixture->error));
    check_same_model(fixture, frozen, model, true);
    assert_non_null(frozen->clips.items[0].packed);
    assert_true(frozen->primitive_levels[SPECIMEN_HILL].count > 1);
    sn_model_release(frozen);
    sn_model_release(model);
}

static void the_bytes_depend_on_neither_threads_nor_old_memory(void** state) {
    test_fixture* fixture = *state;
    sn_model* model = specimen_build(fixture);
    sn_file first = cook_to_memory(fixture, model, false);
    sn_model_release(model);

    test_fixture alone = {0};
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    assert_ok(fixture, sn_context_create(&options, &alone.context, &fixture->error));
    model = specimen_build(&alone);
    sn_file second = cook_to_memory(&alone, model, false);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.bytes, second.bytes, first.size);
    free_file(fixture, first);
    free_file(&alone, second);
    sn_model_release(model);
    sn_context_destroy(alone.context);
}

static void vertices_are_welded_and_ordered(void** state) {
    test_fixture* fixture = *state;
    sn_model *model = specimen_build(fixture), *cooked = cook_and_load(fixture, model, true);
    const sn_primitive* hill = &cooked->primitives.items[SPECIMEN_HILL];
    assert_int_equal(hill->vertex_count, 100);
    for (uint32_t i = 0, next_new = 0; i < hill->index_count; i++) {
        assert_true(hill->indices[i] <= next_new);
        next_new += hill->indices[i] == next_new;
    }
    const sn_primitive *panes = &cooked->primitives.items[SPECIMEN_PANES],
                       *given = &model->primitives.items[SPECIMEN_PANES];
    assert_int_equal(panes->vertex_count, 6);
    for (uint32_t i = 0; i < given->index_count; i++) {
        assert_memory_equal(&panes->positions[panes->indices[i]], &given->positions[given->indices[i]],
                            sizeof(sn_vec3));
    }
    sn_model_release(cooked);
    sn_model_release(model);
}

static void primitives_that_share_arrays_keep_their_own_materials(void** state) {
    test_fixture* fixture = *state;
    sn_model* model = specimen_build(fixture);
    sn_primitive* primitives = model->primitives.items;
    primitives[0].influence_count = primitives[0].target_count = 0;
    primitives[0].joints = NULL;
    primitives[0].weights = NULL;
    primitives[0].material.index = SN_NONE;
    primitives[2] = primitives[1] = primitives[0];
    primitives[1].material.index = 1;
    primitives[2].extras = "2";
    sn_model* cooked = cook_and_load(fixture, model, true);
    check_same_model(fixture, cooked, model, false);
    const sn_primitive* made = cooked->primitives.items;
    assert_true(made[2].positions == made[0].positions && cooked->primitive_levels[2].count > 1);
    assert_true(made[1].indices != made[0].indices); // it is blended
    sn_model_release(cooked);
    sn_model_release(model);
}

static void levels_are_borrowed_and_not_built_again(void** state) {
    test_fixture* fixture = *state;
    sn_model *model = specimen_build(fixture), *cooked = cook_and_load(fixture, model, true);
    const sn_primitive* hill = &cooked->primitives.items[SPECIMEN_HILL];
    long allocation_count = fixture->allocation_count;
    sn_detail detail;
    sn_detail_options options = {.clusters = true, .coarser_levels = true, .model = cooked};
    assert_ok(fixture, sn_primitive_get_detail(fixture->context, hill, options, &detail, &fixture->error));
    assert_true(detail.level_count > 1 && detail.levels[1].index_count < hill->index_count);
    assert_true(detail.levels[0].indices == hill->indices && detail.levels[0].cluster_count >= 2);

    options = (sn_detail_options){.model = cooked};
    assert_ok(fixture, sn_primitive_get_detail(fixture->context, hill, options, &detail, &fixture->error));
    assert_true(detail.level_count == 1 && detail.levels[0].cluster_count == 0);
    assert_int_equal(fixture->allocation_count, allocation_count);
    sn_model_release(cooked);
    sn_model_release(model);
}

// Black and white, for each of the maps.
static sn_image cook_checker(test_fixture* fixture, const sn_map* maps, size_t map_count, bool lossless,
                             sn_model** cooked) {
    sn_builder* builder;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    sn_model_image image = SN_MODEL_IMAGE_INIT;
    image.image = (sn_image){SN_PIXEL_RGBA8, 2, 1, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255}, 1};
    sn_texture texture = SN_TEXTURE_INIT;
    texture.image = sn_builder_add_image(builder, &image);
    sn_material material = SN_MATERIAL_INIT;
    for (size_t i = 0; i < map_count; i++) {
        material.maps[maps[i]].texture = sn_builder_add_texture(builder, &texture);
    }
    sn_builder_add_material(builder, &material);
    sn_model* model;
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    sn_model_release(*cooked);
    *cooked = cook_and_load(fixture, model, lossless);
    sn_model_release(model);
    return (*cooked)->images.items[0].image;
}

static void images_are_cooked_for_their_use(void** state) {
    test_fixture* fixture = *state;
    static const sn_map maps[] = {SN_MAP_SPECULAR, SN_MAP_EMISSIVE, SN_MAP_OCCLUSION, SN_MAP_NORMAL};
    sn_model* cooked = NULL;
    sn_image color = cook_checker(fixture, maps, 2, true, &cooked);
    assert_int_equal(*(const uint8_t*)sn_image_get_level(&color, 1).pixels, 188);
    sn_image numbers = cook_checker(fixture, maps + 2, 1, true, &cooked);
    assert_int_equal(*(const uint8_t*)sn_image_get_level(&numbers, 1).pixels, 128);
    assert_int_equal(cook_checker(fixture, maps + 1, 2, true, &cooked).level_count, 1);
    assert_int_equal(cook_checker(fixture, maps + 1, 1, false, &cooked).format, SN_PIXEL_BC7);
    assert_int_equal(cook_checker(fixture, maps + 2, 2, false, &cooked).format, SN_PIXEL_BC7);
    assert_int_equal(cook_checker(fixture, maps + 3, 1, false, &cooked).format, SN_PIXEL_BC5);
    sn_model_release(cooked);
}

static void the_report_tells_what_was_written(void** state) {
    test_fixture* fixture = *state;
    sn_model *model = specimen_build(fixture), *cooked;
    test_path path = test_get_path(fixture, "out");
    sn_cook_report report = SN_COOK_REPORT_INIT;
    assert_ok(fixture, sn_model_cook(model, path.text, NULL, &report, &fixture->error));
    assert_ok(fixture, sn_model_load(fixture->context, path.text, NULL, &cooked, &fixture->error));
    assert_int_equal(report.cooked.total, cooked->cooked_file.content.size);
    assert_true(report.cooked.geometry < report.source.geometry / 2 && report.cooked.levels > 0);
    assert_int_equal(report.source_vertices - report.cooked_vertices, 486 - 100);
    assert_int_equal(report.compressed_images, SPECIMEN_IMAGE_COUNT);

    int largest = 0;
    for (int i = 0; i < SPECIMEN_IMAGE_COUNT; i++) {
        sn_image plain;
        const sn_image* given = &model->images.items[i].image;
        assert_ok(fixture, sn_image_decompress(fixture->context, &cooked->images.items[i].image, &plain,
                                               &fixture->error));
        for (size_t at = 0; at < sn_image_get_byte_count(given); at++) {
            int miss = ((uint8_t*)plain.pixels)[at] - ((uint8_t*)given->pixels)[at];
            largest =
                i == SPECIMEN_COLOR_IMAGE || at % 4 < 2 ? SN_MAX(largest, SN_MAX(miss, -miss)) : largest;
        }
        sn_image_free(fixture->context, &plain);
    }
    assert_int_equal(report.max_texel_error, largest);
    assert_true(report.image_psnr >= 20 * log10(255.0 / largest) && report.image_psnr < 70);
    sn_model_release(cooked);
    sn_model_release(model);
}

static void a_file_is_mapped_unless_that_is_forbidden(void** state) {
    test_fixture* fixture = *state;
    sn_model *model = specimen_build(fixture), *mapped, *read;
    test_path path = test_get_path(fixture, "named.gltf");
    sn_cook_options cooking = SN_COOK_OPTIONS_INIT;
    cooking.lossless = true;
    assert_ok(fixture, sn_model_cook(model, path.text, &cooking, NULL, &fixture->error));
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    assert_ok(fixture, sn_model_load(fixture->context, path.text, &options, &mapped, &fixture->error));
    const sn_held_file* file = &mapped->cooked_file;
    uintptr_t offset = (uintptr_t)mapped->primitives.items->positions - (uintptr_t)file->content.bytes;
    assert_true(file->is_mapped && offset < file->content.size && offset % 16 == 0);

    // Cooking again replaces the file, and does not write into it.
    assert_ok(fixture, sn_model_cook(mapped, path.text, NULL, NULL, &fixture->error));
    options.never_map = true;
    assert_ok(fixture, sn_model_load(fixture->context, path.text, &options, &read, &fixture->error));
    assert_int_equal(truncate(path.text, 0), 0);
    check_same_model(fixture, mapped, model, false);
    check_same_model(fixture, read, model, true);
    sn_model_release(read);
    sn_model_release(mapped);
    sn_model_release(model);
}

static bool is_skipped(test_fixture* fixture, const sn_model* model, bool lossless) {
    sn_cook_options options = SN_COOK_OPTIONS_INIT;
    options.lossless = lossless;
    options.skip_unchanged = true;
    sn_cook_report report = SN_COOK_REPORT_INIT;
    assert_ok(fixture,
              sn_model_cook(model, test_get_path(fixture, "out").text, &options, &report, &fixture->error));
    return report.skipped;
}

static void only_what_has_changed_is_cooked_again(void** state) {
    test_fixture* fixture = *state;
    sn_model* model = specimen_build(fixture);
    assert_false(is_skipped(fixture, model, false));
    assert_true(is_skipped(fixture, model, false));
    assert_false(is_skipped(fixture, model, true));
    ((uint8_t*)model->images.items[0].image.pixels)[17]++;
    assert_false(is_skipped(fixture, model, true));
    model->nodes.items[2].name = "other";
    assert_false(is_skipped(fixture, model, true));
    assert_true(is_skipped(fixture, model, true));

    FILE* file = fopen(test_get_path(fixture, "out").text, "r+b");
    assert_true(file && fseek(file, 2000, SEEK_SET) == 0 && fputs("damage", file) >= 0 && fclose(file) == 0);
    assert_false(is_skipped(fixture, model, true));
    sn_model_release(model);
}

static void loading_obeys_its_options(void** state) {
    test_fixture* fixture = *state;
    sn_model *model = specimen_build(fixture), *loaded;
    sn_file file = cook_to_memory(fixture, model, false);
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.skip_images = true;
    assert_ok(fixture, sn_model_load_memory(fixture->context, file.bytes, file.size, &options, &loaded,
                                            &fixture->error));
    assert_true(loaded->images.items[1].image.width == 1 &&
                *(uint32_t*)loaded->images.items[1].image.pixels == UINT32_MAX);
    sn_model_release(loaded);
    options.strict = true;
    assert_status(
        fixture,
        sn_model_load_memory(fixture->context, file.bytes, file.size, &options, &loaded, &fixture->error),
        SN_ERROR_STRICT);

    options = (sn_load_options)SN_LOAD_OPTIONS_INIT;
    uint64_t* limits[] = {&options.limits.objects,       &options.limits.joints,
                          &options.limits.morph_targets, &options.limits.image_side,
                          &options.limits.image_pixels,  &options.limits.decoded_bytes,
                          &options.limits.triangles};
    for (size_t i = 0; i < SN_COUNT_OF(limits); i++) {
        options.limits = (sn_limits)SN_LIMITS_INIT;
        *limits[i] = 1;
        assert_status(
            fixture,
            sn_model_load_memory(fixture->context, file.bytes, file.size, &options, &loaded, &fixture->error),
            SN_ERROR_LIMIT);
    }
    free_file(fixture, file);
    sn_model_release(model);
}

static void each_failed_allocation_is_survived(void** state) {
    test_fixture* fixture = *state;
    draft d;
    draft_init(&d);
    sn_model *model = draft_build(fixture, &d), *loaded = NULL;
    test_path path = test_get_path(fixture, "out");
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status != SN_OK; count++) {
        assert_true(status == SN_ERROR_OUT_OF_MEMORY && access(path.text, F_OK) != 0);
        test_fail_allocation(fixture, count);
        status = sn_model_cook(model, path.text, NULL, NULL, &fixture->error);
    }
    for (long count = 0; !loaded; count++) {
        test_fail_allocation(fixture, count);
        status = sn_model_load(fixture->context, path.text, NULL, &loaded, &fixture->error);
        assert_status(fixture, status, loaded ? SN_OK : SN_ERROR_OUT_OF_MEMORY);
    }
    test_fail_allocation(fixture, -1);
    check_same_model(fixture, loaded, model, true);
    sn_model_release(loaded);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(everything_reads_back),
        fixture_test(the_frozen_version_1_file_loads),
        fixture_test(the_bytes_depend_on_neither_threads_nor_old_memory),
        fixture_test(vertices_are_welded_and_ordered),
        fixture_test(primitives_that_share_arrays_keep_their_own_materials),
        fixture_test(levels_are_borrowed_and_not_built_again),
        fixture_test(images_are_cooked_for_their_use),
        fixture_test(the_report_tells_what_was_written),
        fixture_test(a_file_is_mapped_unless_that_is_forbidden),
        fixture_test(only_what_has_changed_is_cooked_again),
        fixture_test(loading_obeys_its_options),
        fixture_test(each_failed_allocation_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
