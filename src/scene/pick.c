// Casting rays at instances and at the members of crowds.
#include "scene/crowd.h"

#include "anim/ray.h"

#include <sinew/pick.h>

#include <math.h>

// Members that are tried together, from near to far.
#define MAX_CANDIDATES 512u

typedef struct search {
    sn_scene* scene;
    sn_cast cast;
    uint32_t mask;
    sn_scene_hit found; // but for its `hit`
} search;

typedef struct candidate {
    float distance; // to its ball
    uint32_t member;
} candidate;

static sn_entity get_entity(const sn_scene* scene, const sn_instance* instance) {
    return (sn_entity){instance->entity, scene->entities.items[instance->entity].generation};
}

static uint32_t get_copy(const sn_instance* instance, const sn_part* part) {
    const sn_node* node = &instance->placed->model->nodes.items[part->node.index];
    return part->copy ? (uint32_t)(part->copy - node->copies) : SN_NONE;
}

static void try_part(search* job, const sn_instance* instance, const sn_part* part, uint32_t member) {
    const sn_model* own_model = instance->placed->model;
    const sn_frame_shape* shape = &part->shape;
    sn_mat4 storage;
    sn_ray_target target = {
        .model = shape->model,
        .primitive = shape->primitive,
        .deformation = {.matrices = shape->skinned ? sn_instance_get_palette(instance, part->skin)
                                                   : sn_part_get_matrix(instance, part, &storage),
                        .skinned = shape->skinned,
                        .weights =
                            part->target_count > 0 ? sn_pose_get_weights(instance->pose, part->node) : NULL},
        .node = part->node,
        .copy = get_copy(instance, part),
        .skin = sn_model_get_skin(own_model, part->skin),
        .double_sided = sn_model_get_material(shape->material_model, shape->material)->double_sided,
    };
    if (sn_cast_try(&job->cast, &target)) {
        job->found = (sn_scene_hit){
            .entity = get_entity(job->scene, instance), .member = member, .model = shape->model};
    }
}

static void try_parts(search* job, const sn_instance* instance, uint32_t member) {
    for (uint32_t i = 0; i < instance->parts.count; i++) {
        const sn_part* part = &instance->parts.items[i];
        if (!part->hidden && (sn_part_get_mask(instance, part) & job->mask) &&
            sn_cast_meets_box(&job->cast, part->bounds)) {
            try_part(job, instance, part, member);
        }
    }
}

static candidate take_nearest(candidate* candidates, uint32_t count) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) {
        best = candidates[i].distance < candidates[best].distance ? i : best;
    }
    candidate nearest = candidates[best];
    candidates[best] = candidates[count - 1];
    return nearest;
}

// A crowd's instance takes the pose of each in turn.
static void try_members(search* job, const sn_instance* instance, candidate* candidates, uint32_t count) {
    for (; count > 0; count--) {
        candidate next = take_nearest(candidates, count);
        if (next.distance > job->cast.hit.distance) {
            return;
        }
        sn_member_pose pose;
        sn_scene_pose_member(job->scene, get_entity(job->scene, instance), next.member, &pose, NULL);
        try_parts(job, instance, next.member);
    }
}

static void try_crowd(search* job, const sn_instance* instance) {
    const sn_crowd* crowd = instance->crowd;
    const sn_mat4* placement = &job->scene->entities.items[instance->entity].world;
    float magnification = sn_mat4_get_magnification(placement);
    candidate candidates[MAX_CANDIDATES];
    uint32_t count = 0;
    for (uint32_t range = 0; range < crowd->range_bounds.count; range++) {
        if (!sn_cast_meets_box(&job->cast, sn_box_transform(crowd->range_bounds.items[range], placement))) {
            continue;
        }
        uint32_t first = range * SN_BLOCK_MEMBERS,
                 end = first + sn_members_count_in_range(crowd->members, range);
        for (uint32_t member = first; member < end; member++) {
            sn_ball ball =
                sn_member_get_ball(crowd->layout, sn_members_get_transform(crowd->members, member));
            float distance = sn_cast_reach_ball(&job->cast, sn_mat4_transform_point(placement, ball.center),
                                                ball.radius * magnification);
            if (ball.radius > 0 && distance < INFINITY && distance <= job->cast.hit.distance) {
                candidates[count++] = (candidate){distance, member};
            }
            if (count == MAX_CANDIDATES) {
                try_members(job, instance, candidates, count);
                count = 0;
            }
        }
    }
    try_members(job, instance, candidates, count);
}

static bool may_meet(const search* job, const sn_instance* instance) {
    return (instance->mask & job->mask) && sn_cast_meets_box(&job->cast, instance->bounds);
}

static void try_instance(search* job, const sn_instance* instance) {
    if (instance->crowd) {
        try_crowd(job, instance);
    } else {
        try_parts(job, instance, SN_NONE);
    }
}

static bool is_within(const sn_scene* scene, uint32_t entity, uint32_t ancestor) {
    while (entity != SN_NONE && entity != ancestor) {
        entity = scene->entities.items[entity].parent;
    }
    return entity != SN_NONE;
}

static bool start(search* job, sn_scene* scene, const sn_ray* ray) {
    sn_scene_settle(scene);
    *job = (search){.scene = scene, .mask = ray->mask};
    return sn_cast_start(&job->cast, ray);
}

static bool finish(const search* job, sn_scene_hit* hit) {
    if (job->cast.has_hit) {
        *hit = job->found;
        hit->hit = job->cast.hit;
    }
    return job->cast.has_hit;
}

bool sn_scene_cast_ray(sn_scene* scene, const sn_ray* ray, sn_entity ignored, sn_scene_hit* hit) {
    search job;
    if (!start(&job, scene, ray)) {
        return false;
    }
    bool ignores = sn_scene_contains(scene, ignored);
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        if (may_meet(&job, instance) && !(ignores && is_within(scene, instance->entity, ignored.index))) {
            try_instance(&job, instance);
        }
    }
    return finish(&job, hit);
}

bool sn_scene_cast_ray_at(sn_scene* scene, const sn_ray* ray, sn_entity entity, sn_scene_hit* hit) {
    search job;
    sn_instance* instance;
    if (!start(&job, scene, ray) ||
        sn_scene_find_instance_or_crowd(scene, entity, &instance, NULL) != SN_OK) {
        return false;
    }
    if (may_meet(&job, instance)) {
        try_instance(&job, instance);
    }
    return finish(&job, hit);
}

// `place` runs from -1 to 1 across the picture.
static sn_vec3 move_aside(const sn_frame_camera* camera, sn_vec2 place, sn_vec2 reach) {
    return sn_vec3_add(sn_vec3_scale(camera->right, place.x * reach.x),
                       sn_vec3_scale(camera->up, place.y * reach.y));
}

sn_ray sn_view_get_ray(const sn_view* view, float x, float y) {
    sn_ray ray = SN_RAY_INIT;
    sn_view chosen;
    sn_frame_camera camera;
    if (sn_view_read(view, &chosen, &camera, NULL) != SN_OK) {
        ray.direction = (sn_vec3){0, 0, 0};
        return ray;
    }
    sn_vec2 place = {2 * x / (float)chosen.width - 1, 1 - 2 * y / (float)chosen.height};
    ray.direction = sn_vec3_add(camera.forward, move_aside(&camera, place, camera.slope));
    ray.origin = sn_vec3_add(chosen.eye, move_aside(&camera, place, camera.half_size));
    ray.origin = sn_vec3_add(ray.origin, sn_vec3_scale(ray.direction, camera.z_near));
    ray.max_distance =
        fminf(ray.max_distance, (camera.z_far - camera.z_near) * sn_vec3_length(ray.direction));
    sn_vec3_normalize(&ray.direction);
    ray.culls = true;
    ray.mask = chosen.mask;
    return ray;
}

// A tag is the entity's slot, above the part's position counted from 1; see sn_part_get_record.
bool sn_scene_find_part(const sn_scene* scene, uint64_t tag, sn_scene_part* part) {
    uint32_t slot = (uint32_t)(tag >> 32), position = (uint32_t)tag - 1;
    const sn_entity_node* node = slot < scene->entities.count ? &scene->entities.items[slot] : NULL;
    if (!node || node->generation % 2 == 0 || node->instance == SN_NONE) {
        return false;
    }
    const sn_instance* instance = &scene->instances.items[node->instance];
    if (position >= instance->parts.count) {
        return false;
    }
    const sn_part* found = &instance->parts.items[position];
    *part = (sn_scene_part){get_entity(scene, instance), found->node, get_copy(instance, found),
                            found->shape.model, found->shape.primitive};
    return true;
}
