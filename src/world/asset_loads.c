// Reading assets in the background, showing them at moments that timing does not choose, and reloading them.
#include "world/assets.h"

static void free_files(sn_context* context, sn_watched_files* files) {
    for (uint32_t i = 0; i < files->count; i++) {
        sn_text_free(context, files->items[i].path);
    }
    sn_free(context, files->items);
    *files = (sn_watched_files){0};
}

// If memory runs out, the file goes unwatched.
static void watch_file(const sn_asset_source* source, const char* path) {
    sn_asset_load* load = (sn_asset_load*)source;
    sn_watched_file file = {sn_text_copy(source->context, path), sn_file_get_stamp(path)};
    if (file.path && !SN_ARRAY_PUSH(source->context, load->files, file)) {
        sn_text_free(source->context, file.path);
    }
}

static void run_load(void* data) {
    sn_asset_load* load = data;
    const sn_asset_source* source = &load->source;
    if (!sn_path_is_builtin(source->path)) {
        watch_file(source, source->path);
    } else if (!source->bytes) {
        sn_diagnostic_set(&load->error, SN_ERROR_FILE_NOT_FOUND, "nothing of this name is built in");
        return;
    }
    sn_diagnostic_set(&load->error, SN_ERROR_FILE_READ, "cannot load the %s", load->kind.name);
    if (load->kind.load(load->kind.user, source, &load->object, &load->error) != SN_OK) {
        load->object = NULL;
    }
}

bool sn_assets_start_load(sn_assets* assets, sn_asset_slot* slot) {
    sn_asset_load* load = sn_alloc_zeroed(assets->context, 1, sizeof *load);
    if (!load) {
        return false;
    }
    load->source = (sn_asset_source){.context = assets->context, .path = slot->path, .depend = watch_file};
    const sn_mount* mount = sn_assets_find_mount(assets, slot->path);
    if (mount) {
        load->source.bytes = mount->bytes;
        load->source.byte_count = mount->byte_count;
    }
    load->kind = assets->kinds.items[slot->kind];
    load->job = (sn_job){.run = run_load, .data = load};
    slot->load = load;
    assets->load_count++;
    sn_queue_push(&assets->queue, &load->job);
    return true;
}

// Of a load that is not in the queue.
static void free_load(sn_assets* assets, sn_asset_slot* slot) {
    sn_asset_load* load = slot->load;
    if (load->object) {
        load->kind.destroy(load->kind.user, assets->context, load->object);
    }
    free_files(assets->context, &load->files);
    sn_free(assets->context, load);
    slot->load = NULL;
    assets->load_count--;
}

void sn_assets_stop_watching(sn_assets* assets, sn_asset_slot* slot) {
    if (slot->load) {
        if (!sn_queue_withdraw(&assets->queue, &slot->load->job)) {
            sn_queue_wait(&assets->queue, &slot->load->job);
        }
        free_load(assets, slot);
    }
    free_files(assets->context, &slot->files);
}

static void warn(sn_assets* assets, const sn_asset_slot* slot, sn_status code, const char* outcome) {
    const sn_diagnostic* cause = &slot->load->error;
    sn_diagnostic warning;
    sn_diagnostic_set(&warning, code, "%s; %s", cause->message, outcome);
    sn_diagnostic_set_file(&warning, cause->file[0] ? cause->file : slot->path);
    sn_diagnostic_set_pointer(&warning, "%s", cause->pointer);
    warning.line = cause->line;
    warning.column = cause->column;
    sn_log_diagnostic(assets->context, &warning);
}

static void show_failure(sn_assets* assets, sn_asset_slot* slot) {
    const sn_asset_kind* kind = &slot->load->kind;
    if (slot->state == SN_ASSET_READY) {
        warn(assets, slot, SN_WARNING_ASSET_KEPT, "what was loaded before stays");
        return;
    }
    if (slot->state == SN_ASSET_LOADING) {
        void* placeholder = NULL;
        if (kind->make_placeholder &&
            kind->make_placeholder(kind->user, assets->context, &placeholder, NULL) != SN_OK) {
            placeholder = NULL;
        }
        sn_assets_replace(assets, slot, placeholder,
                          SN_ASSET_FAILED); // with nothing to retire, it cannot fail
    }
    warn(assets, slot, SN_WARNING_ASSET_MISSING, slot->object ? "a placeholder stands in" : "it is left out");
}

static void show(sn_assets* assets, sn_asset_slot* slot) {
    sn_asset_load* load = slot->load;
    if (!load->object) {
        show_failure(assets, slot);
    } else if (sn_assets_replace(assets, slot, load->object, SN_ASSET_READY)) {
        load->object = NULL;
    } else {
        return; // until the next update
    }
    free_files(assets->context, &slot->files);
    slot->files = load->files;
    load->files = (sn_watched_files){0};
    free_load(assets, slot);
}

static bool is_awaited(const sn_asset_slot* slot) {
    return slot->load && slot->state == SN_ASSET_LOADING && slot->hold_count > 0;
}

uint32_t sn_assets_update(sn_assets* assets, bool wait) {
    uint32_t unfinished = 0;
    for (uint32_t i = 0; assets->load_count > 0 && i < assets->slots.count; i++) {
        const sn_asset_slot* slot = &assets->slots.items[i];
        if (is_awaited(slot) && wait) {
            sn_queue_wait(&assets->queue, &slot->load->job);
        } else if (is_awaited(slot)) {
            unfinished += !sn_queue_is_done(&assets->queue, &slot->load->job);
        }
    }
    for (uint32_t i = 0; assets->load_count > 0 && i < assets->slots.count; i++) {
        sn_asset_slot* slot = &assets->slots.items[i];
        bool reloads = slot->load && slot->state != SN_ASSET_LOADING;
        if (reloads ? sn_queue_is_done(&assets->queue, &slot->load->job)
                    : is_awaited(slot) && unfinished == 0) {
            show(assets, slot);
        }
    }
    return unfinished;
}

static bool has_changed(const sn_watched_files* files) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (sn_file_get_stamp(files->items[i].path) != files->items[i].stamp) {
            return true;
        }
    }
    return false;
}

uint32_t sn_assets_check_files(sn_assets* assets) {
    uint32_t reloading = 0;
    for (uint32_t i = 0; i < assets->slots.count; i++) {
        sn_asset_slot* slot = &assets->slots.items[i];
        if (!slot->load && has_changed(&slot->files)) {
            sn_assets_start_load(assets, slot); // or the next check tries again
        }
        reloading += slot->load && slot->state != SN_ASSET_LOADING;
    }
    return reloading;
}
