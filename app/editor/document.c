#include "editor/document.h"

#include "base/diagnostic.h"
#include "base/table.h"

#include <string.h>

static history* get_history(document* d) {
    return d->before_play ? &d->in_play : &d->kept;
}

static void forget_from(document* d, history* h, uint32_t count) {
    while (h->edits.count > count) {
        edit_free(d->world, &h->edits.items[--h->edits.count]);
    }
    h->done_count = SN_MIN(h->done_count, count);
}

static void free_history(document* d, history* h) {
    forget_from(d, h, 0);
    sn_free(sn_world_get_context(d->world), h->edits.items);
    *h = (history){0};
}

void document_reset(document* d) {
    if (d->world) {
        free_history(d, &d->kept);
        free_history(d, &d->in_play);
    }
    sn_snapshot_destroy(d->before_play);
    *d = (document){.world = d->world};
}

uint64_t document_get_version(const document* d) {
    return d->kept.done_count > 0 ? d->kept.edits.items[d->kept.done_count - 1].serial : 0;
}

// ---- Edits

// Does all that may fail before the world is changed, so that no change goes unrecorded.
static sn_status begin(document* d, edit* e, sn_diagnostic* error) {
    history* h = get_history(d);
    return SN_ARRAY_RESERVE(sn_world_get_context(d->world), h->edits, (size_t)h->done_count + 1)
               ? edit_capture(d->world, e, error)
               : sn_fail_memory(error);
}

static bool continues(const edit* last, const edit* e) {
    bool is_gradual = e->kind == EDIT_TRANSFORM || (e->kind == EDIT_COMPONENT && e->label == last->label);
    return is_gradual && e->kind == last->kind && e->component == last->component &&
           entity_is(e->entity, last->entity);
}

// Records the edit if `status` says that it was made, and returns that.
static sn_status end(document* d, edit* e, sn_status status) {
    history* h = get_history(d);
    if (status != SN_OK) {
        edit_free(d->world, e);
        return status;
    }
    forget_from(d, h, h->done_count);
    if (d->may_merge && h->done_count > 0 && continues(&h->edits.items[h->done_count - 1], e)) {
        edit_free(d->world, e);
    } else {
        h->edits.items[h->edits.count++] = *e;
        h->done_count++;
    }
    h->edits.items[h->done_count - 1].serial = ++d->last_serial;
    d->may_merge = true;
    return SN_OK;
}

static sn_status end_making(document* d, edit* e, sn_status status) {
    if (status == SN_OK) {
        d->selected = e->entity;
    } else {
        sn_world_despawn(d->world, e->entity);
    }
    return end(d, e, status);
}

sn_status document_create(document* d, const char* name, sn_entity parent, const sn_transform* transform,
                          const document_part* parts, uint32_t part_count, sn_diagnostic* error) {
    edit e = {.kind = EDIT_EXISTENCE, .label = "create"};
    sn_status status = begin(d, &e, error);
    status = status == SN_OK ? sn_world_spawn(d->world, name, parent, transform, &e.entity, error) : status;
    for (uint32_t i = 0; status == SN_OK && i < part_count; i++) {
        status = sn_world_set(d->world, e.entity, parts[i].component, parts[i].value, error);
    }
    return end_making(d, &e, status);
}

sn_status document_duplicate(document* d, sn_entity entity, sn_diagnostic* error) {
    if (!sn_world_contains(d->world, entity)) {
        return SN_FAIL(error, SN_ERROR_STALE_HANDLE, "the entity is gone");
    }
    edit original = {.kind = EDIT_EXISTENCE, .entity = entity};
    edit e = {.kind = EDIT_EXISTENCE, .label = "duplicate"};
    sn_status status = edit_capture(d->world, &original, error);
    status = status == SN_OK ? begin(d, &e, error) : status;
    if (status == SN_OK) {
        status = sn_world_instantiate(d->world, original.snapshot, original.parent, &e.entity, error);
    }
    if (status == SN_OK) {
        status =
            sn_world_set_parent(d->world, e.entity, original.parent, original.follower, SN_KEEP_LOCAL, error);
    }
    edit_free(d->world, &original);
    return end_making(d, &e, status);
}

sn_status document_delete(document* d, sn_entity entity, sn_diagnostic* error) {
    if (!sn_world_contains(d->world, entity)) {
        return SN_OK;
    }
    edit e = {.kind = EDIT_EXISTENCE, .entity = entity, .label = "delete"};
    sn_status status = begin(d, &e, error);
    if (status == SN_OK) {
        sn_world_despawn(d->world, entity);
    }
    return end(d, &e, status);
}

sn_status document_rename(document* d, sn_entity entity, const char* name, sn_diagnostic* error) {
    edit e = {.kind = EDIT_NAME, .entity = entity, .label = "rename"};
    sn_status status = begin(d, &e, error);
    return end(d, &e, status == SN_OK ? sn_world_set_name(d->world, entity, name, error) : status);
}

sn_status document_attach(document* d, sn_entity entity, sn_entity parent, sn_entity before,
                          sn_diagnostic* error) {
    edit e = {.kind = EDIT_PLACE, .entity = entity, .label = "move in the tree"};
    sn_status status = begin(d, &e, error);
    if (status == SN_OK) {
        status = sn_world_set_parent(d->world, entity, parent, before, SN_KEEP_WORLD, error);
    }
    return end(d, &e, status);
}

sn_status document_remove(document* d, sn_entity entity, sn_component component, sn_diagnostic* error) {
    if (!sn_world_get(d->world, entity, component)) {
        return SN_OK;
    }
    edit e = {.kind = EDIT_COMPONENT, .entity = entity, .component = component, .label = "remove component"};
    sn_status status = begin(d, &e, error);
    if (status == SN_OK) {
        sn_world_remove(d->world, entity, component);
    }
    return end(d, &e, status);
}

sn_status document_move(document* d, sn_entity entity, const sn_transform* transform, sn_diagnostic* error) {
    edit e = {.kind = EDIT_TRANSFORM, .entity = entity, .label = "transform"};
    sn_status status = begin(d, &e, error);
    return end(d, &e, status == SN_OK ? sn_world_teleport(d->world, entity, transform, error) : status);
}

sn_status document_set(document* d, sn_entity entity, sn_component component, const void* value,
                       sn_diagnostic* error) {
    edit e = {.kind = EDIT_COMPONENT, .entity = entity, .component = component};
    e.label = sn_world_get(d->world, entity, component) ? "change field" : "add component";
    sn_status status = begin(d, &e, error);
    return end(d, &e, status == SN_OK ? sn_world_set(d->world, entity, component, value, error) : status);
}

void document_settle(document* d) {
    d->may_merge = false;
}

// Of all that a file would hold, and of the handles. 0 if there is none to be had.
static uint64_t take_fingerprint(const sn_world* world) {
    char* text;
    if (sn_world_save_text(world, "/world.toml", &text, NULL) != SN_OK) {
        return 0;
    }
    uint64_t fingerprint = sn_hash(text, strlen(text), sn_world_get_tree_revision(world));
    sn_world_free_text(world, text);
    return fingerprint;
}

sn_status document_run(document* d, document_change* change, void* user, sn_diagnostic* error) {
    edit e = {.kind = EDIT_WORLD, .label = "command"};
    sn_status status = begin(d, &e, error);
    if (status != SN_OK) {
        return status;
    }
    uint64_t before = take_fingerprint(d->world);
    status = change(user, error);
    if (before != 0 && take_fingerprint(d->world) == before) {
        edit_free(d->world, &e);
    } else {
        end(d, &e, SN_OK);
    }
    return status;
}

// ---- Undo

const char* document_get_undo_label(const document* d) {
    const history* h = d->before_play ? &d->in_play : &d->kept;
    return h->done_count > 0 ? h->edits.items[h->done_count - 1].label : NULL;
}

const char* document_get_redo_label(const document* d) {
    const history* h = d->before_play ? &d->in_play : &d->kept;
    return h->done_count < h->edits.count ? h->edits.items[h->done_count].label : NULL;
}

static sn_status travel(document* d, bool back, sn_diagnostic* error) {
    history* h = get_history(d);
    edit* e = &h->edits.items[h->done_count - back];
    sn_status status = edit_exchange(d->world, e, error);
    // Play may have removed what an edit was about, and the edits beyond it must stay within reach.
    if (status == SN_OK || d->before_play) {
        h->done_count = back ? h->done_count - 1 : h->done_count + 1;
    }
    if (sn_world_contains(d->world, e->entity)) {
        d->selected = e->entity;
    }
    document_settle(d);
    return status;
}

sn_status document_undo(document* d, sn_diagnostic* error) {
    return document_get_undo_label(d) ? travel(d, true, error) : SN_OK;
}

sn_status document_redo(document* d, sn_diagnostic* error) {
    return document_get_redo_label(d) ? travel(d, false, error) : SN_OK;
}

// ---- Play

sn_status document_play(document* d, sn_diagnostic* error) {
    sn_status status =
        d->before_play ? SN_OK : sn_snapshot_create(d->world, (sn_entity){0}, &d->before_play, error);
    d->is_running = status == SN_OK;
    return status;
}

void document_pause(document* d) {
    d->is_running = false;
}

sn_status document_step(document* d, sn_diagnostic* error) {
    sn_status status = document_play(d, error);
    document_pause(d);
    return status == SN_OK ? sn_world_step(d->world, NULL, error) : status;
}

sn_status document_stop(document* d, sn_diagnostic* error) {
    document_pause(d);
    document_settle(d);
    sn_status status = d->before_play ? sn_world_restore(d->world, d->before_play, NULL, error) : SN_OK;
    if (status == SN_OK) {
        free_history(d, &d->in_play);
        sn_snapshot_destroy(d->before_play);
        d->before_play = NULL;
    }
    return status;
}
