// KHR_lights_punctual: directional, point and spot lights.
#include "formats/gltf/properties.h"

static sn_light read_light(sn_gltf* gltf, const sn_json_value* object) {
    static const char* const types[] = {
        [SN_LIGHT_DIRECTIONAL] = "directional", [SN_LIGHT_POINT] = "point", [SN_LIGHT_SPOT] = "spot"};
    sn_light light = SN_LIGHT_INIT;
    SN_GLTF_READ_LABELS(gltf, object, light);
    sn_gltf_get_floats(gltf, object, "color", &light.color, sizeof light.color);
    light.intensity = sn_gltf_get_float(gltf, object, "intensity", light.intensity);
    light.range = sn_gltf_get_float(gltf, object, "range", light.range);
    const sn_json_value* spot = sn_gltf_find(gltf, object, "spot", SN_JSON_OBJECT);
    light.inner_angle = sn_gltf_get_float(gltf, spot, "innerConeAngle", light.inner_angle);
    light.outer_angle = sn_gltf_get_float(gltf, spot, "outerConeAngle", light.outer_angle);

    // Drafts of the extension had "ambient" too, and some files still do.
    const sn_json_value* name = sn_gltf_require(gltf, object, "type", SN_JSON_STRING);
    uint32_t type = sn_gltf_match(gltf, name, types, SN_COUNT_OF(types));
    if (type != SN_NONE) {
        light.type = (sn_light_type)type;
    } else if (name) {
        sn_gltf_warn(gltf, name, SN_GLTF_UNKNOWN_LIGHT, "'%.*s' is not a type of light; it was made dark",
                     SN_GLTF_QUOTE(sn_json_get_string(&gltf->json, name)));
        light.intensity = 0;
    }
    return light;
}

void sn_gltf_read_lights(sn_gltf* gltf) {
    const sn_json_value* extension = sn_gltf_find_extension(gltf, gltf->root, "KHR_lights_punctual");
    const sn_json_value* array = sn_gltf_find(gltf, extension, "lights", SN_JSON_ARRAY);
    uint32_t count = sn_gltf_count_objects(gltf, array, SN_MAX_OBJECTS);
    SN_GLTF_RESERVE(gltf, lights, count);
    SN_GLTF_FOR_EACH_IN (gltf, object, array) {
        sn_light light = read_light(gltf, object);
        sn_builder_add_light(gltf->builder, &light);
    }
}
