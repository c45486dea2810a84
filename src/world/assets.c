// An asset manager's lifetime, its paths and its handles.
#include "world/assets.h"

#include "base/path.h"

#include <stdio.h>
#include <string.h>

#define BUILTIN_LENGTH (sizeof SN_BUILTIN - 1)

sn_status sn_assets_create(sn_context* context, sn_assets** assets, sn_diagnostic* error) {
    sn_assets* made = *assets = sn_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    made->context = context;
    made->first_free = SN_NONE;
    made->table = (sn_table){.context = context, .key_size = sizeof(sn_text_key)};
    sn_queue_init(&made->queue);
    if (!sn_path_resolve(".", made->folder)) {
        snprintf(made->folder, sizeof made->folder, "/");
    }
    return sn_assets_add_builtins(made, error);
}

static void destroy_object(sn_assets* assets, uint32_t kind_index, void* object) {
    const sn_asset_kind* kind = &assets->kinds.items[kind_index];
    if (object) {
        kind->destroy(kind->user, assets->context, object);
    }
}

static void free_slot(sn_assets* assets, uint32_t index) {
    sn_asset_slot* slot = &assets->slots.items[index];
    sn_assets_stop_watching(assets, slot);
    destroy_object(assets, slot->kind, slot->object);
    sn_text_free(assets->context, slot->path);
    *slot = (sn_asset_slot){.generation = slot->generation + 1, .next_free = assets->first_free};
    assets->first_free = index;
}

void sn_assets_free_retired(sn_assets* assets) {
    for (uint32_t i = 0; i < assets->retired.count; i++) {
        destroy_object(assets, assets->retired.items[i].kind, assets->retired.items[i].object);
    }
    assets->retired.count = 0;
}

void sn_assets_destroy(sn_assets* assets) {
    if (!assets) {
        return;
    }
    // From the last, so that the loads that have not begun never do.
    for (uint32_t i = assets->slots.count; i-- > 0;) {
        if (assets->slots.items[i].path) {
            free_slot(assets, i);
        }
    }
    sn_queue_stop(&assets->queue);
    sn_assets_free_retired(assets);
    for (uint32_t i = 0; i < assets->mounts.count; i++) {
        sn_text_free(assets->context, assets->mounts.items[i].path);
    }
    sn_table_free(&assets->table);
    void* blocks[] = {assets->kinds.items, assets->mounts.items, assets->slots.items, assets->retired.items};
    for (size_t i = 0; i < SN_COUNT_OF(blocks); i++) {
        sn_free(assets->context, blocks[i]);
    }
    sn_free(assets->context, assets);
}

static uint32_t find_kind(const sn_assets* assets, const char* name, sn_diagnostic* error) {
    for (uint32_t i = 0; name && i < assets->kinds.count; i++) {
        if (strcmp(assets->kinds.items[i].name, name) == 0) {
            return i;
        }
    }
    sn_diagnostic_set(error, SN_ERROR_INVALID_ARGUMENT, "there is no kind of asset called \"%s\"",
                      name ? name : "");
    return SN_NONE;
}

sn_status sn_assets_add_kind(sn_assets* assets, const sn_asset_kind* kind, sn_diagnostic* error) {
    sn_asset_kind read = SN_ASSET_KIND_INIT;
    sn_status status = sn_options_read(&read, kind, "sn_asset_kind", error);
    if (status != SN_OK) {
        return status;
    }
    if (!read.name || !read.load || !read.destroy || find_kind(assets, read.name, NULL) != SN_NONE) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a kind of asset needs load, destroy and a name of its own");
    }
    return SN_ARRAY_PUSH(assets->context, assets->kinds, read) ? SN_OK : sn_fail_memory(error);
}

// ---- Paths

bool sn_path_is_builtin(const char* path) {
    return strncmp(path, SN_BUILTIN, BUILTIN_LENGTH) == 0;
}

sn_status sn_assets_locate(const char* folder, const char* path, char located[SN_PATH_CAPACITY],
                           sn_diagnostic* error) {
    if (!path || !path[0]) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the path is empty");
    }
    char joined[SN_PATH_CAPACITY];
    bool fits;
    if (sn_path_is_builtin(path) || (sn_path_is_builtin(folder) && path[0] != '/')) {
        fits = sn_path_is_builtin(path) ? sn_path_join("", path + BUILTIN_LENGTH, joined)
                                        : sn_path_join(folder + BUILTIN_LENGTH, path, joined);
        fits = fits && snprintf(located, SN_PATH_CAPACITY, SN_BUILTIN "%s", joined + 1) < SN_PATH_CAPACITY;
    } else {
        fits = sn_path_join(folder, path, located);
    }
    return fits ? SN_OK : SN_FAIL(error, SN_ERROR_LIMIT, "the path has over %d bytes", SN_PATH_CAPACITY);
}

static sn_status resolve_folder(const char* folder, char resolved[SN_PATH_CAPACITY], sn_diagnostic* error) {
    if (sn_path_is_builtin(folder)) {
        return sn_assets_locate("/", folder, resolved, error);
    }
    if (!sn_path_resolve(folder, resolved)) {
        sn_diagnostic_set(error, SN_ERROR_FILE_NOT_FOUND, "the folder %s does not exist", folder);
        return SN_ERROR_FILE_NOT_FOUND;
    }
    return SN_OK;
}

sn_status sn_assets_set_folder(sn_assets* assets, const char* folder, sn_diagnostic* error) {
    char resolved[SN_PATH_CAPACITY];
    sn_status status = resolve_folder(folder, resolved, error);
    if (status == SN_OK) {
        memcpy(assets->folder, resolved, strlen(resolved) + 1);
    }
    return status;
}

sn_status sn_assets_find_folder(const char* path, char folder[SN_PATH_CAPACITY], sn_diagnostic* error) {
    char written[SN_PATH_CAPACITY];
    sn_path_get_folder(path, written);
    return resolve_folder(sn_path_is_builtin(path) && !strchr(path, '/') ? SN_BUILTIN : written, folder,
                          error);
}

const sn_mount* sn_assets_find_mount(const sn_assets* assets, const char* path) {
    for (uint32_t i = assets->mounts.count; i-- > 0;) {
        if (strcmp(assets->mounts.items[i].path, path) == 0) {
            return &assets->mounts.items[i];
        }
    }
    return NULL;
}

static sn_status locate_builtin(const char* path, char located[SN_PATH_CAPACITY], sn_diagnostic* error) {
    if (!path || !sn_path_is_builtin(path)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the path must begin with \"" SN_BUILTIN "\"");
    }
    return sn_assets_locate("/", path, located, error);
}

sn_status sn_assets_mount(sn_assets* assets, const char* path, const void* bytes, size_t byte_count,
                          sn_diagnostic* error) {
    char located[SN_PATH_CAPACITY];
    sn_status status = locate_builtin(path, located, error);
    if (status != SN_OK) {
        return status;
    }
    sn_mount mount = {sn_text_copy(assets->context, located), bytes ? bytes : "", bytes ? byte_count : 0};
    if (!mount.path || !SN_ARRAY_PUSH(assets->context, assets->mounts, mount)) {
        sn_text_free(assets->context, mount.path);
        return sn_fail_memory(error);
    }
    return SN_OK;
}

// ---- Handles

static sn_asset_slot* get_slot(const sn_assets* assets, sn_asset_id id) {
    bool exists = id.generation % 2 == 1 && id.index < assets->slots.count &&
                  assets->slots.items[id.index].generation == id.generation;
    return exists ? &assets->slots.items[id.index] : NULL;
}

static sn_asset_id find_key(const sn_assets* assets, sn_text_key key) {
    uint32_t index = sn_table_find(&assets->table, &key);
    const sn_asset_slot* slot = index == SN_NONE ? NULL : &assets->slots.items[index];
    if (slot &&
        (memcmp(&slot->keys[0], &key, sizeof key) == 0 || memcmp(&slot->keys[1], &key, sizeof key) == 0)) {
        return (sn_asset_id){index, slot->generation};
    }
    return (sn_asset_id){0};
}

// If there is none, `keys` are those that it would have. The file system is asked only about a new spelling.
static sn_asset_id find_path(const sn_assets* assets, uint32_t kind, const char* located,
                             sn_text_key keys[2]) {
    keys[0] = keys[1] = sn_text_get_key(located, kind);
    sn_asset_id id = find_key(assets, keys[0]);
    char resolved[SN_PATH_CAPACITY];
    if (id.generation == 0 && !sn_path_is_builtin(located) && sn_path_resolve(located, resolved)) {
        keys[1] = sn_text_get_key(resolved, kind);
        id = find_key(assets, keys[1]);
    }
    return id;
}

static bool list_keys(sn_assets* assets, const sn_text_key keys[2], uint32_t index) {
    return sn_table_put(&assets->table, &keys[0], index) && sn_table_put(&assets->table, &keys[1], index);
}

// Keeps the table from growing with assets that come and go. It has room for what it held before.
static void forget_old_keys(sn_assets* assets) {
    if (assets->table.count > 4 * (uint64_t)assets->slots.count) {
        sn_table_clear(&assets->table);
        for (uint32_t i = 0; i < assets->slots.count; i++) {
            if (assets->slots.items[i].path) {
                list_keys(assets, assets->slots.items[i].keys, i);
            }
        }
    }
}

// NULL if memory ran out.
static sn_asset_slot* add_slot(sn_assets* assets, uint32_t kind, const char* located,
                               const sn_text_key keys[2], sn_asset_id* id) {
    if (assets->first_free == SN_NONE) {
        if (!SN_ARRAY_PUSH(assets->context, assets->slots, (sn_asset_slot){.next_free = SN_NONE})) {
            return NULL;
        }
        assets->first_free = assets->slots.count - 1;
    }
    forget_old_keys(assets);
    uint32_t index = assets->first_free;
    char* path = list_keys(assets, keys, index) ? sn_text_copy(assets->context, located) : NULL;
    if (!path) {
        return NULL;
    }
    sn_asset_slot* slot = &assets->slots.items[index];
    assets->first_free = slot->next_free;
    *slot = (sn_asset_slot){.generation = slot->generation + 1,
                            .kind = kind,
                            .state = SN_ASSET_LOADING,
                            .keys = {keys[0], keys[1]},
                            .path = path};
    *id = (sn_asset_id){index, slot->generation};
    return slot;
}

sn_asset_id sn_assets_find(const sn_assets* assets, const char* kind, const char* path) {
    char located[SN_PATH_CAPACITY];
    sn_text_key keys[2];
    uint32_t kind_index = find_kind(assets, kind, NULL);
    if (kind_index == SN_NONE || sn_assets_locate(assets->folder, path, located, NULL) != SN_OK) {
        return (sn_asset_id){0};
    }
    return find_path(assets, kind_index, located, keys);
}

sn_status sn_assets_load(sn_assets* assets, const char* kind, const char* path, sn_asset_id* id,
                         sn_diagnostic* error) {
    *id = (sn_asset_id){0};
    char located[SN_PATH_CAPACITY];
    uint32_t kind_index = find_kind(assets, kind, error);
    sn_status status = kind_index == SN_NONE ? SN_ERROR_INVALID_ARGUMENT
                                             : sn_assets_locate(assets->folder, path, located, error);
    if (status != SN_OK) {
        return status;
    }
    sn_text_key keys[2];
    *id = find_path(assets, kind_index, located, keys);
    if (id->generation != 0) {
        return SN_OK;
    }
    sn_asset_slot* slot = add_slot(assets, kind_index, located, keys, id);
    if (slot && sn_assets_start_load(assets, slot)) {
        return SN_OK;
    }
    if (slot) {
        free_slot(assets, id->index);
    }
    *id = (sn_asset_id){0};
    return sn_fail_memory(error);
}

bool sn_assets_replace(sn_assets* assets, sn_asset_slot* slot, void* object, sn_asset_state state) {
    if (slot->object &&
        !SN_ARRAY_PUSH(assets->context, assets->retired, (sn_retired_asset){slot->kind, slot->object})) {
        return false;
    }
    slot->object = object;
    slot->state = state;
    slot->revision = ++assets->revision;
    return true;
}

sn_status sn_assets_put(sn_assets* assets, const char* kind, const char* path, void* object, sn_asset_id* id,
                        sn_diagnostic* error) {
    *id = (sn_asset_id){0};
    uint32_t kind_index = find_kind(assets, kind, error);
    if (kind_index == SN_NONE) {
        return SN_ERROR_INVALID_ARGUMENT;
    }
    char located[SN_PATH_CAPACITY];
    sn_status status = locate_builtin(path, located, error);
    if (status == SN_OK) {
        sn_text_key keys[2];
        *id = find_path(assets, kind_index, located, keys);
        sn_asset_slot* slot = get_slot(assets, *id);
        if (!slot) {
            // No component names a new asset, so none needs to be applied again.
            slot = add_slot(assets, kind_index, located, keys, id);
            if (slot) {
                slot->object = object;
                slot->state = SN_ASSET_READY;
            }
        } else if (!sn_assets_replace(assets, slot, object, SN_ASSET_READY)) {
            slot = NULL;
        }
        if (slot) {
            sn_assets_stop_watching(assets, slot);
            slot->was_put = true;
            slot->hold_count++;
            return SN_OK;
        }
        status = sn_fail_memory(error);
    }
    destroy_object(assets, kind_index, object);
    *id = (sn_asset_id){0};
    return status;
}

void sn_assets_hold(sn_assets* assets, sn_asset_id id) {
    sn_asset_slot* slot = get_slot(assets, id);
    if (slot) {
        slot->hold_count++;
    }
}

void sn_assets_drop(sn_assets* assets, sn_asset_id id) {
    sn_asset_slot* slot = get_slot(assets, id);
    if (slot && slot->hold_count > 0 && --slot->hold_count == 0 && slot->was_put) {
        free_slot(assets, id.index);
    }
}

void sn_assets_trim(sn_assets* assets) {
    for (uint32_t i = 0; i < assets->slots.count; i++) {
        if (assets->slots.items[i].path && assets->slots.items[i].hold_count == 0) {
            free_slot(assets, i);
        }
    }
}

const void* sn_assets_get(const sn_assets* assets, sn_asset_id id) {
    const sn_asset_slot* slot = get_slot(assets, id);
    return slot ? slot->object : NULL;
}

sn_asset_info sn_assets_get_info(const sn_assets* assets, sn_asset_id id) {
    const sn_asset_slot* slot = get_slot(assets, id);
    if (!slot) {
        return (sn_asset_info){SN_ASSET_NONE, "", "", 0};
    }
    return (sn_asset_info){slot->state, assets->kinds.items[slot->kind].name, slot->path, slot->revision};
}

sn_asset_id sn_assets_get_next(const sn_assets* assets, sn_asset_id id) {
    for (uint32_t i = id.generation == 0 ? 0 : id.index + 1; i < assets->slots.count; i++) {
        if (assets->slots.items[i].path) {
            return (sn_asset_id){i, assets->slots.items[i].generation};
        }
    }
    return (sn_asset_id){0};
}
