#include "editor/outline.h"

#include <string.h>

bool outline_is_open(const outline* o, sn_entity entity) {
    return entity.index >= o->folded.count || o->folded.items[entity.index] != entity.generation;
}

void outline_set_open(outline* o, const sn_world* world, sn_entity entity, bool open) {
    if (open == outline_is_open(o, entity) ||
        !SN_ARRAY_RESERVE(sn_world_get_context(world), o->folded, (size_t)entity.index + 1)) {
        return;
    }
    while (o->folded.count <= entity.index) {
        o->folded.items[o->folded.count++] = 0;
    }
    o->folded.items[entity.index] = open ? 0 : entity.generation;
    o->is_current = false;
}

static outline_row get_next(const sn_scene* scene, outline_row at, bool descends) {
    sn_entity child = descends ? sn_scene_get_first_child(scene, at.entity) : (sn_entity){0};
    if (child.generation) {
        return (outline_row){child, at.depth + 1};
    }
    sn_entity sibling = sn_scene_get_next_sibling(scene, at.entity);
    while (!sibling.generation && at.depth > 0) {
        at = (outline_row){sn_scene_get_parent(scene, at.entity), at.depth - 1};
        sibling = sn_scene_get_next_sibling(scene, at.entity);
    }
    return (outline_row){sibling, at.depth};
}

void outline_update(outline* o, const sn_world* world) {
    if (o->is_current && o->revision == sn_world_get_tree_revision(world)) {
        return;
    }
    o->revision = sn_world_get_tree_revision(world);
    o->rows.count = 0;
    o->is_current = SN_ARRAY_RESERVE(sn_world_get_context(world), o->rows, sn_world_get_entity_count(world));
    const sn_scene* scene = sn_world_get_scene(world);
    outline_row at = {sn_scene_get_first_child(scene, (sn_entity){0}), 0};
    while (at.entity.generation && o->rows.count < o->rows.capacity) {
        if (!o->filter[0]) {
            o->rows.items[o->rows.count++] = at;
        } else if (strcasestr(sn_world_get_name(world, at.entity), o->filter)) {
            o->rows.items[o->rows.count++] = (outline_row){at.entity, 0};
        }
        at = get_next(scene, at, o->filter[0] || outline_is_open(o, at.entity));
    }
}

uint32_t outline_reveal(outline* o, const sn_world* world, sn_entity entity) {
    const sn_scene* scene = sn_world_get_scene(world);
    for (sn_entity at = sn_scene_get_parent(scene, entity); at.generation;
         at = sn_scene_get_parent(scene, at)) {
        outline_set_open(o, world, at, true);
    }
    outline_update(o, world);
    for (uint32_t row = 0; row < o->rows.count; row++) {
        if (entity_is(o->rows.items[row].entity, entity)) {
            return row;
        }
    }
    return SN_NONE;
}

void outline_free(outline* o, sn_context* context) {
    sn_free(context, o->rows.items);
    sn_free(context, o->folded.items);
}
