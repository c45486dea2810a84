// The collider component. Colliders of one model share its arranged triangles.
#include "scene/scene.h"
#include "world/components/collision.h"
#include "world/components/placement.h"

#include <sinew/collider.h>

#include <math.h>
#include <string.h>

typedef struct shared_mesh {
    const sn_model* model; // retained
    uint32_t user_count;
    sn_collision_mesh mesh;
} shared_mesh;

// One for a world.
typedef struct collision {
    sn_space space;
    SN_ARRAY(shared_mesh*) meshes;
} collision;

typedef struct collider_state {
    sn_body_link body;
    shared_mesh* mesh;
    sn_entity visitor; // so far in this step
} collider_state;

sn_space* sn_world_get_space(const sn_world* world) {
    return &((collision*)world->stores[SN_COMPONENT_COLLIDER].type.user)->space;
}

bool sn_body_link_set(sn_body_link* link, sn_space* space, const sn_body* body) {
    if (link->exists && body) {
        sn_space_set(space, link->id, body);
    } else if (link->exists) {
        sn_space_remove(space, link->id);
    } else if (body) {
        link->id = sn_space_add(space, body);
    }
    link->exists = body && link->id != SN_NONE;
    return link->exists || !body;
}

static sn_status hold_mesh(collision* shared, const sn_model* model, shared_mesh** held,
                           sn_diagnostic* error) {
    sn_context* context = shared->space.context;
    for (uint32_t i = 0; i < shared->meshes.count; i++) {
        if (shared->meshes.items[i]->model == model) {
            *held = shared->meshes.items[i];
            (*held)->user_count++;
            return SN_OK;
        }
    }
    bool has_room = SN_ARRAY_RESERVE(context, shared->meshes, (size_t)shared->meshes.count + 1);
    shared_mesh* made = has_room ? sn_alloc(context, 1, sizeof *made) : NULL;
    if (!made) {
        return sn_fail_memory(error);
    }
    *made = (shared_mesh){.model = model, .user_count = 1};
    sn_status status =
        sn_collision_mesh_init_from_model(context, model, (sn_scene_id){SN_NONE}, &made->mesh, error);
    if (status != SN_OK) {
        sn_free(context, made);
        return status;
    }
    sn_model_retain(model);
    *held = shared->meshes.items[shared->meshes.count++] = made;
    return SN_OK;
}

static void drop_mesh(collision* shared, shared_mesh* held) {
    if (!held || --held->user_count > 0) {
        return;
    }
    uint32_t place = 0;
    while (shared->meshes.items[place] != held) {
        place++;
    }
    shared->meshes.items[place] = shared->meshes.items[--shared->meshes.count];
    sn_collision_mesh_free(shared->space.context, &held->mesh);
    sn_model_release(held->model);
    sn_free(shared->space.context, held);
}

static void place_body(sn_world* world, sn_entity entity, const sn_collider_component* collider,
                       sn_body* body) {
    body->world = *sn_world_get_matrix(world, entity);
    sn_vec3 origin = sn_mat4_transform_point(&body->world, collider->offset);
    memcpy(&body->world.m[12], &origin, sizeof origin);
    body->group = sn_entity_pack(sn_world_find_character(world, entity));
}

// The collider, with a solid in place of the mesh of a shape that is one.
static sn_collider_component simplify(const sn_visit* visit) {
    sn_collider_component collider = *(const sn_collider_component*)visit->value;
    const sn_shape_component* shape = sn_world_get(visit->world, visit->entity, SN_COMPONENT_SHAPE);
    if (collider.kind == SN_COLLIDER_MESH && !collider.file.generation && shape) {
        bool is_round = shape->kind == SN_SHAPE_SPHERE && shape->size.x == shape->size.y &&
                        shape->size.x == shape->size.z;
        collider.kind = shape->kind == SN_SHAPE_BOX ? SN_COLLIDER_BOX
                        : is_round                  ? SN_COLLIDER_SPHERE
                                                    : SN_COLLIDER_MESH;
        collider.size = shape->size;
        collider.radius = shape->size.x / 2;
    }
    return collider;
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    collision* shared = visit->user;
    collider_state* state = visit->state;
    sn_collider_component collider = simplify(visit);
    sn_body body = {
        .kind = collider.kind == SN_COLLIDER_BOX ? SN_BODY_BOX : SN_BODY_CAPSULE,
        .half_size = sn_vec3_scale(collider.size, 0.5f),
        .radius = collider.radius,
        .half_length =
            collider.kind == SN_COLLIDER_CAPSULE ? fmaxf(collider.height / 2 - collider.radius, 0) : 0,
        .layers = collider.layers,
        .trigger = collider.trigger,
        .owner = sn_entity_pack(visit->entity),
    };
    place_body(visit->world, visit->entity, &collider, &body);

    shared_mesh* mesh = NULL;
    sn_status status = SN_OK;
    if (collider.kind == SN_COLLIDER_MESH) {
        const sn_model* model = collider.file.generation ? sn_assets_get(visit->world->assets, collider.file)
                                                         : sn_world_get_model(visit->world, visit->entity);
        status = model ? hold_mesh(shared, model, &mesh, error) : SN_OK;
        body.kind = SN_BODY_MESH;
        body.mesh = mesh ? &mesh->mesh : NULL;
    }
    bool has_body = body.kind != SN_BODY_MESH || mesh;
    if (!sn_body_link_set(&state->body, &shared->space, has_body ? &body : NULL)) {
        status = sn_fail_memory(error);
    }
    drop_mesh(shared, state->mesh);
    state->mesh = mesh;
    return status;
}

static void release(const sn_visit* visit) {
    collision* shared = visit->user;
    collider_state* state = visit->state;
    sn_body_link_set(&state->body, &shared->space, NULL);
    drop_mesh(shared, state->mesh);
}

static void* create_collision(sn_world* world) {
    collision* shared = sn_alloc(world->context, 1, sizeof *shared);
    if (shared) {
        *shared = (collision){.space.context = world->context};
    }
    return shared;
}

static void finish(void* user) {
    collision* shared = user;
    sn_context* context = shared->space.context;
    sn_space_free(&shared->space);
    sn_free(context, shared->meshes.items);
    sn_free(context, shared);
}

static void follow_entity(void* data, sn_entity entity) {
    sn_world* world = data;
    const collider_state* state = sn_world_get_state(world, entity, SN_COMPONENT_COLLIDER);
    if (state && state->body.exists) {
        sn_space* space = sn_world_get_space(world);
        sn_body body = *sn_space_get(space, state->body.id);
        place_body(world, entity, sn_world_get(world, entity, SN_COMPONENT_COLLIDER), &body);
        sn_space_move(space, state->body.id, &body.world, body.group);
    }
    sn_world_place_character(world, entity);
}

void sn_world_place_bodies(sn_world* world) {
    const sn_space* space = sn_world_get_space(world);
    if (space->bodies.count > space->free_count) {
        sn_scene_take_shifted(world->scene, follow_entity, world);
    }
}

typedef struct guest {
    sn_world* world;
    sn_entity character;
} guest;

static void note_guest(void* data, const sn_touch* touch) {
    const guest* visiting = data;
    const sn_body* body = sn_space_get(sn_world_get_space(visiting->world), touch->body);
    if (body->trigger) {
        collider_state* state =
            sn_world_get_state(visiting->world, sn_entity_unpack(body->owner), SN_COMPONENT_COLLIDER);
        state->visitor = state->visitor.generation ? state->visitor : visiting->character;
    }
}

void sn_world_visit_triggers(sn_world* world, sn_entity character, const sn_probe* capsule) {
    sn_space_overlap(sn_world_get_space(world), capsule, note_guest, &(guest){world, character});
}

void sn_world_finish_visits(sn_world* world) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_COLLIDER);
    sn_collider_component* colliders = all.values;
    collider_state* states = all.states;
    for (uint32_t i = 0; i < all.count; i++) {
        sn_entity visitor = states[i].visitor;
        colliders[i].entered = visitor.generation && !sn_entity_is_equal(visitor, colliders[i].visitor);
        colliders[i].visitor = visitor;
        states[i].visitor = (sn_entity){0};
    }
}

static sn_status place_bodies(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)step;
    (void)user;
    (void)error;
    sn_world_place_bodies(world);
    return SN_OK;
}

static const char* const kinds[] = {"mesh", "box", "sphere", "capsule", NULL};

static const sn_collider_component defaults = {.size = {1, 1, 1}, .radius = 0.5f, .height = 2, .layers = 1};

static const sn_field fields[] = {
    {SN_FIELD(sn_collider_component, kind, CHOICE), .choices = kinds},
    {SN_FIELD(sn_collider_component, file, ASSET), .asset_kind = SN_ASSET_MODEL,
     .help = "Of a mesh. Without one, the entity's own model or shape."},
    {SN_FIELD(sn_collider_component, size, VEC3), .max = 1e6f, .help = "Of a box."},
    {SN_FIELD(sn_collider_component, radius, FLOAT), .min = 1e-3f, .max = 1e6f,
     .help = "Of a sphere or a capsule."},
    {SN_FIELD(sn_collider_component, height, FLOAT), .max = 1e6f, .help = "Of a capsule, with its ends."},
    {SN_FIELD(sn_collider_component, offset, VEC3)},
    {SN_FIELD(sn_collider_component, layers, MASK), .help = "What has a mask finds it if they share a bit."},
    {SN_FIELD(sn_collider_component, trigger, BOOL), .help = "It stops nothing, and notes who is in it."},
    {SN_FIELD(sn_collider_component, visitor, ENTITY), .transient = true,
     .help = "A character in the trigger."},
    {SN_FIELD(sn_collider_component, entered, BOOL), .transient = true,
     .help = "The visitor has just arrived."},
};

const sn_builtin sn_collider_builtin = {
    .type = {.name = "collider",
             .help = "Stops characters and cameras, or notes who is in it.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(collider_state),
             .excludes = SN_COMPONENT_BIT(SN_COMPONENT_CROWD),
             .watches = SN_PLACED_COMPONENTS,
             .apply = apply,
             .release = release,
             .finish = finish},
    .create_shared = create_collision,
    .systems = {{.phase = SN_PHASE_LOGIC, .update = place_bodies},
                {.phase = SN_PHASE_MOVEMENT, .update = place_bodies},
                {.phase = SN_PHASE_ANIMATION, .update = place_bodies},
                {.phase = SN_PHASE_LATE, .update = place_bodies}},
};
