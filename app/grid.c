// Laying out the grid. The model is scaled so that its longest side is 1.
#include "grid.h"

#include "base/memory.h"

#include <sinew/crowd.h>

#include <math.h>

#define SPACING 0.7f

// Each light reaches about 14 copies.
#define LIGHT_HEIGHT 1.0f
#define LIGHT_RANGE 1.5f

enum {
    MEMBERS_PER_CALL = 256,
    MEMBERS_PER_RANGE = 4096,
    TURN_PHASES = 44, // whole radians, which come to nearly seven turns
};

exit_status grid_start(grid* g, subject* model) {
    sn_measure rest;
    exit_status status = subject_place(model, &rest);
    if (status != EXIT_DONE) {
        return status;
    }
    if (sn_box_get_diagonal(rest.bounds) == 0) {
        return report_error(EXIT_FAULT, "%s has nothing to draw in this scene", model->name);
    }
    sn_scene_remove(model->scene, model->entity);
    g->model = model;
    g->rest = rest.bounds;
    return EXIT_DONE;
}

static uint32_t get_side(const grid* g) {
    return (uint32_t)ceil(sqrt(g->count));
}

void grid_aim(const grid* g, grid_camera camera, stage* s) {
    float width = (float)get_side(g) * SPACING;
    bool overview = camera == GRID_OVERVIEW;
    sn_vec3 eye = overview ? (sn_vec3){0, 0.62f * width + 1, 0.95f * width + 1.5f}
                           : (sn_vec3){0, 1.4f, width / 2 + 0.9f};
    sn_vec3 target = overview ? (sn_vec3){0, 0, 0.08f * width} : (sn_vec3){0, 0, eye.z - 4};
    s->view.eye = isnan(s->eye.x) ? eye : s->eye;
    s->view.target = isnan(s->target.x) ? target : s->target;
}

sn_box grid_get_bounds(const grid* g) {
    float reach = (float)(get_side(g) - 1) / 2 * SPACING + 0.5f;
    return (sn_box){{-reach, 0, -reach}, {reach, 1, reach}};
}

// Steps of the plastic number's powers spread points evenly over a square (Roberts, 2018).
sn_status grid_add_lights(const grid* g, uint32_t count, sn_diagnostic* error) {
    static const sn_vec3 colors[] = {{1, 0.2f, 0.1f}, {0.1f, 1, 0.2f}, {0.2f, 0.3f, 1}, {1, 0.8f, 0.1f}};
    double width = (double)get_side(g) * SPACING;
    stage_light lamp = {.light = SN_LIGHT_INIT, .options = SN_LIGHT_OPTIONS_INIT};
    lamp.light.range = LIGHT_RANGE;
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        lamp.light.color = colors[i % SN_COUNT_OF(colors)];
        lamp.position =
            (sn_vec3){(float)((fmod(0.5 + 0.7548776662466927 * i, 1) - 0.5) * width), LIGHT_HEIGHT,
                      (float)((fmod(0.5 + 0.5698402909980532 * i, 1) - 0.5) * width)};
        status = stage_add_light(g->model->scene, &lamp, error);
    }
    return status;
}

// Steps of the golden ratio spread the phases evenly, with no two alike.
static sn_playback get_playback(const grid* g, uint32_t index, uint32_t clip_offset) {
    const sn_model* model = g->model->model;
    uint32_t clip_count = sn_model_get_counts(model)->clips;
    sn_playback playback = SN_PLAYBACK_INIT;
    if (clip_count > 0) {
        uint32_t first = g->model->clip.index == SN_NONE ? index : g->model->clip.index;
        playback.clip.index = (first + clip_offset) % clip_count;
        playback.time = fmod(0.6180339887498949 * index + 0.5 * clip_offset, 1) *
                        sn_model_get_clip(model, playback.clip)->duration;
        playback.time += g->model->clip.index == SN_NONE ? 0 : g->model->time;
    }
    return playback;
}

static float get_scale(const grid* g) {
    sn_vec3 sides = sn_vec3_sub(g->rest.max, g->rest.min);
    return 1 / fmaxf(sides.x, fmaxf(sides.y, sides.z));
}

// Each copy stands on the ground, centred on its point of the grid.
static sn_transform get_transform(const grid* g, uint32_t index) {
    sn_vec3 center = sn_box_get_center(g->rest);
    float scale = get_scale(g);
    uint32_t side = get_side(g), row = index / side, column = index % side;
    float middle = (float)(side - 1) / 2;

    sn_transform transform = SN_TRANSFORM_IDENTITY;
    transform.scale = (sn_vec3){scale, scale, scale};
    transform.translation =
        (sn_vec3){((float)column - middle) * SPACING - center.x * scale, -g->rest.min.y * scale,
                  (middle - (float)row) * SPACING - center.z * scale};
    return transform;
}

typedef struct steering {
    sn_transform* transforms;
    sn_quat turns[TURN_PHASES];
} steering;

static void turn_range(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const steering* job = data;
    for (uint32_t i = begin; i < end; i++) {
        job->transforms[i].rotation = job->turns[i % TURN_PHASES];
    }
}

// This is not timed, but must be quick: a GPU that is left idle lowers its clock.
void grid_steer(const grid* g, double seconds, sn_transform* transforms) {
    steering job = {.transforms = transforms};
    for (int i = 0; i < TURN_PHASES; i++) {
        job.turns[i] = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, (float)(seconds + i));
    }
    sn_context_parallel_for(g->model->context, g->count, MEMBERS_PER_RANGE, turn_range, &job);
}

sn_transform* grid_copy_transforms(const grid* g) {
    sn_transform* transforms = sn_alloc(g->model->context, g->count, sizeof *transforms);
    for (uint32_t i = 0; transforms && i < g->count; i++) {
        transforms[i] = get_transform(g, i);
    }
    return transforms;
}

static sn_member get_member(const grid* g, uint32_t index) {
    sn_member member = SN_MEMBER_INIT;
    member.transform = get_transform(g, index);
    member.texture_layer = wardrobe_get_layer(&g->model->wardrobe, index);
    member.animation.first = get_playback(g, index, 0);
    if (g->blend) {
        member.animation.second = get_playback(g, index, 1);
        member.animation.blend = 0.5f;
    }
    return member;
}

static sn_entity_options get_options(const grid* g) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = g->model->model;
    options.model_scene = g->model->model_scene;
    options.variant = g->model->variant;
    return options;
}

static sn_status dress(const grid* g, sn_diagnostic* error) {
    sn_status status = sn_scene_set_unit_length(g->model->scene, g->model->entity, get_scale(g), error);
    return status == SN_OK ? wardrobe_dress(g->model, g->model->entity, error) : status;
}

sn_status grid_add_entity(const grid* g, uint32_t index, sn_diagnostic* error) {
    sn_entity_options options = get_options(g);
    sn_member member = get_member(g, index);
    options.transform = member.transform;
    options.animation = member.animation;
    options.texture_layer = member.texture_layer;
    sn_status status = sn_scene_add(g->model->scene, &options, &g->model->entity, error);
    return status == SN_OK ? dress(g, error) : status;
}

sn_status grid_set_members(const grid* g, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t first = 0; status == SN_OK && first < g->count; first += MEMBERS_PER_CALL) {
        sn_member members[MEMBERS_PER_CALL];
        uint32_t count = SN_MIN(g->count - first, (uint32_t)MEMBERS_PER_CALL);
        for (uint32_t i = 0; i < count; i++) {
            members[i] = get_member(g, first + i);
        }
        status = sn_scene_set_members(g->model->scene, g->model->entity, first, count, members, error);
    }
    return status;
}

sn_status grid_add_empty_crowd(const grid* g, sn_diagnostic* error) {
    sn_entity_options options = get_options(g);
    sn_status status = sn_scene_add_crowd(g->model->scene, &options, g->count, &g->model->entity, error);
    return status == SN_OK ? dress(g, error) : status;
}

// Members take memory only once they are set, so the renderer is asked first whether they fit the device.
sn_status grid_add_crowd(const grid* g, stage* s, sn_diagnostic* error) {
    sn_status status = grid_add_empty_crowd(g, error);
    if (status == SN_OK) {
        status = sn_scene_extract(g->model->scene, &s->view, s->frame, error);
    }
    if (status == SN_OK) {
        status = sn_renderer_prepare(s->renderer, s->frame, error);
    }
    return status == SN_OK ? grid_set_members(g, error) : status;
}
