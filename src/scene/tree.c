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

static void mark_moved(sn_scene* scene, uint32_t index) {
    sn_entity_node* node = &scene->entities.items[index];
    if (!node->listed) {
        scene->moved_entities.items[scene->moved_entities.count++] = index;
    }
    node->moved = node->listed = scene->needs_update = true;
}

static void attach(sn_entity_node* nodes, uint32_t index, sn_entity parent) {
    sn_entity_node* node = &nodes[index];
    node->parent = node->previous_sibling = node->next_sibling = SN_NONE;
    if (is_none(parent)) {
        return;
    }
    node->parent = parent.index;
    node->next_sibling = nodes[parent.index].first_child;
    if (node->next_sibling != SN_NONE) {
        nodes[node->next_sibling].previous_sibling = index;
    }
    nodes[parent.index].first_child = index;
}

static void detach(sn_entity_node* nodes, uint32_t index) {
    const sn_entity_node* node = &nodes[index];
    if (node->next_sibling != SN_NONE) {
        nodes[node->next_sibling].previous_sibling = node->previous_sibling;
    }
    if (node->previous_sibling != SN_NONE) {
        nodes[node->previous_sibling].next_sibling = node->next_sibling;
    } else if (node->parent != SN_NONE) {
        nodes[node->parent].first_child = node->next_sibling;
    }
}

sn_status sn_transform_check(const sn_transform* transform, sn_diagnostic* error) {
    sn_transform read = *transform;
    if (!isfinite(sn_vec3_length(read.translation)) || !isfinite(sn_vec3_length(read.scale)) ||
        !sn_quat_normalize(&read.rotation)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the transform is not finite, or its rotation is zero");
    }
    return SN_OK;
}

// Copies a transform with its rotation made unit, or refuses it.
static sn_status read_transform(const sn_transform* given, sn_transform* transform, sn_diagnostic* error) {
    sn_status status = sn_transform_check(given, error);
    if (status == SN_OK) {
        *transform = *given;
        sn_quat_normalize(&transform->rotation);
    }
    return status;
}

sn_status sn_scene_add_node(sn_scene* scene, sn_entity parent, const sn_transform* transform,
                            sn_entity* entity, sn_diagnostic* error) {
    if (!is_none(parent) && !sn_scene_find_node(scene, parent, error)) {
        return SN_ERROR_STALE_HANDLE;
    }
    sn_transform checked;
    sn_status status = read_transform(transform, &checked, error);
    if (status != SN_OK) {
        return status;
    }
    if (scene->first_free_entity == SN_NONE) {
        if (!SN_ARRAY_RESERVE(scene->context, scene->moved_entities, (size_t)scene->entities.count + 1) ||
            !SN_ARRAY_PUSH(scene->context, scene->entities, (sn_entity_node){.next_sibling = SN_NONE})) {
            return sn_fail_memory(error);
        }
        scene->first_free_entity = scene->entities.count - 1;
    }

    uint32_t index = scene->first_free_entity;
    sn_entity_node* node = &scene->entities.items[index];
    scene->first_free_entity = node->next_sibling;
    node->generation++;
    node->transform = checked;
    node->world = (sn_mat4)SN_MAT4_IDENTITY;
    node->first_child = node->instance = node->light = SN_NONE;
    attach(scene->entities.items, index, parent);
    mark_moved(scene, index);
    *entity = (sn_entity){index, node->generation};
    return SN_OK;
}

static void free_leaf(sn_scene* scene, uint32_t index) {
    sn_entity_node* node = &scene->entities.items[index];
    if (node->instance != SN_NONE) {
        sn_scene_remove_instance(scene, node->instance);
    }
    if (node->light != SN_NONE) {
        sn_scene_remove_light(scene, node->light);
    }
    detach(scene->entities.items, index);
    node->generation++;
    node->moved = false;
    node->next_sibling = scene->first_free_entity;
    scene->first_free_entity = index;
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
        mark_moved(scene, entity.index);
    }
    return status;
}

sn_status sn_scene_set_parent(sn_scene* scene, sn_entity entity, sn_entity parent, sn_diagnostic* error) {
    if (!sn_scene_find_node(scene, entity, error) ||
        (!is_none(parent) && !sn_scene_find_node(scene, parent, error))) {
        return SN_ERROR_STALE_HANDLE;
    }
    sn_entity_node* nodes = scene->entities.items;
    for (uint32_t above = is_none(parent) ? SN_NONE : parent.index; above != SN_NONE;
         above = nodes[above].parent) {
        if (above == entity.index) {
            return SN_FAIL(error, SN_ERROR_BAD_HIERARCHY, "an entity cannot be put below itself");
        }
    }
    detach(nodes, entity.index);
    attach(nodes, entity.index, parent);
    mark_moved(scene, entity.index);
    return SN_OK;
}

const sn_transform* sn_scene_get_transform(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return node ? &node->transform : NULL;
}

const sn_mat4* sn_scene_get_world(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return node ? &node->world : NULL;
}

// The node after `at` in a parents-first walk of the subtree of `top`.
static uint32_t get_next_below(const sn_entity_node* nodes, uint32_t at, uint32_t top) {
    if (nodes[at].first_child != SN_NONE) {
        return nodes[at].first_child;
    }
    while (at != top && nodes[at].next_sibling == SN_NONE) {
        at = nodes[at].parent;
    }
    return at == top ? SN_NONE : nodes[at].next_sibling;
}

static void update_subtree(sn_scene* scene, uint32_t top) {
    sn_entity_node* nodes = scene->entities.items;
    for (uint32_t at = top; at != SN_NONE; at = get_next_below(nodes, at, top)) {
        sn_entity_node* node = &nodes[at];
        sn_mat4 local = sn_mat4_from_transform(&node->transform);
        node->world = node->parent == SN_NONE ? local : sn_mat4_mul(&nodes[node->parent].world, &local);
        node->moved = false;
        if (node->instance != SN_NONE) {
            scene->instances.items[node->instance].changed = true;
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
