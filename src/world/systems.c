// Systems, and the step that runs them.
#include "world/world.h"

#include "scene/scene.h"

enum {
    VISITS_PER_RANGE = 64
};

sn_status sn_world_add_system(sn_world* world, const sn_system* system, sn_diagnostic* error) {
    sn_system read = SN_SYSTEM_INIT;
    sn_status status = sn_options_read(&read, system, "sn_system", error);
    if (status != SN_OK) {
        return status;
    }
    const char* fault = NULL;
    if ((uint32_t)read.phase >= SN_PHASE_COUNT) {
        fault = "the system's phase is not a known one";
    } else if (!read.visit && !read.update) {
        fault = "a system needs a visit or an update";
    } else if (read.visit && read.component >= world->store_count) {
        fault = "a system that visits needs a component of this world";
    } else if (world->stepping) {
        fault = "a system cannot be added during a step";
    }
    if (fault) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", fault);
    }
    return SN_ARRAY_PUSH(world->context, world->systems, read) ? SN_OK : sn_fail_memory(error);
}

typedef struct tour {
    sn_world* world;
    const sn_system* system;
} tour;

static bool is_visited(const sn_world* world, const sn_system* system, sn_entity entity) {
    return system->with == 0 || (world->records.items[entity.index].mask & system->with) == system->with;
}

static void visit_range(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    const tour* run = data;
    sn_world* world = run->world;
    const sn_system* system = run->system;
    const sn_store* store = &world->stores[system->component];
    sn_visit visit = {.world = world, .user = system->user, .worker = worker};
    for (uint32_t i = begin; i < end; i++) {
        visit.entity = store->entities.items[i];
        if (!is_visited(world, system, visit.entity)) {
            continue;
        }
        visit.value = store->values.items + i * store->type.layout.byte_count;
        visit.state = store->states.items + i * store->type.state_bytes;
        if (system->moves) {
            visit.transform = &world->visit_transforms.items[i];
            *visit.transform = world->scene->entities.items[visit.entity.index].transform;
        }
        system->visit(&visit, &world->step);
    }
}

static bool is_same_vector(sn_vec3 a, sn_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_same_place(const sn_transform* a, const sn_transform* b) {
    sn_quat p = a->rotation, q = b->rotation;
    return is_same_vector(a->translation, b->translation) && is_same_vector(a->scale, b->scale) &&
           p.x == q.x && p.y == q.y && p.z == q.z && p.w == q.w;
}

// In the order of the store, whatever the order of the visits.
static sn_status move_visited(sn_world* world, const sn_system* system, sn_diagnostic* error) {
    const sn_store* store = &world->stores[system->component];
    sn_status first = SN_OK;
    for (uint32_t i = 0; i < store->entities.count; i++) {
        sn_entity entity = store->entities.items[i];
        const sn_transform* wanted = &world->visit_transforms.items[i];
        if (is_visited(world, system, entity) &&
            !is_same_place(wanted, &world->scene->entities.items[entity.index].transform)) {
            sn_status status = sn_world_set_transform(world, entity, wanted, first == SN_OK ? error : NULL);
            first = first == SN_OK ? status : first;
        }
    }
    return first;
}

static sn_status run_visits(sn_world* world, const sn_system* system, sn_diagnostic* error) {
    uint32_t count = world->stores[system->component].entities.count;
    if (count == 0) {
        return SN_OK;
    }
    if (system->moves && !SN_ARRAY_RESERVE(world->context, world->visit_transforms, count)) {
        return sn_fail_memory(error);
    }
    sn_scene_update_tree(world->scene); // so that reading a matrix changes nothing
    world->locked = true;
    sn_context_parallel_for(world->context, count, VISITS_PER_RANGE, visit_range, &(tour){world, system});
    world->locked = false;
    return system->moves ? move_visited(world, system, error) : SN_OK;
}

static sn_status run_system(sn_world* world, const sn_system* system, sn_diagnostic* error) {
    sn_status status = system->visit ? run_visits(world, system, error) : SN_OK;
    if (status == SN_OK && system->update) {
        status = system->update(world, &world->step, system->user, error);
        sn_world_despawn_doomed(world);
    }
    return status;
}

sn_status sn_world_step(sn_world* world, const sn_intent* intent, sn_diagnostic* error) {
    if (sn_world_check_idle(world, error) != SN_OK) {
        return SN_ERROR_INVALID_ARGUMENT;
    }
    sn_status first = sn_world_apply_unapplied(world, error); // no system may meet one
    if (first != SN_OK) {
        return first;
    }
    sn_world_refresh(world, true);
    sn_scene_settle(world->scene); // so that systems see the same, whether or not a picture came between

    sn_step* step = &world->step;
    step->count++;
    step->time = (double)step->count / world->steps_per_second;
    step->intent = sn_world_tidy_intent(world, intent);
    world->motions.count = 0;
    sn_world_keep_poses(world);
    world->stepping = true;
    for (sn_phase phase = 0; phase < SN_PHASE_COUNT; phase++) {
        for (uint32_t i = 0; i < world->systems.count; i++) {
            if (world->systems.items[i].phase == phase) {
                sn_status status = run_system(world, &world->systems.items[i], first == SN_OK ? error : NULL);
                first = first == SN_OK ? status : first;
            }
        }
        if (phase == SN_PHASE_ANIMATION) {
            sn_scene_update(world->scene, step->seconds);
        }
    }
    world->stepping = false;
    sn_scene_settle(world->scene);
    return first;
}
