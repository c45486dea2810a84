// Building the wall's scene, and tracing it.
#include "render/wall.h"

#include "base/memory.h"

#include <math.h>

static struct {
    float scale, half_size;
    wall_light lights[1600];
    wall_blocker blockers[8];
    uint32_t light_count, blocker_count;
} wall;

static sn_entity place_tile(sn_vec3 center, float half_width, float half_height) {
    test_tile tile = tile_describe(1, 1, 1);
    tile.material.values.metallic = 0;
    tile.material.values.roughness = 1;
    center = sn_vec3_scale(center, wall.scale);
    sn_entity entity = tile_place(&tile, center.x, center.y, center.z);
    tile_scale(entity, half_width * wall.scale, half_height * wall.scale, wall.scale);
    return entity;
}

void wall_begin(float scale, float half_size) {
    wall.scale = scale;
    wall.half_size = half_size;
    wall.light_count = wall.blocker_count = 0;
    canvas_clear();
    canvas.view.eye = sn_vec3_make(0, 0, CANVAS_DISTANCE * scale);
    canvas.view.half_height = 2 * scale;
    canvas.view.exposure = 1 / WALL_BRIGHTNESS;
    canvas.view.mask = WALL_MASK;
    place_tile(sn_vec3_make(0, 0, 0), half_size, half_size);
}

wall_light wall_describe_light(sn_light_type type, float intensity, sn_vec3 position) {
    wall_light described = {SN_LIGHT_INIT, SN_LIGHT_OPTIONS_INIT, position, {0, 0, -1}};
    described.light.type = type;
    described.light.intensity = intensity;
    described.options.shadow_size = 256;
    described.options.shadow_softness = 1;
    return described;
}

void wall_expect_light(const wall_light* light) {
    assert_true(wall.light_count < SN_COUNT_OF(wall.lights));
    wall.lights[wall.light_count] = *light;
    assert_true(sn_vec3_normalize(&wall.lights[wall.light_count++].direction));
}

void wall_add_light(const wall_light* light) {
    wall_expect_light(light);
    sn_light scaled = light->light;
    scaled.intensity *= WALL_BRIGHTNESS;
    scaled.intensity *= scaled.type == SN_LIGHT_DIRECTIONAL ? 1 : powf(wall.scale, light->options.falloff);
    scaled.range *= wall.scale;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.transform.translation = sn_vec3_scale(light->position, wall.scale);
    options.transform.rotation = sn_quat_look_along(light->direction);
    sn_entity entity;
    assert_succeeds(sn_scene_add(canvas.scene, &options, &entity, canvas.error));
    assert_succeeds(sn_scene_set_light(canvas.scene, entity, &scaled, &light->options, canvas.error));
}

wall_blocker wall_describe_blocker(float x, float y, float z, float half_size) {
    return (wall_blocker){{x, y, z}, {half_size, 0, 0}, {0, half_size, 0}, BLOCKER_MASK};
}

void wall_expect_blocker(wall_blocker blocker) {
    assert_true(wall.blocker_count < SN_COUNT_OF(wall.blockers));
    wall.blockers[wall.blocker_count++] = blocker;
}

void wall_forget_blockers(void) {
    wall.blocker_count = 0;
}

sn_entity wall_add_blocker(wall_blocker blocker) {
    wall_expect_blocker(blocker);
    sn_entity entity = place_tile(blocker.center, sn_vec3_length(blocker.across), blocker.up.y);
    tile_turn(entity, sn_vec3_make(0, 1, 0), atan2f(-blocker.across.z, blocker.across.x) * 180 / SN_PI);
    assert_succeeds(sn_scene_set_mask(canvas.scene, entity, blocker.mask, canvas.error));
    return entity;
}

typedef struct hit {
    bool is_on_wall;
    sn_vec3 point, to_eye;
} hit;

static hit trace_pixel(float column, float row) {
    const sn_view* view = &canvas.view;
    sn_vec3 forward = sn_vec3_sub(view->target, view->eye), right = sn_vec3_cross(forward, view->up);
    assert_true(sn_vec3_normalize(&forward) && sn_vec3_normalize(&right));
    sn_vec3 aside = sn_vec3_add(sn_vec3_scale(right, 2 * column / CANVAS_SIDE - 1),
                                sn_vec3_scale(sn_vec3_cross(right, forward), 1 - 2 * row / CANVAS_SIDE));
    bool is_parallel = view->projection == SN_ORTHOGRAPHIC;
    sn_vec3 start = sn_vec3_add(view->eye, sn_vec3_scale(aside, is_parallel ? view->half_height : 0));
    sn_vec3 ray = sn_vec3_add(forward, sn_vec3_scale(aside, is_parallel ? 0 : tanf(view->fov_y / 2)));
    hit found = {.point =
                     sn_vec3_scale(sn_vec3_add(start, sn_vec3_scale(ray, -start.z / ray.z)), 1 / wall.scale),
                 .to_eye = sn_vec3_scale(ray, -1 / sn_vec3_length(ray))};
    found.is_on_wall = ray.z < 0 && fmaxf(fabsf(found.point.x), fabsf(found.point.y)) < wall.half_size;
    return found;
}

// It ends at the light, or for a directional one beyond everything.
static sn_vec3 get_way_to_light(const wall_light* light, sn_vec3 point) {
    return light->light.type == SN_LIGHT_DIRECTIONAL ? sn_vec3_scale(light->direction, -1e4f)
                                                     : sn_vec3_sub(light->position, point);
}

static bool is_within(sn_vec3 offset, sn_vec3 to_side) {
    return fabsf(sn_vec3_dot(offset, to_side)) < sn_vec3_dot(to_side, to_side);
}

static bool is_blocked(const wall_light* light, sn_vec3 point) {
    sn_shadows shadows = light->options.shadows;
    bool casts =
        shadows == SN_SHADOWS_DEFAULT ? light->light.type == SN_LIGHT_DIRECTIONAL : shadows == SN_SHADOWS_ON;
    sn_vec3 way = get_way_to_light(light, point);
    for (uint32_t i = 0; casts && canvas.view.shadows && i < wall.blocker_count; i++) {
        const wall_blocker* blocker = &wall.blockers[i];
        sn_vec3 normal = sn_vec3_cross(blocker->across, blocker->up),
                from_center = sn_vec3_sub(point, blocker->center);
        float share = -sn_vec3_dot(from_center, normal) / sn_vec3_dot(way, normal);
        sn_vec3 offset = sn_vec3_add(from_center, sn_vec3_scale(way, share));
        if ((blocker->mask & light->options.shadow_mask) && share > 0 && share < 1 &&
            is_within(offset, blocker->across) && is_within(offset, blocker->up)) {
            return true;
        }
    }
    return false;
}

// The range and the cone as KHR_lights_punctual gives them.
static float get_illuminance(const wall_light* source, float distance, sn_vec3 to_light) {
    const sn_light* light = &source->light;
    if (light->type == SN_LIGHT_DIRECTIONAL) {
        return light->intensity;
    }
    float window = light->range > 0 ? fmaxf(1 - powf(distance / light->range, 4), 0) : 1;
    float outer = cosf(light->outer_angle);
    float cone = (-sn_vec3_dot(to_light, source->direction) - outer) / (cosf(light->inner_angle) - outer);
    cone = light->type == SN_LIGHT_SPOT ? fminf(fmaxf(cone, 0), 1) : 1;
    return light->intensity * window * cone * cone / powf(distance, source->options.falloff);
}

// glTF's appendix B, for a white dielectric of roughness 1.
static sn_vec3 reflect(const wall_light* light, hit at) {
    sn_vec3 way = get_way_to_light(light, at.point);
    sn_vec3 to_light = sn_vec3_scale(way, 1 / sn_vec3_length(way));
    float fresnel = 0.04f + 0.96f * powf(1 - sqrtf((1 + sn_vec3_dot(to_light, at.to_eye)) / 2), 5);
    float cosine = fmaxf(to_light.z, 0);
    float brdf = (1 - fresnel + fresnel * 0.5f / (cosine + at.to_eye.z)) / SN_PI;
    return sn_vec3_scale(light->light.color,
                         get_illuminance(light, sn_vec3_length(way), to_light) * cosine * brdf);
}

static void check_pixel(float column, float row, float margin, wall_counts* counts) {
    hit at = trace_pixel(column, row), around[8];
    bool is_clear = at.is_on_wall, is_shadowed = false;
    for (int i = 0; i < 8; i++) {
        float angle = (float)i * SN_PI / 4;
        around[i] = trace_pixel(column + margin * cosf(angle), row + margin * sinf(angle));
        is_clear &= around[i].is_on_wall;
    }
    sn_vec3 sum = {0, 0, 0};
    for (const wall_light* light = wall.lights; is_clear && light < wall.lights + wall.light_count; light++) {
        sn_vec3 reflected = reflect(light, at);
        bool shines = sn_vec3_length(reflected) > 0, blocked = shines && is_blocked(light, at.point);
        for (int i = 0; shines && i < 8; i++) {
            is_clear &= is_blocked(light, around[i].point) == blocked;
        }
        sum = blocked ? sum : sn_vec3_add(sum, reflected);
        is_shadowed |= blocked;
    }
    if (is_clear) {
        assert_shows_near(column * CANVAS_PIXEL - 2, 2 - row * CANVAS_PIXEL, fminf(sum.x, 1), fminf(sum.y, 1),
                          fminf(sum.z, 1), 2);
        counts->lit += sn_vec3_length(sum) > 0.01f;
        counts->shadowed += is_shadowed;
    }
}

wall_counts wall_check(float margin) {
    canvas_take_picture();
    wall_counts counts = {0};
    for (int row = 0; row < CANVAS_SIDE; row++) {
        for (int column = 0; column < CANVAS_SIDE; column++) {
            check_pixel((float)column + 0.5f, (float)row + 0.5f, margin, &counts);
        }
    }
    return counts;
}
