// Keeping bodies in a tree. A change refits the boxes above one leaf, and enough changes sort the leaves
// anew.
#include "collision/space.h"

#include "collision/body.h"

#include <math.h>

enum {
    MIN_LEAVES = 16,
};

void sn_space_free(sn_space* space) {
    sn_free(space->context, space->bodies.items);
    sn_free(space->context, space->tree.nodes);
    sn_free(space->context, space->leaves);
    *space = (sn_space){.context = space->context};
}

static void sort_leaves(sn_space* space) {
    // Free places go last, where they spoil no box.
    uint32_t count = 0, last = space->bodies.count;
    for (uint32_t id = 0; id < space->bodies.count; id++) {
        const sn_body* body = &space->bodies.items[id].body;
        uint32_t leaf = body->kind == SN_BODY_FREE ? --last : count++;
        space->leaves[leaf] = (sn_box_tree_item){sn_box_get_center(sn_body_get_bounds(body)), id};
    }
    sn_box_tree_sort(space->leaves, count);
    for (uint32_t leaf = 0; leaf < space->bodies.count; leaf++) {
        sn_placed_body* placed = &space->bodies.items[space->leaves[leaf].id];
        placed->leaf = leaf;
        sn_box_tree_get_leaves(&space->tree)[leaf] = sn_body_get_bounds(&placed->body);
    }
    sn_box_tree_fit(&space->tree);
    space->change_count = 0;
}

static bool grow_tree(sn_space* space) {
    sn_box_tree tree;
    if (!sn_box_tree_init(space->context, SN_MAX(space->bodies.count + 1, MIN_LEAVES), &tree)) {
        return false;
    }
    sn_box_tree_item* leaves = sn_alloc(space->context, tree.leaf_count, sizeof *leaves);
    if (!leaves) {
        sn_free(space->context, tree.nodes);
        return false;
    }
    sn_free(space->context, space->tree.nodes);
    sn_free(space->context, space->leaves);
    space->tree = tree;
    space->leaves = leaves;
    sort_leaves(space);
    return true;
}

uint32_t sn_space_add(sn_space* space, const sn_body* body) {
    uint32_t id = space->bodies.count;
    if (space->free_count > 0) {
        id = space->first_free;
        space->first_free = space->bodies.items[id].next_free;
        space->free_count--;
    } else if ((id < space->tree.leaf_count || grow_tree(space)) &&
               SN_ARRAY_PUSH(space->context, space->bodies, (sn_placed_body){.leaf = id})) {
        space->leaves[id].id = id;
    } else {
        return SN_NONE;
    }
    sn_space_set(space, id, body);
    return id;
}

void sn_space_set(sn_space* space, uint32_t id, const sn_body* body) {
    sn_placed_body* placed = &space->bodies.items[id];
    placed->body = *body;
    placed->flat = !sn_mat4_invert(&body->world, &placed->inverse);
    sn_box_tree_set_leaf(&space->tree, placed->leaf, sn_body_get_bounds(body));
    if (++space->change_count > MIN_LEAVES + space->bodies.count) {
        sort_leaves(space);
    }
}

void sn_space_move(sn_space* space, uint32_t id, const sn_mat4* world, uint64_t group) {
    sn_body* body = &space->bodies.items[id].body;
    body->group = group;
    bool moved = false;
    for (size_t i = 0; i < SN_COUNT_OF(world->m); i++) {
        moved |= world->m[i] != body->world.m[i];
    }
    if (moved) {
        sn_body placed = *body;
        placed.world = *world;
        sn_space_set(space, id, &placed);
    }
}

void sn_space_remove(sn_space* space, uint32_t id) {
    sn_space_set(space, id, &(sn_body){.kind = SN_BODY_FREE});
    space->bodies.items[id].next_free = space->first_free;
    space->first_free = id;
    space->free_count++;
}

const sn_body* sn_space_get(const sn_space* space, uint32_t id) {
    bool exists = id < space->bodies.count && space->bodies.items[id].body.kind != SN_BODY_FREE;
    return exists ? &space->bodies.items[id].body : NULL;
}

typedef struct search {
    const sn_space* space;
    const sn_probe* probe;
    sn_question question;
    sn_touch first;
    void (*report)(void* data, const sn_touch* touch);
    void* data;
} search;

static bool start_search(search* asked, sn_vec3 direction, float limit) {
    const sn_probe* probe = asked->probe;
    sn_vec3 span = sn_vec3_scale(sn_vec3_sub(probe->end, probe->start), 0.5f);
    sn_vec3 reach = {fabsf(span.x) + probe->radius, fabsf(span.y) + probe->radius,
                     fabsf(span.z) + probe->radius};
    asked->question = (sn_question){
        .capsule = {.corners = {sn_point_from(probe->start), sn_point_from(probe->end)},
                    .radius = probe->radius},
        .path = {sn_vec3_add(probe->start, span), reach, direction},
        .limit = limit,
    };
    return probe->radius >= 0 && limit >= 0 && isfinite(sn_vec3_length(reach));
}

// NULL if the probe passes it over.
static const sn_placed_body* get_candidate(const search* asked, uint32_t id) {
    const sn_placed_body* placed = &asked->space->bodies.items[id];
    const sn_body* body = &placed->body;
    const sn_probe* probe = asked->probe;
    bool is_ignored = probe->ignored && (body->owner == probe->ignored || body->group == probe->ignored);
    bool counts = (body->layers & probe->layers) && !is_ignored && (!body->trigger || probe->triggers);
    return counts ? placed : NULL;
}

static void sweep_leaf(void* data, uint32_t leaf) {
    search* asked = data;
    uint32_t id = asked->space->leaves[leaf].id;
    const sn_placed_body* placed = get_candidate(asked, id);
    sn_gap gap;
    if (placed && sn_body_sweep(placed, &asked->question, &gap) &&
        (gap.distance < asked->question.limit || id < asked->first.body)) {
        asked->question.limit = gap.distance;
        asked->first =
            (sn_touch){id, (float)gap.distance, sn_point_round(gap.point), sn_point_round(gap.normal)};
    }
}

bool sn_space_sweep(const sn_space* space, const sn_probe* probe, sn_vec3 direction, float limit,
                    sn_touch* touch) {
    search asked = {.space = space, .probe = probe, .first.body = SN_NONE};
    if (sn_vec3_normalize(&direction) && start_search(&asked, direction, limit)) {
        sn_box_tree_walk(&space->tree, &asked.question.path, &asked.question.limit, sweep_leaf, &asked);
    }
    *touch = asked.first;
    return touch->body != SN_NONE;
}

static void overlap_leaf(void* data, uint32_t leaf) {
    search* asked = data;
    uint32_t id = asked->space->leaves[leaf].id;
    const sn_placed_body* placed = get_candidate(asked, id);
    sn_gap gap;
    if (placed && sn_body_overlap(placed, &asked->question, &gap)) {
        sn_touch touch = {id, (float)-gap.distance, sn_point_round(gap.point), sn_point_round(gap.normal)};
        asked->report(asked->data, &touch);
    }
}

void sn_space_overlap(const sn_space* space, const sn_probe* probe,
                      void (*report)(void* data, const sn_touch* touch), void* data) {
    search asked = {.space = space, .probe = probe, .report = report, .data = data};
    if (start_search(&asked, sn_vec3_make(0, 0, 0), 0)) {
        sn_box_tree_walk(&space->tree, &asked.question.path, &asked.question.limit, overlap_leaf, &asked);
    }
}
