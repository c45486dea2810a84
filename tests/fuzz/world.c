// Fuzzes the TOML files: the same text as a world, as settings and as a recording. A world that loads must
// save, read back as the same, step, and be restored.
#include "fuzz/fuzz.h"

#include "world/assets.h"

#include <sinew/load.h>
#include <sinew/loop.h>
#include <sinew/settings.h>
#include <sinew/world_file.h>

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// So its assets are built in too, and no file is read.
#define WORLD_PATH "builtin:world.toml"

enum {
    LARGEST_BLOCK = 8 << 20 // bytes; a crowd of millions would only be slow
};

static void* allocate(void* user, size_t size, size_t alignment) {
    (void)user;
    void* memory = NULL;
    return size <= LARGEST_BLOCK && posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static void release(void* user, void* memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

static bool is_accepted(sn_status status, const sn_diagnostic* error) {
    fuzz_require(status == SN_OK || (error->code == status && error->message[0] != '\0'));
    return status == SN_OK;
}

static void require_text(const sn_world* world, const char* expected) {
    char* text;
    fuzz_require(sn_world_save_text(world, WORLD_PATH, &text, NULL) == SN_OK && strcmp(text, expected) == 0);
    sn_world_free_text(world, text);
}

static void use_world(sn_world* world) {
    char* text;
    fuzz_require(sn_world_save_text(world, WORLD_PATH, &text, NULL) == SN_OK);
    fuzz_require(sn_world_load_text(world, text, strlen(text), WORLD_PATH, NULL) == SN_OK);
    require_text(world, text);
    sn_snapshot* snapshot;
    fuzz_require(sn_snapshot_create(world, (sn_entity){0}, &snapshot, NULL) == SN_OK);
    for (int i = 0; i < 2; i++) {
        sn_world_step(world, &(sn_intent){.move = {0, 1}, .pressed = SN_ACTION_JUMP}, NULL);
    }
    fuzz_require(sn_world_restore(world, snapshot, NULL, NULL) == SN_OK);
    require_text(world, text);
    sn_snapshot_destroy(snapshot);
    sn_world_free_text(world, text);
}

static void read_as_input(sn_world* world, const char* path) {
    sn_diagnostic error;
    sn_settings settings = sn_settings_make();
    if (is_accepted(sn_settings_load(sn_world_get_context(world), path, &settings, &error), &error)) {
        sn_settings_get_intent(&settings, world, &(sn_input){.seconds = 1, .down['W'] = true}, true);
    }
    sn_recording* recording;
    if (is_accepted(sn_recording_load(world, path, &recording, &error), &error)) {
        sn_intent intent = sn_recording_get_intent(recording, sn_recording_get_step_count(recording) / 2);
        fuzz_require(sn_world_step(world, &intent, NULL) == SN_OK);
        sn_recording_destroy(recording);
    }
}

// Loading the character would take longer than all the rest, so every world shares one.
static void share_character(sn_world* world) {
    static sn_model* character;
    sn_assets* assets = sn_world_get_assets(world);
    if (!character) {
        const sn_mount* file = sn_assets_find_mount(assets, SN_BUILTIN_CHARACTER);
        fuzz_require(sn_model_load_memory(fuzz_create_context(), file->bytes, file->byte_count, NULL,
                                          &character, NULL) == SN_OK);
    }
    sn_model_retain(character);
    sn_asset_id id;
    fuzz_require(sn_assets_put(assets, SN_ASSET_MODEL, SN_BUILTIN_CHARACTER, character, &id, NULL) == SN_OK);
}

static bool may_name_a_file(const uint8_t* data, size_t size) {
    return memmem(data, size, "\"/", 2) || memmem(data, size, "'/", 2) || memmem(data, size, "\n/", 2);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size == 0 || may_name_a_file(data, size)) {
        return 0;
    }
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    options.allocator = (sn_allocator){.allocate = allocate, .release = release};
    sn_context* context;
    sn_world* world;
    fuzz_require(sn_context_create(&options, &context, NULL) == SN_OK);
    fuzz_require(sn_world_create(context, NULL, &world, NULL) == SN_OK);
    share_character(world);

    int file = memfd_create("input", 0);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    fuzz_require(write(file, data, size) == (ssize_t)size);
    read_as_input(world, path);
    close(file);

    sn_diagnostic error;
    if (is_accepted(sn_world_load_text(world, (const char*)data, size, WORLD_PATH, &error), &error)) {
        use_world(world);
    }
    sn_world_destroy(world);
    fuzz_destroy_context(context);
    return 0;
}
