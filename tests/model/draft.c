#include "model/draft.h"

static void describe_geometry(draft* d) {
    d->target.positions = d->offsets;
    d->attribute = (sn_attribute){d->name, 1, d->heat};
    d->primitive = (sn_primitive){
        .size = sizeof d->primitive,
        .extras = d->name,
        .vertex_count = 4,
        .index_count = 6,
        .indices = d->indices,
        .positions = d->positions,
        .normals = d->normals,
        .uvs = {d->uvs, d->uvs},
        .colors = d->colors,
        .influence_count = 2,
        .joints = (uint16_t*)d->joints,
        .weights = (float*)d->weights,
        .target_count = 1,
        .targets = &d->target,
        .attribute_count = 1,
        .attributes = &d->attribute,
    };
    d->target_name = d->name;
    d->mesh = (sn_mesh){sizeof d->mesh,   d->name, d->name,          1,
                        &d->primitive_id, 1,       &d->morph_weight, &d->target_name};
}

void draft_init(draft* d) {
    *d = (draft){
        .name = "name",
        .pixels = {1, 2, 3, 4},
        .indices = {0, 1, 2, 0, 2, 3},
        .positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
        .uvs = {{0, 0}, {1, 0}, {1, 1}, {1, 0}},
        .skin_joints = {{1}, {2}},
        .roots = {{0}, {1}},
        .times = {0, 2},
        .values = {0, 0, 0, 10, 0, 0},
        .matrix = SN_MAT4_IDENTITY,
        .texture = SN_TEXTURE_INIT,
        .material = SN_MATERIAL_INIT,
        .camera = SN_CAMERA_INIT,
        .nodes = {SN_NODE_INIT, SN_NODE_INIT, SN_NODE_INIT},
    };
    for (int i = 0; i < 4; i++) {
        d->normals[i] = d->offsets[i] = (sn_vec3){0, 0, 1};
        d->heat[i] = d->colors[i].x = (float)i;
        d->joints[i][0] = 1;
        d->weights[i][0] = 1;
    }
    describe_geometry(d);
    d->image = (sn_model_image){sizeof d->image, d->name, d->name, {SN_PIXEL_RGBA8, 1, 1, d->pixels, 1}};
    d->texture.name = d->material.name = d->camera.name = d->nodes[2].name = d->name;
    d->texture.image.index = d->nodes[0].mesh.index = d->nodes[0].skin.index = 0;
    d->nodes[2].parent.index = 1;
    d->skin = (sn_skin){sizeof d->skin, d->name, d->name, 2, d->skin_joints, NULL};
    d->scene = (sn_model_scene){sizeof d->scene, d->name, d->name, 2, d->roots, 0, NULL};
    d->channel = (sn_channel){
        .node = {2}, SN_PROPERTY_TRANSLATION, SN_INTERPOLATION_LINEAR, 2, d->times, 6, d->values};
    d->clip = (sn_clip){sizeof d->clip, d->name, d->name, 1, &d->channel, 0, NULL, 0};
    d->asset = (sn_model_asset){sizeof d->asset, d->name, d->name, d->name, {0}};
}

void draft_add_all(const draft* d, sn_builder* builder) {
    // Nearly everything is named before it is added, which the builder allows.
    sn_builder_set_asset(builder, &d->asset);
    sn_builder_add_clip(builder, &d->clip);
    sn_builder_add_scene(builder, &d->scene);
    sn_builder_add_skin(builder, &d->skin);
    sn_builder_add_mesh(builder, &d->mesh);
    for (size_t i = 0; i < SN_COUNT_OF(d->nodes); i++) {
        sn_builder_add_node(builder, &d->nodes[i]);
    }
    sn_builder_add_camera(builder, &d->camera);
    sn_builder_add_primitive(builder, &d->primitive);
    sn_builder_add_material(builder, &d->material);
    sn_builder_add_texture(builder, &d->texture);
    sn_builder_add_image(builder, &d->image);
}

sn_status draft_try_build(test_fixture* fixture, const draft* d, sn_model** model) {
    sn_builder* builder;
    *model = NULL;
    sn_status status = sn_builder_create(fixture->context, &builder, &fixture->error);
    if (status != SN_OK) {
        return status;
    }
    draft_add_all(d, builder);
    return sn_builder_finish(builder, model, &fixture->error);
}

sn_model* draft_build(test_fixture* fixture, const draft* d) {
    sn_model* model;
    assert_ok(fixture, draft_try_build(fixture, d, &model));
    return model;
}

void check_warning(const sn_model* model, uint32_t index, sn_status code, const char* pointer) {
    assert_true(index < sn_model_get_counts(model)->warnings);
    assert_int_equal(sn_model_get_warning(model, index)->code, code);
    assert_string_equal(sn_model_get_warning(model, index)->pointer, pointer);
}
