// Where each file's outputs go. A name is the file's path below the base, with its extension, and with %NN in
// place of any byte that could do harm. No two files have the same.
#include "batch/batch.h"

#include "base/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_COMPONENT = 224, // leaves room within 255 bytes for an ending such as .v0000.000000.instances.png
    HASH_LENGTH = 18,        // "%~" and 16 digits
};

uint64_t batch_get_id(const char* name) {
    return sn_hash(name, strlen(name), 0);
}

bool batch_is_in_shard(const batch* b, const char* name) {
    return b->shard_count == 0 || batch_get_id(name) % b->shard_count == b->shard;
}

batch_path batch_get_output_path(const batch* b, const char* relative) {
    batch_path path;
    if (snprintf(path.text, sizeof path.text, "%s%s", b->folder, relative) >= SN_PATH_CAPACITY) {
        path.text[0] = '\0';
    }
    return path;
}

batch_path batch_get_draft_folder(const batch* b, const char* name) {
    char folder[32];
    snprintf(folder, sizeof folder, ".draft-%016" PRIx64, batch_get_id(name));
    return batch_get_output_path(b, folder);
}

// A dot may not start a component, which rules out "..". Nor may it follow the whole path of another file,
// since a.glb.0001 would then get the picture that is a frame of a.glb.
static bool is_harmful_dot(const sn_table* files, const char* file, const char* dot) {
    uint64_t before = sn_hash(file, (size_t)(dot - file), 0);
    return dot[-1] == '/' || sn_table_find(files, &before) != SN_NONE;
}

// Returns its new length. A hash of the whole keeps it apart from others.
static size_t shorten(char* component, size_t length) {
    if (length <= LONGEST_COMPONENT) {
        return length;
    }
    uint64_t hash = sn_hash(component, length, 0);
    size_t kept = LONGEST_COMPONENT - HASH_LENGTH;
    while ((component[kept] & 0xc0) == 0x80 || component[kept - 1] == '%' || component[kept - 2] == '%') {
        kept--;
    }
    snprintf(component + kept, HASH_LENGTH + 1, "%%~%016" PRIx64, hash);
    return kept + HASH_LENGTH;
}

// Of a file outside the base, the whole path is taken, and its first slash is written as %2F.
static const char* make_name(batch* b, const sn_table* files, const char* base, const char* file) {
    char name[6 * SN_PATH_CAPACITY];
    const char* start = strncmp(file, base, strlen(base)) == 0 ? file + strlen(base) : file;
    bool is_plain_text = strcmp(sn_text_escape(start, name, sizeof name), start) == 0;
    size_t length = 0, component = 0;
    for (const char* at = start; *at && length + 4 < sizeof name; at++) {
        uint8_t byte = (uint8_t)*at;
        if (at == file || byte == '%' || byte < ' ' || (byte > '~' && !is_plain_text) ||
            (byte == '.' && is_harmful_dot(files, file, at))) {
            length += (size_t)snprintf(name + length, 4, "%%%02X", byte);
        } else {
            name[length++] = *at;
            component = byte == '/' ? length : component;
        }
        if (at[1] == '/' || !at[1]) {
            length = component + shorten(name + component, length - component);
        }
    }
    return sn_arena_copy_text(&b->arena, name, length);
}

exit_status batch_name_entries(batch* b, const char* base) {
    sn_table files = {.context = b->context, .key_size = sizeof(uint64_t)};
    bool fits = true;
    for (uint32_t i = 0; fits && i < b->entries.count; i++) {
        uint64_t id = batch_get_id(b->entries.items[i].file);
        fits = sn_table_put(&files, &id, i);
    }
    for (uint32_t i = 0; fits && i < b->entries.count; i++) {
        batch_entry* entry = &b->entries.items[i];
        entry->name = make_name(b, &files, base, entry->file);
        fits = entry->name != NULL;
    }
    sn_table_free(&files);
    return fits ? EXIT_DONE : batch_fail_memory();
}
