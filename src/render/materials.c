// From a shape's material to the textures that it is shaded with, and what its shaders are specialised for.
#include "render/renderer.h"

_Static_assert(EXTENSION_SPECULAR == SN_FEATURE_SPECULAR && EXTENSION_CLEARCOAT == SN_FEATURE_CLEARCOAT &&
                   EXTENSION_SHEEN == SN_FEATURE_SHEEN && EXTENSION_TRANSMISSION == SN_FEATURE_TRANSMISSION &&
                   EXTENSION_VOLUME == SN_FEATURE_VOLUME && EXTENSION_DISPERSION == SN_FEATURE_DISPERSION &&
                   EXTENSION_IRIDESCENCE == SN_FEATURE_IRIDESCENCE &&
                   EXTENSION_ANISOTROPY == SN_FEATURE_ANISOTROPY &&
                   EXTENSION_DIFFUSE_TRANSMISSION == SN_FEATURE_DIFFUSE_TRANSMISSION,
               "shaders know features by the same bits");

static uint32_t get_extensions(const sn_frame_shape* shape, const sn_material* material) {
    // Blinn-Phong takes whichever inputs the material was made with.
    uint32_t inputs = shape->shading == SN_SHADING_BLINN_PHONG ? (uint32_t)material->shading : shape->shading;
    bool is_glossy = inputs == SN_SHADING_SPECULAR_GLOSSINESS;
    return (shape->features & ~(uint32_t)SN_FEATURE_UV_TRANSFORMS) | (is_glossy ? EXTENSION_GLOSSINESS : 0);
}

static bool reads_map(const sn_frame_shape* shape, uint32_t extensions, sn_map map) {
    static const uint32_t readers[SN_MAP_COUNT] = {
        [SN_MAP_SPECULAR] = EXTENSION_SPECULAR,
        [SN_MAP_SPECULAR_COLOR] = EXTENSION_SPECULAR | EXTENSION_GLOSSINESS,
        [SN_MAP_CLEARCOAT] = EXTENSION_CLEARCOAT,
        [SN_MAP_CLEARCOAT_ROUGHNESS] = EXTENSION_CLEARCOAT,
        [SN_MAP_CLEARCOAT_NORMAL] = EXTENSION_CLEARCOAT,
        [SN_MAP_SHEEN_COLOR] = EXTENSION_SHEEN,
        [SN_MAP_SHEEN_ROUGHNESS] = EXTENSION_SHEEN,
        [SN_MAP_TRANSMISSION] = EXTENSION_TRANSMISSION,
        [SN_MAP_THICKNESS] = EXTENSION_VOLUME,
        [SN_MAP_IRIDESCENCE] = EXTENSION_IRIDESCENCE,
        [SN_MAP_IRIDESCENCE_THICKNESS] = EXTENSION_IRIDESCENCE,
        [SN_MAP_ANISOTROPY] = EXTENSION_ANISOTROPY,
        [SN_MAP_DIFFUSE_TRANSMISSION] = EXTENSION_DIFFUSE_TRANSMISSION,
        [SN_MAP_DIFFUSE_TRANSMISSION_COLOR] = EXTENSION_DIFFUSE_TRANSMISSION,
    };
    if (shape->shading == SN_SHADING_UNLIT) {
        return map == SN_MAP_BASE_COLOR;
    }
    return map < SN_CORE_MAP_COUNT || (extensions & readers[map]);
}

static void note_map(sn_prepared_shape* prepared, sn_map map, const sn_material_map* wanted,
                     bool is_anisotropic) {
    prepared->shading.second_uv_maps |= wanted->uv_set << map;
    prepared->shading.anisotropic_maps |= (uint32_t)is_anisotropic << map;
    // The base colour map is always read, so textured and untextured materials share their pipelines.
    prepared->maps |= map == SN_MAP_BASE_COLOR ? 0 : 1u << map;
}

static sn_status prepare_feed(sn_renderer* renderer, sn_render_texture feed, sn_map map,
                              const sn_material_map* wanted, sn_prepared_shape* prepared,
                              sn_diagnostic* error) {
    note_map(prepared, map, wanted, feed.index != SN_TARGET_DEPTH);
    return sn_renderer_find_texture(renderer, feed, &prepared->shading.maps[map].texture,
                                    &prepared->shading.maps[map].sampler, error);
}

static sn_status prepare_map(sn_renderer* renderer, const sn_frame_shape* shape, sn_map map,
                             const sn_material_map* wanted, sn_prepared_shape* prepared,
                             sn_diagnostic* error) {
    const sn_texture* texture = sn_model_get_texture(shape->material_model, wanted->texture);
    if (texture->image.index == SN_NONE) {
        return SN_OK;
    }
    sn_bound_map* bound = &prepared->shading.maps[map];
    note_map(prepared, map, wanted, sn_sampler_is_anisotropic(&texture->sampler));
    prepared->features |= texture->layer_count > 1 ? FEATURE_TEXTURE_LAYERS : 0;
    sn_status status = sn_renderer_use_texture(renderer, shape->material_model, wanted->texture,
                                               sn_map_is_color(map), &bound->texture, error);
    return status == SN_OK ? sn_sampler_compile(renderer, &texture->sampler, &bound->sampler, error) : status;
}

static uint32_t get_features(const sn_renderer* renderer, const sn_frame_shape* shape,
                             const sn_material* material) {
    uint32_t features = shape->features & SN_FEATURE_UV_TRANSFORMS ? FEATURE_UV_TRANSFORMS : 0;
    features |= shape->shading == SN_SHADING_UNLIT ? FEATURE_UNLIT | FEATURE_NO_EMISSION : 0;
    features |= shape->shading == SN_SHADING_BLINN_PHONG ? FEATURE_BLINN_PHONG : 0;
    features |= material->alpha_mode == SN_ALPHA_MASK ? FEATURE_ALPHA_MASK : 0;
    features |= material->alpha_mode == SN_ALPHA_BLEND ? FEATURE_ALPHA_BLEND : 0;
    return features | (sn_gpu_get_info(renderer->gpu)->has_anisotropy ? 0 : FEATURE_OWN_ANISOTROPY);
}

sn_status sn_renderer_prepare_material(sn_renderer* renderer, const sn_frame* frame,
                                       const sn_frame_shape* shape, sn_prepared_shape* prepared,
                                       sn_diagnostic* error) {
    const sn_material* material = sn_model_get_material(shape->material_model, shape->material);
    prepared->features = get_features(renderer, shape, material);
    prepared->extensions = get_extensions(shape, material);

    const sn_feeds* feeds = shape->feeds != SN_NONE ? &frame->feeds.items[shape->feeds] : NULL;
    sn_status status = SN_OK;
    sn_map end = prepared->extensions ? SN_MAP_COUNT : SN_CORE_MAP_COUNT;
    for (sn_map map = 0; status == SN_OK && map < end; map++) {
        const sn_material_map* wanted = &material->maps[map];
        bool is_fed = feeds && sn_render_texture_is_set(feeds->maps[map]);
        if ((is_fed || wanted->texture.index != SN_NONE) && reads_map(shape, prepared->extensions, map)) {
            status = is_fed ? prepare_feed(renderer, feeds->maps[map], map, wanted, prepared, error)
                            : prepare_map(renderer, shape, map, wanted, prepared, error);
        }
    }
    if (prepared->maps >> SN_CORE_MAP_COUNT) {
        const size_t bytes = (SN_MAP_COUNT - SN_CORE_MAP_COUNT) * sizeof(sn_bound_map);
        prepared->shading.extension_hash = sn_hash(&prepared->shading.maps[SN_CORE_MAP_COUNT], bytes, 0);
    }
    prepared->features |= prepared->shading.second_uv_maps ? FEATURE_SECOND_UV : 0;

    sn_plan* plan = &renderer->plan;
    plan->has_extensions |= prepared->extensions != 0;
    while ((prepared->features & FEATURE_UV_TRANSFORMS) && (prepared->maps | 1) >> plan->uv_map_count) {
        plan->uv_map_count++;
    }
    return status;
}

bool sn_shape_needs_tangents(const sn_prepared_shape* shape) {
    return (shape->maps & (1u << SN_MAP_NORMAL | 1u << SN_MAP_CLEARCOAT_NORMAL)) ||
           (shape->extensions & EXTENSION_ANISOTROPY);
}
