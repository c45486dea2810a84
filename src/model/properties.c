// The properties that channels drive: what has each, and where.
#include "model/model.h"

typedef struct field {
    sn_owner owner;
    uint32_t offset, width;
} field;

#define FIELD(owner, type, member, width) \
    { SN_OWNER_##owner, offsetof(type, member), width }

static const field fields[SN_PROPERTY_COUNT] = {
    [SN_PROPERTY_TRANSLATION] = {SN_OWNER_NODE, 0, 3},
    [SN_PROPERTY_ROTATION] = {SN_OWNER_NODE, 0, 4},
    [SN_PROPERTY_SCALE] = {SN_OWNER_NODE, 0, 3},
    [SN_PROPERTY_WEIGHTS] = {SN_OWNER_NODE, 0, 0},
    [SN_PROPERTY_WEIGHT] = {SN_OWNER_NODE, 0, 1},
    [SN_PROPERTY_VISIBLE] = {SN_OWNER_NODE, 0, 1},
    [SN_PROPERTY_BASE_COLOR] = FIELD(MATERIAL, sn_material_values, base_color, 4),
    [SN_PROPERTY_EMISSIVE] = FIELD(MATERIAL, sn_material_values, emissive, 3),
    [SN_PROPERTY_METALLIC] = FIELD(MATERIAL, sn_material_values, metallic, 1),
    [SN_PROPERTY_ROUGHNESS] = FIELD(MATERIAL, sn_material_values, roughness, 1),
    [SN_PROPERTY_NORMAL_SCALE] = FIELD(MATERIAL, sn_material_values, normal_scale, 1),
    [SN_PROPERTY_OCCLUSION_STRENGTH] = FIELD(MATERIAL, sn_material_values, occlusion_strength, 1),
    [SN_PROPERTY_ALPHA_CUTOFF] = FIELD(MATERIAL, sn_material_values, alpha_cutoff, 1),
    [SN_PROPERTY_EMISSIVE_STRENGTH] = FIELD(MATERIAL, sn_material_values, emissive_strength, 1),
    [SN_PROPERTY_GLOSSINESS] = FIELD(MATERIAL, sn_material_values, glossiness, 1),
    [SN_PROPERTY_IOR] = FIELD(MATERIAL, sn_material_values, ior, 1),
    [SN_PROPERTY_SPECULAR] = FIELD(MATERIAL, sn_material_values, specular, 1),
    [SN_PROPERTY_SPECULAR_COLOR] = FIELD(MATERIAL, sn_material_values, specular_color, 3),
    [SN_PROPERTY_CLEARCOAT] = FIELD(MATERIAL, sn_material_values, clearcoat, 1),
    [SN_PROPERTY_CLEARCOAT_ROUGHNESS] = FIELD(MATERIAL, sn_material_values, clearcoat_roughness, 1),
    [SN_PROPERTY_CLEARCOAT_NORMAL_SCALE] = FIELD(MATERIAL, sn_material_values, clearcoat_normal_scale, 1),
    [SN_PROPERTY_SHEEN_COLOR] = FIELD(MATERIAL, sn_material_values, sheen_color, 3),
    [SN_PROPERTY_SHEEN_ROUGHNESS] = FIELD(MATERIAL, sn_material_values, sheen_roughness, 1),
    [SN_PROPERTY_TRANSMISSION] = FIELD(MATERIAL, sn_material_values, transmission, 1),
    [SN_PROPERTY_THICKNESS] = FIELD(MATERIAL, sn_material_values, thickness, 1),
    [SN_PROPERTY_ATTENUATION_COLOR] = FIELD(MATERIAL, sn_material_values, attenuation_color, 3),
    [SN_PROPERTY_ATTENUATION_DISTANCE] = FIELD(MATERIAL, sn_material_values, attenuation_distance, 1),
    [SN_PROPERTY_DISPERSION] = FIELD(MATERIAL, sn_material_values, dispersion, 1),
    [SN_PROPERTY_IRIDESCENCE] = FIELD(MATERIAL, sn_material_values, iridescence, 1),
    [SN_PROPERTY_IRIDESCENCE_IOR] = FIELD(MATERIAL, sn_material_values, iridescence_ior, 1),
    [SN_PROPERTY_IRIDESCENCE_THICKNESS_MIN] =
        FIELD(MATERIAL, sn_material_values, iridescence_thickness_min, 1),
    [SN_PROPERTY_IRIDESCENCE_THICKNESS_MAX] =
        FIELD(MATERIAL, sn_material_values, iridescence_thickness_max, 1),
    [SN_PROPERTY_ANISOTROPY] = FIELD(MATERIAL, sn_material_values, anisotropy, 1),
    [SN_PROPERTY_ANISOTROPY_ROTATION] = FIELD(MATERIAL, sn_material_values, anisotropy_rotation, 1),
    [SN_PROPERTY_DIFFUSE_TRANSMISSION] = FIELD(MATERIAL, sn_material_values, diffuse_transmission, 1),
    [SN_PROPERTY_DIFFUSE_TRANSMISSION_COLOR] =
        FIELD(MATERIAL, sn_material_values, diffuse_transmission_color, 3),
    [SN_PROPERTY_UV_OFFSET] = FIELD(MATERIAL, sn_material_values, uv_transforms[0].offset, 2),
    [SN_PROPERTY_UV_ROTATION] = FIELD(MATERIAL, sn_material_values, uv_transforms[0].rotation, 1),
    [SN_PROPERTY_UV_SCALE] = FIELD(MATERIAL, sn_material_values, uv_transforms[0].scale, 2),
    [SN_PROPERTY_LIGHT_COLOR] = FIELD(LIGHT, sn_light, color, 3),
    [SN_PROPERTY_INTENSITY] = FIELD(LIGHT, sn_light, intensity, 1),
    [SN_PROPERTY_RANGE] = FIELD(LIGHT, sn_light, range, 1),
    [SN_PROPERTY_INNER_ANGLE] = FIELD(LIGHT, sn_light, inner_angle, 1),
    [SN_PROPERTY_OUTER_ANGLE] = FIELD(LIGHT, sn_light, outer_angle, 1),
    [SN_PROPERTY_FOV_Y] = FIELD(CAMERA, sn_camera, fov_y, 1),
    [SN_PROPERTY_ASPECT] = FIELD(CAMERA, sn_camera, aspect, 1),
    [SN_PROPERTY_HALF_WIDTH] = FIELD(CAMERA, sn_camera, half_size.x, 1),
    [SN_PROPERTY_HALF_HEIGHT] = FIELD(CAMERA, sn_camera, half_size.y, 1),
    [SN_PROPERTY_Z_NEAR] = FIELD(CAMERA, sn_camera, z_near, 1),
    [SN_PROPERTY_Z_FAR] = FIELD(CAMERA, sn_camera, z_far, 1),
};

sn_owner sn_property_get_owner(sn_property property) {
    return fields[property].owner;
}

uint32_t sn_node_count_targets(const sn_model* model, sn_node_id node) {
    const sn_mesh* mesh = sn_model_get_mesh(model, model->nodes.items[node.index].mesh);
    return mesh ? mesh->target_count : 0;
}

uint32_t sn_channel_get_width(const sn_model* model, const sn_channel* channel) {
    return channel->property == SN_PROPERTY_WEIGHTS ? sn_node_count_targets(model, channel->node)
                                                    : fields[channel->property].width;
}

uint32_t sn_channel_get_offset(const sn_channel* channel) {
    uint32_t map = sn_property_transforms_uvs(channel->property) ? channel->map : 0;
    return fields[channel->property].offset + map * (uint32_t)sizeof(sn_uv_transform);
}
