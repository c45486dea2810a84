// The tree of entities: handles, links and world matrices. No walk here recurses.
#include "scene/scene.h"

#include <math.h>

static bool is_none(sn_entity entity) {
    return entity.index == 0 && entity.generation == 0;
}

bool sn_scene_contains(const sn_scene* scene, sn_entity entity) {
    return entity.generation % 2 == 1 && entity.index < scene->entities.count &&
           scene->entities.items[entity.index].generation == entity.generation;
}

sn_entity_node* sn_scene_find_node(const sn_scene* scene, sn_entity entity, sn_diagnostic* error) {
    if (sn_scene_contains(scene, entity)) {
        return &scene->entities.items[entity.index];
    }
    sn_diagnostic_set(error, SN_ERROR_STALE_HANDLE, "entity %u of generation %u is not in the scene",
                      entity.index, entity.generation);
    return NULL;
}

void sn_scene_mark_moved(sn_scene* scene, uint32_t index) {
    sn_entity_node* node = &scene->entities.items[index];
    if (!node->listed) {
        scene->moved_entities.items[scene->moved_entities.count++] = index;
    }
    node->moved = node->listed = scene->needs_update = true;
}

static uint32_t* get_children(sn_scene* scene, uint32_t parent) {
    return parent == SN_NONE ? &scene->first_root : &scene->entities.items[parent].first_child;
}

// Puts a node in the list that starts at `first`: ahead of `before`, or with SN_NONE last.
static void link_node(sn_entity_node* nodes, uint32_t* first, uint32_t index, uint32_t before) {
    uint32_t follower = before == SN_NONE ? *first : before;
    nodes[index].next_sibling = before;
    nodes[index].previous_sibling = follower == SN_NONE ? index : nodes[follower].previous_sibling;
    if (before == *first) {
        *first = index;
    } else {
        nodes[nodes[index].previous_sibling].next_sibling = index;
    }
    if (follower != SN_NONE) {
        nodes[follower].previous_sibling = index;
    }
}

static void unlink_node(sn_entity_node* nodes, uint32_t* first, uint32_t index) {
    uint32_t previous = nodes[index].previous_sibling, next = nodes[index].next_sibling;
    nodes[next == SN_NONE ? *first : next].previous_sibling = previous;
    *(index == *first ? first : &nodes[previous].next_sibling) = next;
}

static uint32_t get_index(sn_entity entity) {
    return is_none(entity) ? SN_NONE : entity.index;
}

static void attach(sn_scene* scene, uint32_t index, sn_entity parent, sn_entity before) {
    scene->entities.items[index].parent = get_index(parent);
    scene->entities.items[index].socket.index = SN_NONE;
    link_node(scene->entities.items, get_children(scene, get_index(parent)), index, get_index(before));
}

static void detach(sn_scene* scene, uint32_t index) {
    unlink_node(scene->entities.items, get_children(scene, scene->entities.items[index].parent), index);
}

// One that is unit but for rounding needs no work, and so reads back exactly as it was set.
static bool is_unit(sn_quat q) {
    return fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 5e-7f;
}

// The square is quicker, and overflows only for the very longest.
static bool has_finite_length(sn_vec3 v) {
    return isfinite(sn_vec3_dot(v, v)) || isfinite(sn_vec3_length(v));
}

sn_status sn_transform_check(const sn_transform* transform, sn_diagnostic* error) {
    sn_quat rotation = transform->rotation;
    if (!has_finite_length(transform->translation) || !has_finite_length(transform->scale) ||
        !(is_unit(rotation) || sn_quat_normalize(&rotation))) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the transform is not finite, or its rotation is zero");
    }
    return SN_OK;
}

sn_transform sn_transform_settle(const sn_transform* transform) {
    sn_transform settled = *transform;
    if (!is_unit(settled.rotation)) {
        sn_quat_normalize(&settled.rotation);
    }
    return settled;
}

// Copies a transform with its rotation made unit, or refuses it.
static sn_status read_transform(const sn_transform* given, sn_transform* transform, sn_diagnostic* error) {
    sn_status status = sn_transform_check(given, error);
    if (status == SN_OK) {
        *transform = sn_transform_settle(given);
    }
    return status;
}

bool sn_scene_reserve_nodes(sn_scene* scene, uint32_t extra) {
    size_t count = (size_t)scene->entities.count + extra;
    return SN_ARRAY_RESERVE(scene->context, scene->moved_entities, count) &&
           SN_ARRAY_RESERVE(scene->context, scene->awake_entities, count) &&
           SN_ARRAY_RESERVE(scene->context, scene->shifted_entities, count) &&
           SN_ARRAY_RESERVE(scene->context, scene->entities, count);
}

sn_status sn_scene_add_node(sn_scene* scene, sn_entity wanted, sn_entity parent,
                            const sn_transform* transform, sn_entity* entity, sn_diagnostic* error) {
    if (!is_none(parent) && !sn_scene_find_node(scene, parent, error)) {
        return SN_ERROR_STALE_HANDLE;
    }
    sn_transform checked;
    sn_status status = read_transform(transform, &checked, error);
    if (status != SN_OK) {
        return status;
    }
    if (scene->first_free_entity == SN_NONE) {
        if (!sn_scene_reserve_nodes(scene, 1)) {
            return sn_fail_memory(error);
        }
        scene->entities.items[scene->entities.count++] = (sn_entity_node){.newest_generation = UINT32_MAX};
        link_node(scene->entities.items, &scene->first_free_entity, scene->entities.count - 1, SN_NONE);
    }

    bool revives = wanted.generation % 2 == 1 && wanted.index < scene->entities.count &&
                   scene->entities.items[wanted.index].generation % 2 == 0;
    uint32_t index = revives ? wanted.index : scene->first_free_entity;
    sn_entity_node* node = &scene->entities.items[index];
    unlink_node(scene->entities.items, &scene->first_free_entity, index);
    node->newest_generation += revives ? 0 : 2;
    node->generation = revives ? wanted.generation : node->newest_generation;
    node->transform = checked;
    node->world = (sn_mat4)SN_MAT4_IDENTITY;
    node->first_child = node->instance = node->light = SN_NONE;
    attach(scene, index, parent, (sn_entity){0});
    sn_scene_mark_moved(scene, index);
    *entity = (sn_entity){index, node->generation};
    return SN_OK;
}

static void free_leaf(sn_scene* scene, uint32_t index) {
    sn_entity_node* node = &scene->entities.items[index];
    if (node->instance != SN_NONE) {
        sn_scene_remove_instance(scene, node->instance);
        node->instance = SN_NONE;
    }
    if (node->light != SN_NONE) {
        sn_scene_remove_light(scene, node->light);
    }
    detach(scene, index);
    node->generation++;
    node->moved = false;
    node->socket.index = SN_NONE;
    link_node(scene->entities.items, &scene->first_free_entity, index, scene->first_free_entity);
}

void sn_scene_remove(sn_scene* scene, sn_entity entity) {
    const sn_entity_node* nodes = scene->entities.items;
    for (uint32_t at = entity.index; sn_scene_contains(scene, entity);) {
        while (nodes[at].first_child != SN_NONE) {
            at = nodes[at].first_child;
        }
        uint32_t parent = nodes[at].parent;
        free_leaf(scene, at);
        at = parent;
    }
}

sn_status sn_scene_set_transform(sn_scene* scene, sn_entity entity, const sn_transform* transform,
                                 sn_diagnostic* error) {
    sn_entity_node* node = sn_scene_find_node(scene, entity, error);
    sn_status status = node ? read_transform(transform, &node->transform, error) : SN_ERROR_STALE_HANDLE;
    if (status == SN_OK) {
        sn_scene_mark_moved(scene, entity.index);
    }
    return status;
}

sn_status sn_scene_insert(sn_scene* scene, sn_entity entity, sn_entity parent, sn_entity before,
                          sn_diagnostic* error) {
    if (!sn_scene_find_node(scene, entity, error) ||
        (!is_none(parent) && !sn_scene_find_node(scene, parent, error))) {
        return SN_ERROR_STALE_HANDLE;
    }
    const sn_entity_node* nodes = scene->entities.items;
    if (!is_none(before) &&
        !(sn_scene_contains(scene, before) && nodes[before.index].parent == get_index(parent))) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the entity to go ahead of is no child of that parent");
    }
    for (uint32_t above = get_index(parent); above != SN_NONE; above = nodes[above].parent) {
        if (above == entity.index) {
            return SN_FAIL(error, SN_ERROR_BAD_HIERARCHY, "an entity cannot be put below itself");
        }
    }
    if (get_index(before) != entity.index) {
        detach(scene, entity.index);
        attach(scene, entity.index, parent, before);
        sn_scene_mark_moved(scene, entity.index);
    }
    return SN_OK;
}

sn_status sn_scene_set_parent(sn_scene* scene, sn_entity entity, sn_entity parent, sn_diagnostic* error) {
    return sn_scene_insert(scene, entity, parent, (sn_entity){0}, error);
}

const sn_transform* sn_scene_get_transform(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return node ? &node->transform : NULL;
}

const sn_mat4* sn_scene_get_matrix(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return node ? &node->world : NULL;
}

uint32_t sn_entity_get_next_below(const sn_entity_node* nodes, uint32_t at, uint32_t top) {
    if (nodes[at].first_child != SN_NONE) {
        return nodes[at].first_child;
    }
    while (at != top && at != SN_NONE && nodes[at].next_sibling == SN_NONE) {
        at = nodes[at].parent;
    }
    return at == top || at == SN_NONE ? SN_NONE : nodes[at].next_sibling;
}

static sn_entity get_handle(const sn_scene* scene, uint32_t index) {
    return index == SN_NONE ? (sn_entity){0} : (sn_entity){index, scene->entities.items[index].generation};
}

sn_entity sn_scene_get_parent(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return get_handle(scene, node ? node->parent : SN_NONE);
}

sn_entity sn_scene_get_first_child(const sn_scene* scene, sn_entity entity) {
    if (is_none(entity)) {
        return get_handle(scene, scene->first_root);
    }
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return get_handle(scene, node ? node->first_child : SN_NONE);
}

sn_entity sn_scene_get_next_sibling(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return get_handle(scene, node ? node->next_sibling : SN_NONE);
}

sn_entity sn_scene_get_next(const sn_scene* scene, sn_entity entity, sn_entity top) {
    if (!sn_scene_contains(scene, entity)) {
        return (sn_entity){0};
    }
    return get_handle(scene, sn_entity_get_next_below(scene->entities.items, entity.index, get_index(top)));
}

static void update_subtree(sn_scene* scene, uint32_t top) {
    sn_entity_node* nodes = scene->entities.items;
    for (uint32_t at = top; at != SN_NONE; at = sn_entity_get_next_below(nodes, at, top)) {
        sn_entity_node* node = &nodes[at];
        sn_mat4 local = sn_mat4_from_transform(&node->transform);
        if (node->socket.index != SN_NONE) {
            sn_mat4 anchor = sn_scene_compute_anchor(scene, node->parent, node->socket);
            node->world = sn_mat4_mul(&anchor, &local);
        } else {
            node->world = node->parent == SN_NONE ? local : sn_mat4_mul(&nodes[node->parent].world, &local);
        }
        node->hangs = node->parent != SN_NONE && (node->socket.index != SN_NONE || nodes[node->parent].hangs);
        node->moved = false;
        if (!node->shifted) {
            node->shifted = true;
            scene->shifted_entities.items[scene->shifted_entities.count++] = at;
        }
        if (node->instance != SN_NONE) {
            sn_instance_wake(scene, &scene->instances.items[node->instance]);
        }
    }
}

void sn_scene_update_tree(sn_scene* scene) {
    sn_entity_node* nodes = scene->entities.items;
    for (uint32_t i = 0; i < scene->moved_entities.count; i++) {
        uint32_t top = scene->moved_entities.items[i];
        nodes[top].listed = false;
        if (!nodes[top].moved) {
            continue;
        }
        // Starting from the highest ancestor that moved computes each matrix once.
        for (uint32_t above = nodes[top].parent; above != SN_NONE; above = nodes[above].parent) {
            top = nodes[above].moved ? above : top;
        }
        update_subtree(scene, top);
    }
    scene->moved_entities.count = 0;
}

// One that hangs from a socket moves with every pose, so it stays in the list.
void sn_scene_take_shifted(sn_scene* scene, void (*visit)(void* data, sn_entity entity), void* data) {
    sn_scene_update_tree(scene);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->shifted_entities.count; i++) {
        uint32_t index = scene->shifted_entities.items[i];
        sn_entity_node* node = &scene->entities.items[index];
        bool exists = node->generation % 2 == 1;
        node->shifted = exists && node->hangs;
        scene->shifted_entities.items[kept] = index;
        kept += node->shifted;
        if (exists) {
            visit(data, get_handle(scene, index));
        }
    }
    scene->shifted_entities.count = kept;
}
