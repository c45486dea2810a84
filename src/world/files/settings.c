// Settings: their defaults and their file.
#include <sinew/settings.h>

#include "world/files/document.h"

#include <stdio.h>
#include <string.h>

// What [bindings] may set. A game's own go in [actions], so that a misspelling of these is caught.
static const sn_binding standard_bindings[] = {
    {"forward", {'W', SN_KEY_LEFT_STICK_UP}},
    {"back", {'S', SN_KEY_LEFT_STICK_DOWN}},
    {"left", {'A', SN_KEY_LEFT_STICK_LEFT}},
    {"right", {'D', SN_KEY_LEFT_STICK_RIGHT}},
    {"look_up", {SN_KEY_UP, SN_KEY_RIGHT_STICK_UP}},
    {"look_down", {SN_KEY_DOWN, SN_KEY_RIGHT_STICK_DOWN}},
    {"look_left", {SN_KEY_LEFT, SN_KEY_RIGHT_STICK_LEFT}},
    {"look_right", {SN_KEY_RIGHT, SN_KEY_RIGHT_STICK_RIGHT}},
    {"run", {SN_KEY_SHIFT, SN_KEY_PAD_RIGHT_TRIGGER}},
    {"jump", {SN_KEY_SPACE, SN_KEY_PAD_A}},
    {"view", {'V', SN_KEY_PAD_Y}},
    {"use", {'E', SN_KEY_PAD_X}},
};

void sn_settings_reset(sn_settings* settings) {
    sn_settings defaults = {
        .size = sizeof defaults,
        .title = "Sinew",
        .width = 1280,
        .height = 720,
        .vsync = true,
        .sample_count = 4,
        .shadows = true,
        .mouse_sensitivity = sn_angle_from_degrees(0.15),
        .turn_speed = sn_angle_from_degrees(150),
        .binding_count = SN_COUNT_OF(standard_bindings),
    };
    memcpy(defaults.bindings, standard_bindings, sizeof standard_bindings);
    sn_options_write(settings, &defaults);
}

// The settings, with a title that a field can describe.
typedef struct draft {
    sn_settings settings;
    const char* title;
} draft;

static sn_status read_key_name(const sn_document* document, const sn_toml* node, uint16_t* key) {
    sn_status status = sn_document_expect(document, node, SN_TOML_STRING, "the name of a key");
    if (status != SN_OK) {
        return status;
    }
    *key = (uint16_t)sn_key_find(node->text);
    if (*key != SN_KEY_NONE) {
        return SN_OK;
    }
    sn_guess guess = {.typed = node->text};
    for (sn_key other = 0; other < SN_KEY_COUNT; other++) {
        if (sn_key_get_name(other)) {
            sn_guess_offer(&guess, sn_key_get_name(other));
        }
    }
    return sn_document_fail(document, node, SN_ERROR_INVALID_VALUE, "no key or button is called \"%s\"%s",
                            node->text, guess.hint);
}

static sn_status read_binding(const sn_document* document, const sn_toml* node, sn_settings* settings) {
    uint32_t place = 0;
    while (place < settings->binding_count && strcmp(settings->bindings[place].name, node->key) != 0) {
        place++;
    }
    bool is_list = node->type == SN_TOML_ARRAY;
    if (place == SN_MAX_BINDINGS || !node->key[0] || strlen(node->key) >= sizeof settings->bindings->name ||
        (is_list && node->count > SN_KEYS_PER_BINDING)) {
        return sn_document_fail(
            document, node, SN_ERROR_LIMIT,
            "there may be 64 actions, each with a name of 1 to 31 bytes and up to %d keys",
            SN_KEYS_PER_BINDING);
    }
    sn_binding* binding = &settings->bindings[place];
    *binding = (sn_binding){0};
    snprintf(binding->name, sizeof binding->name, "%s", node->key);
    settings->binding_count = SN_MAX(settings->binding_count, place + 1);
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < (is_list ? node->count : 1); i++) {
        status = read_key_name(document, is_list ? &node->children[i] : node, &binding->keys[i]);
    }
    return status;
}

static sn_status read_bindings(const sn_document* document, const sn_toml* table, sn_settings* settings) {
    const char* names[SN_COUNT_OF(standard_bindings) + 1] = {0};
    for (size_t i = 0; i < SN_COUNT_OF(standard_bindings); i++) {
        names[i] = standard_bindings[i].name;
    }
    sn_status status = sn_document_expect(document, table, SN_TOML_TABLE, "a table");
    if (status == SN_OK && strcmp(table->key, "bindings") == 0) {
        status = sn_document_check_keys(document, table, names);
    }
    for (uint32_t i = 0; status == SN_OK && i < table->count; i++) {
        status = read_binding(document, &table->children[i], settings);
    }
    return status;
}

static sn_status read_table(sn_document* document, const sn_toml* table, draft* read) {
    static const char* const backends[] = {"auto", "vulkan", "opengl", NULL};
    static const char* const rasters[] = {"auto", "hardware", "compute", NULL};
    static const sn_field window[] = {
        {SN_FIELD(draft, title, TEXT)},
        {SN_FIELD(sn_settings, width, INT), .min = 1, .max = 16384},
        {SN_FIELD(sn_settings, height, INT), .min = 1, .max = 16384},
        {SN_FIELD(sn_settings, fullscreen, BOOL)},
        {SN_FIELD(sn_settings, vsync, BOOL)},
    };
    static const sn_field graphics[] = {
        {SN_FIELD(sn_settings, backend, CHOICE), .choices = backends},
        {.name = "msaa",
         .type = SN_FIELD_INT,
         .offset = offsetof(sn_settings, sample_count),
         .min = 1,
         .max = 64},
        {SN_FIELD(sn_settings, raster, CHOICE), .choices = rasters},
        {SN_FIELD(sn_settings, shadows, BOOL)},
    };
    static const sn_field input[] = {
        {SN_FIELD(sn_settings, mouse_sensitivity, ANGLE), .max = SN_PI},
        {SN_FIELD(sn_settings, turn_speed, ANGLE), .max = 20 * SN_PI},
        {SN_FIELD(sn_settings, invert_y, BOOL)},
    };
    static const struct {
        const char* key;
        sn_layout layout;
    } tables[] = {
        {"window", {sizeof(draft), NULL, SN_COUNT_OF(window), window}},
        {"graphics", {sizeof(draft), NULL, SN_COUNT_OF(graphics), graphics}},
        {"input", {sizeof(draft), NULL, SN_COUNT_OF(input), input}},
    };
    for (size_t i = 0; i < SN_COUNT_OF(tables); i++) {
        if (strcmp(tables[i].key, table->key) == 0) {
            return sn_document_read_value(document, table, &tables[i].layout, read);
        }
    }
    return read_bindings(document, table, &read->settings);
}

static sn_status read_settings(sn_document* document, draft* read) {
    static const char* const keys[] = {"version", "window", "graphics", "input", "bindings", "actions", NULL};
    const sn_toml* version = sn_toml_find(&document->root, "version"); // without one, it is 1
    sn_status status =
        version ? sn_document_check_version(document, SN_SETTINGS_VERSION, "settings file") : SN_OK;
    status = status == SN_OK ? sn_document_check_keys(document, &document->root, keys) : status;
    for (uint32_t i = 0; status == SN_OK && i < document->root.count; i++) {
        const sn_toml* table = &document->root.children[i];
        status = table == version ? SN_OK : read_table(document, table, read);
        const sn_toml *msaa = sn_toml_find(table, "msaa"), *title = sn_toml_find(table, "title");
        if (status == SN_OK && msaa &&
            (read->settings.sample_count & (read->settings.sample_count - 1)) != 0) {
            return sn_document_fail(document, msaa, SN_ERROR_INVALID_VALUE,
                                    "expected 1, 2, 4, 8, 16, 32 or 64");
        }
        if (status == SN_OK && title && read->title &&
            (size_t)snprintf(read->settings.title, sizeof read->settings.title, "%s", read->title) >=
                sizeof read->settings.title) {
            return sn_document_fail(document, title, SN_ERROR_LIMIT, "a title has at most %zu bytes",
                                    sizeof read->settings.title - 1);
        }
    }
    return status;
}

sn_status sn_settings_load(sn_context* context, const char* path, sn_settings* settings,
                           sn_diagnostic* error) {
    draft read = {.settings = sn_settings_make()};
    sn_status status = sn_options_read(&read.settings, settings, "sn_settings", error);
    if (status != SN_OK) {
        return status;
    }
    sn_document document;
    status = sn_document_open(&document, context, path, NULL, 0, error);
    status = status == SN_OK ? read_settings(&document, &read) : status;
    sn_document_close(&document);
    if (status == SN_OK) {
        sn_options_write(settings, &read.settings);
    }
    return status;
}
