#include "editor/edit.h"

#include "base/diagnostic.h"
#include "base/memory.h"

#include <string.h>

static sn_status capture_name(sn_world* world, edit* e, sn_diagnostic* error) {
    const char* name = sn_world_get_name(world, e->entity);
    size_t size = strlen(name) + 1;
    e->name = sn_alloc(sn_world_get_context(world), size, 1);
    if (!e->name) {
        return sn_fail_memory(error);
    }
    memcpy(e->name, name, size);
    return SN_OK;
}

sn_status edit_capture(sn_world* world, edit* e, sn_diagnostic* error) {
    if (e->kind == EDIT_WORLD) {
        return sn_snapshot_create(world, (sn_entity){0}, &e->snapshot, error);
    }
    if (!sn_world_contains(world, e->entity)) {
        return e->kind == EDIT_EXISTENCE ? SN_OK
                                         : SN_FAIL(error, SN_ERROR_STALE_HANDLE, "the entity is gone");
    }
    const sn_scene* scene = sn_world_get_scene(world);
    e->transform = *sn_world_get_transform(world, e->entity);
    e->parent = sn_scene_get_parent(scene, e->entity);
    e->follower = sn_scene_get_next_sibling(scene, e->entity);
    switch (e->kind) {
    case EDIT_EXISTENCE:
        return sn_snapshot_create(world, e->entity, &e->snapshot, error);
    case EDIT_NAME:
        return capture_name(world, e, error);
    case EDIT_COMPONENT:
        return sn_world_copy_value(world, e->entity, e->component, &e->value, error);
    default:
        return SN_OK;
    }
}

// `entity` gets the handle that the edit's entity has afterwards.
static sn_status impose(sn_world* world, const edit* e, sn_entity* entity, sn_diagnostic* error) {
    sn_status status = SN_OK;
    switch (e->kind) {
    case EDIT_EXISTENCE:
    case EDIT_WORLD:
        if (e->snapshot) {
            return sn_world_restore(world, e->snapshot, e->kind == EDIT_WORLD ? NULL : entity, error);
        }
        sn_world_despawn(world, e->entity);
        break;
    case EDIT_NAME:
        return sn_world_set_name(world, e->entity, e->name, error);
    case EDIT_PLACE:
        status = sn_world_set_parent(world, e->entity, e->parent, e->follower, SN_KEEP_LOCAL, error);
        return status == SN_OK ? sn_world_teleport(world, e->entity, &e->transform, error) : status;
    case EDIT_TRANSFORM:
        return sn_world_teleport(world, e->entity, &e->transform, error);
    case EDIT_COMPONENT:
        if (e->value) {
            return sn_world_set(world, e->entity, e->component, e->value, error);
        }
        sn_world_remove(world, e->entity, e->component);
        break;
    }
    return status;
}

sn_status edit_exchange(sn_world* world, edit* e, sn_diagnostic* error) {
    edit present = {.kind = e->kind,
                    .entity = e->entity,
                    .component = e->component,
                    .label = e->label,
                    .serial = e->serial};
    sn_status status = edit_capture(world, &present, error);
    status = status == SN_OK ? impose(world, e, &present.entity, error) : status;
    edit_free(world, status == SN_OK ? e : &present);
    if (status == SN_OK) {
        *e = present;
    }
    return status;
}

void edit_free(sn_world* world, edit* e) {
    sn_snapshot_destroy(e->snapshot);
    sn_free(sn_world_get_context(world), e->name);
    sn_world_free_value(world, e->component, e->value);
}
