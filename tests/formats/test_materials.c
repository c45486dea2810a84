// The extensions of materials: their values and maps, the features that they call for, and pointers to them.
#include "formats/document.h"

#include <sinew/anim.h>

#define PLACE(member) offsetof(sn_material_values, member)

static const struct {
    const char *extension, *key;
    size_t offset;
    uint32_t width, features;
} known_values[] = {
    {"emissive_strength", "emissiveStrength", PLACE(emissive_strength), 1, 0},
    {"ior", "ior", PLACE(ior), 1, SN_FEATURE_SPECULAR},
    {"specular", "specularFactor", PLACE(specular), 1, SN_FEATURE_SPECULAR},
    {"specular", "specularColorFactor", PLACE(specular_color), 3, SN_FEATURE_SPECULAR},
    {"clearcoat", "clearcoatFactor", PLACE(clearcoat), 1, SN_FEATURE_CLEARCOAT},
    {"clearcoat", "clearcoatRoughnessFactor", PLACE(clearcoat_roughness), 1, 0},
    {"sheen", "sheenColorFactor", PLACE(sheen_color), 3, SN_FEATURE_SHEEN},
    {"sheen", "sheenRoughnessFactor", PLACE(sheen_roughness), 1, 0},
    {"transmission", "transmissionFactor", PLACE(transmission), 1, SN_FEATURE_TRANSMISSION},
    {"volume", "thicknessFactor", PLACE(thickness), 1, SN_FEATURE_VOLUME},
    {"volume", "attenuationColor", PLACE(attenuation_color), 3, 0},
    {"volume", "attenuationDistance", PLACE(attenuation_distance), 1, 0},
    {"dispersion", "dispersion", PLACE(dispersion), 1, SN_FEATURE_DISPERSION},
    {"iridescence", "iridescenceFactor", PLACE(iridescence), 1, SN_FEATURE_IRIDESCENCE},
    {"iridescence", "iridescenceIor", PLACE(iridescence_ior), 1, 0},
    {"iridescence", "iridescenceThicknessMinimum", PLACE(iridescence_thickness_min), 1, 0},
    {"iridescence", "iridescenceThicknessMaximum", PLACE(iridescence_thickness_max), 1, 0},
    {"anisotropy", "anisotropyStrength", PLACE(anisotropy), 1, SN_FEATURE_ANISOTROPY},
    {"anisotropy", "anisotropyRotation", PLACE(anisotropy_rotation), 1, 0},
    {"diffuse_transmission", "diffuseTransmissionFactor", PLACE(diffuse_transmission), 1,
     SN_FEATURE_DIFFUSE_TRANSMISSION},
    {"diffuse_transmission", "diffuseTransmissionColorFactor", PLACE(diffuse_transmission_color), 3, 0},
    {"pbrSpecularGlossiness", "specularFactor", PLACE(specular_color), 3, SN_FEATURE_SPECULAR},
    {"pbrSpecularGlossiness", "glossinessFactor", PLACE(glossiness), 1, 0},
};

static const struct {
    const char *extension, *key;
    sn_map map;
} known_maps[] = {
    {"specular", "specularTexture", SN_MAP_SPECULAR},
    {"specular", "specularColorTexture", SN_MAP_SPECULAR_COLOR},
    {"clearcoat", "clearcoatTexture", SN_MAP_CLEARCOAT},
    {"clearcoat", "clearcoatRoughnessTexture", SN_MAP_CLEARCOAT_ROUGHNESS},
    {"clearcoat", "clearcoatNormalTexture", SN_MAP_CLEARCOAT_NORMAL},
    {"sheen", "sheenColorTexture", SN_MAP_SHEEN_COLOR},
    {"sheen", "sheenRoughnessTexture", SN_MAP_SHEEN_ROUGHNESS},
    {"transmission", "transmissionTexture", SN_MAP_TRANSMISSION},
    {"volume", "thicknessTexture", SN_MAP_THICKNESS},
    {"iridescence", "iridescenceTexture", SN_MAP_IRIDESCENCE},
    {"iridescence", "iridescenceThicknessTexture", SN_MAP_IRIDESCENCE_THICKNESS},
    {"anisotropy", "anisotropyTexture", SN_MAP_ANISOTROPY},
    {"diffuse_transmission", "diffuseTransmissionTexture", SN_MAP_DIFFUSE_TRANSMISSION},
    {"diffuse_transmission", "diffuseTransmissionColorTexture", SN_MAP_DIFFUSE_TRANSMISSION_COLOR},
    {"pbrSpecularGlossiness", "diffuseTexture", SN_MAP_BASE_COLOR},
    {"pbrSpecularGlossiness", "specularGlossinessTexture", SN_MAP_SPECULAR_COLOR},
};

static const float given[] = {2, 3, 4};

// Material 0 has these `members` in one extension. Unless `path` is NULL, a clip holds the first `width` of
// the given numbers at that path in the extension.
static test_bytes make_file(const char* extension, const char* members, const char* path, uint32_t width) {
    static const char* const accessors[] = {TEST_FLOATS(SCALAR, 1), TEST_FLOATS(VEC2, 1),
                                            TEST_FLOATS(VEC3, 1)};
    test_document document = {0};
    test_add_values(&document, accessors[0], float, 0);
    test_add_view(&document, accessors[width - 1], given, width * sizeof(float), 0);
    test_bytes clip = test_make_json(
        ", 'animations': [{'samplers': [{'input': 0, 'output': 1}], 'channels': [{'sampler': 0, 'target': "
        "{'path': 'pointer', 'extensions': {'KHR_animation_pointer': "
        "{'pointer': '/materials/0/extensions/KHR_materials_%s/%s'}}}}]}]",
        extension, path ? path : "");
    test_bytes root = test_make_json("'extensionsRequired': ['KHR_materials_%s'], 'textures': [{}, {}], "
                                     "'materials': [{'extensions': {'KHR_materials_%s': {%s}}}]%s",
                                     extension, extension, members, path ? (const char*)clip.start : "");
    return test_make_glb(&document, (const char*)root.start);
}

// Material 0, with the values that it has in clip 0 if there is one.
static sn_material load_material(test_fixture* fixture, test_bytes file) {
    sn_model* model;
    sn_rig* rig;
    sn_pose* pose;
    assert_ok(fixture, test_try_load(fixture, &file, NULL, &model));
    sn_material material = *sn_model_get_material(model, (sn_material_id){0});
    if (sn_model_get_counts(model)->clips > 0) {
        assert_ok(fixture, sn_rig_create(model, NULL, &rig, &fixture->error));
        assert_ok(fixture, sn_pose_create(rig, &pose, &fixture->error));
        sn_pose_sample(pose, (sn_clip_id){0}, 0);
        assert_true(sn_pose_get_values(pose, (sn_material_id){0}, &material.values));
        sn_pose_destroy(pose);
        sn_rig_destroy(rig);
    }
    sn_model_release(model);
    return material;
}

static void each_value_is_read_or_driven_and_nothing_else(void** state) {
    for (size_t i = 0; i < SN_COUNT_OF(known_values); i++) {
        const char *extension = known_values[i].extension, *key = known_values[i].key;
        uint32_t width = known_values[i].width;
        sn_material_values expected = SN_MATERIAL_VALUES_INIT;
        memcpy((char*)&expected + known_values[i].offset, given, width * sizeof(float));
        test_bytes member = test_make_json("'%s': %s", key, width == 1 ? "2" : "[2, 3, 4]");
        for (int driven = 0; driven < 2; driven++) {
            sn_material material =
                load_material(*state, make_file(extension, driven ? "" : (const char*)member.start,
                                                driven ? key : NULL, width));
            assert_memory_equal(&material.values, &expected, sizeof expected);
            assert_int_equal(material.features, known_values[i].features);
        }
    }
}

static void each_map_is_read_and_its_transform_driven(void** state) {
    for (size_t i = 0; i < SN_COUNT_OF(known_maps); i++) {
        test_bytes member = test_make_json(
            "'%s': {'index': 1, 'texCoord': 1, 'extensions': {'KHR_texture_transform': {'rotation': 5}}}",
            known_maps[i].key);
        test_bytes path = test_make_json("%s/extensions/KHR_texture_transform/offset", known_maps[i].key);
        sn_material material =
            load_material(*state, make_file(known_maps[i].extension, (const char*)member.start,
                                            (const char*)path.start, 2));
        sn_material expected = SN_MATERIAL_INIT;
        expected.maps[known_maps[i].map] = (sn_material_map){{1}, 1};
        expected.values.uv_transforms[known_maps[i].map] = (sn_uv_transform){{2, 3}, 5, {1, 1}};
        assert_memory_equal(material.maps, expected.maps, sizeof expected.maps);
        assert_memory_equal(&material.values, &expected.values, sizeof expected.values);
        assert_true(material.features & SN_FEATURE_UV_TRANSFORMS);
    }
}

static void the_coats_normal_map_has_a_scale(void** state) {
    const char* map = "'clearcoatNormalTexture': {'index': 0, 'scale': 7}";
    assert_near(load_material(*state, make_file("clearcoat", map, NULL, 1)).values.clearcoat_normal_scale, 7,
                0);
    assert_near(load_material(*state, make_file("clearcoat", map, "clearcoatNormalTexture/scale", 1))
                    .values.clearcoat_normal_scale,
                2, 0);
}

static void an_infinite_index_is_never_driven(void** state) {
    assert_near(load_material(*state, make_file("ior", "'ior': 0", "ior", 1)).values.ior, 0, 0);
}

static void specular_glossiness_replaces_its_fallback(void** state) {
    sn_material material = load_material(
        *state,
        test_make_json(
            "{" TEST_ASSET
            ", 'textures': [{}], 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}, "
            "'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [1, 2, 3, 4]}}}]}"));
    assert_int_equal(material.shading, SN_SHADING_SPECULAR_GLOSSINESS);
    assert_values(&material.values.base_color, float, 1, 2, 3, 4);
    assert_int_equal(material.maps[SN_MAP_BASE_COLOR].texture.index, SN_NONE);
}

static void a_fault_is_reported_at_its_place(void** state) {
    test_fixture* fixture = *state;
    test_bytes file = make_file("sheen", "'sheenColorTexture': {'index': 2}", NULL, 1);
    assert_status(fixture, test_try_load(fixture, &file, NULL, NULL), SN_ERROR_BAD_REFERENCE);
    assert_string_equal(fixture->error.pointer,
                        "/materials/0/extensions/KHR_materials_sheen/sheenColorTexture/index");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(each_value_is_read_or_driven_and_nothing_else),
        fixture_test(each_map_is_read_and_its_transform_driven),
        fixture_test(the_coats_normal_map_has_a_scale),
        fixture_test(an_infinite_index_is_never_driven),
        fixture_test(specular_glossiness_replaces_its_fallback),
        fixture_test(a_fault_is_reported_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
