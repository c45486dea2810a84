#include "world/rig.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdio.h>

sn_status add_sample_type(sn_world* world, sn_diagnostic* error) {
    static const char* const moods[] = {"calm", "angry", NULL};
    static const sn_field stop_fields[] = {{SN_FIELD(stop, label, TEXT)},
                                           {SN_FIELD(stop, wait, FLOAT), .max = 60},
                                           {SN_FIELD(stop, at, ENTITY)}};
    static const sn_layout stop_layout = {sizeof(stop), NULL, SN_COUNT_OF(stop_fields), stop_fields};
    static const sample defaults = {.count = 3, .amount = 0.5f};
    static const sn_field fields[] = {
        {SN_FIELD(sample, flag, BOOL)},
        {SN_FIELD(sample, count, INT), .min = -10, .max = 10},
        {SN_FIELD(sample, bits, MASK)},
        {SN_FIELD(sample, amount, FLOAT)},
        {SN_FIELD(sample, angle, ANGLE)},
        {SN_FIELD(sample, pair, VEC2)},
        {SN_FIELD(sample, triple, VEC3)},
        {SN_FIELD(sample, color, COLOR)},
        {SN_FIELD(sample, four, VEC4)},
        {SN_FIELD(sample, mood, CHOICE), .choices = moods},
        {SN_FIELD(sample, text, TEXT)},
        {SN_FIELD(sample, other, ENTITY)},
        {SN_FIELD(sample, picture, ASSET), .asset_kind = SN_ASSET_TEXTURE},
        {SN_FIELD(sample, stops, LIST), .items = &stop_layout},
        {SN_FIELD(sample, seen, FLOAT), .transient = true},
    };
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "sample";
    type.layout = (sn_layout){sizeof defaults, &defaults, SN_COUNT_OF(fields), fields};
    return sn_world_add_type(world, &type, NULL, error);
}

sn_world* make_world(test_fixture* fixture) {
    sn_world* world;
    assert_ok(fixture, sn_world_create(fixture->context, NULL, &world, &fixture->error));
    assert_ok(fixture, add_sample_type(world, &fixture->error));
    assert_ok(fixture, sn_assets_set_folder(sn_world_get_assets(world), fixture->folder, &fixture->error));
    return world;
}

sn_entity spawn_at(test_fixture* fixture, sn_world* world, const char* name, sn_entity parent, float x,
                   float y, float z) {
    sn_transform transform = SN_TRANSFORM_IDENTITY;
    transform.translation = (sn_vec3){x, y, z};
    sn_entity entity;
    assert_ok(fixture, sn_world_spawn(world, name, parent, &transform, &entity, &fixture->error));
    return entity;
}

sn_vec3 get_place(sn_world* world, sn_entity entity) {
    return sn_mat4_transform_point(sn_world_get_matrix(world, entity), (sn_vec3){0, 0, 0});
}

test_path write_text(test_fixture* fixture, const char* name, const char* text) {
    test_path path = test_get_path(fixture, name);
    assert_ok(fixture, sn_file_write(path.text, text, strlen(text), &fixture->error));
    return path;
}

test_path get_data_path(const char* name) {
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", WORLD_DATA_FOLDER, name);
    return path;
}

char* save_text(test_fixture* fixture, const sn_world* world) {
    char* text;
    assert_ok(fixture,
              sn_world_save_text(world, test_get_path(fixture, "world.toml").text, &text, &fixture->error));
    return text;
}

void assert_saves_as(test_fixture* fixture, const sn_world* world, const char* expected) {
    char* text = save_text(fixture, world);
    assert_string_equal(text, expected);
    sn_world_free_text(world, text);
}

sn_status load_text(test_fixture* fixture, sn_world* world, const char* text) {
    return sn_world_load_text(world, text, strlen(text), test_get_path(fixture, "world.toml").text,
                              &fixture->error);
}

void* get_named(const sn_world* world, const char* name, sn_component component) {
    void* value = sn_world_get(world, sn_world_find(world, NO_ENTITY, name), component);
    assert_non_null(value);
    return value;
}
