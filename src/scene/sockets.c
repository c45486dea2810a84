// Entities that hang from a node of their parent's instance. They and all below them are updated after the
// other instances have been posed, parents first, so they never lag.
#include "scene/scene.h"

#include <sinew/ik.h>

enum {
    SOCKETS_PER_RANGE = 64
};

static bool make_room(sn_scene* scene) {
    return SN_ARRAY_RESERVE(scene->context, scene->sockets, (size_t)scene->sockets.count + 1);
}

sn_status sn_scene_hang(sn_scene* scene, sn_entity entity, sn_node_id joint, sn_diagnostic* error) {
    sn_entity_node* node = &scene->entities.items[entity.index];
    if (joint.index != SN_NONE && !node->in_sockets) {
        if (!make_room(scene)) {
            return sn_fail_memory(error);
        }
        scene->sockets.items[scene->sockets.count++] = entity.index;
        node->in_sockets = true;
    }
    node->socket = joint;
    sn_scene_mark_moved(scene, entity.index);
    return SN_OK;
}

sn_status sn_scene_set_socket(sn_scene* scene, sn_entity entity, sn_entity parent, sn_node_id joint,
                              sn_diagnostic* error) {
    sn_instance* carrier;
    sn_status status = sn_scene_find_instance(scene, parent, &carrier, error);
    if (status == SN_OK) {
        status = sn_index_check("node", joint.index, carrier->placed->model->nodes.count, error);
    }
    if (status != SN_OK) {
        return status;
    }
    if (!make_room(scene)) {
        return sn_fail_memory(error);
    }
    status = sn_scene_set_parent(scene, entity, parent, error);
    return status == SN_OK ? sn_scene_hang(scene, entity, joint, error) : status;
}

sn_node_id sn_scene_get_socket(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return node ? node->socket : (sn_node_id){SN_NONE};
}

// NULL unless the parent has that joint: it may have been given another model since.
static const sn_instance* find_carrier(const sn_scene* scene, const sn_entity_node* parent,
                                       sn_node_id joint) {
    if (joint.index == SN_NONE || parent->instance == SN_NONE) {
        return NULL;
    }
    const sn_instance* carrier = &scene->instances.items[parent->instance];
    return !carrier->crowd && joint.index < carrier->placed->model->nodes.count ? carrier : NULL;
}

sn_mat4 sn_scene_compute_anchor(const sn_scene* scene, uint32_t parent, sn_node_id joint) {
    const sn_entity_node* node = &scene->entities.items[parent];
    const sn_instance* carrier = find_carrier(scene, node, joint);
    return carrier ? sn_pose_compute_node(carrier->pose, &node->world, joint) : node->world;
}

// The same for an entity whose parent has just been posed.
static const sn_mat4* get_anchor(const sn_scene* scene, const sn_entity_node* node) {
    const sn_entity_node* parent = &scene->entities.items[node->parent];
    const sn_instance* carrier = find_carrier(scene, parent, node->socket);
    return carrier ? &carrier->matrices[node->socket.index] : &parent->world;
}

typedef struct socket_step {
    sn_scene* scene;
    double seconds;
} socket_step;

static void update_entity(const socket_step* step, sn_entity_node* node) {
    sn_mat4 local = sn_mat4_from_transform(&node->transform);
    sn_mat4 world = sn_mat4_mul(get_anchor(step->scene, node), &local);
    bool moved = false;
    for (size_t i = 0; i < SN_COUNT_OF(world.m); i++) {
        moved |= world.m[i] != node->world.m[i];
    }
    node->world = world;
    if (node->instance != SN_NONE) {
        sn_instance* instance = &step->scene->instances.items[node->instance];
        instance->changed |= moved;
        sn_instance_update(instance, &node->world, step->seconds);
    }
}

static void update_sockets(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const socket_step* step = data;
    sn_entity_node* nodes = step->scene->entities.items;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t top = step->scene->sockets.items[i];
        if (nodes[nodes[top].parent].hangs) {
            continue; // the walk from a higher socket reaches it
        }
        for (uint32_t at = top; at != SN_NONE; at = sn_entity_get_next_below(nodes, at, top)) {
            update_entity(step, &nodes[at]);
        }
    }
}

void sn_scene_update_sockets(sn_scene* scene, double seconds) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->sockets.count; i++) {
        uint32_t index = scene->sockets.items[i];
        sn_entity_node* node = &scene->entities.items[index];
        node->in_sockets = node->socket.index != SN_NONE;
        scene->sockets.items[kept] = index;
        kept += node->in_sockets;
    }
    scene->sockets.count = kept;
    sn_context_parallel_for(scene->context, kept, SOCKETS_PER_RANGE, update_sockets,
                            &(socket_step){scene, seconds});
}
