// Loading a world file. The new entities are made beside the old ones, which go only if all is well.
#include <sinew/world_file.h>

#include "world/assets.h"
#include "world/files/remnants.h"

#include <string.h>

// In the table of names, for one that several entities have.
#define AMBIGUOUS (SN_NONE - 1)

typedef struct loader {
    sn_world* world;
    sn_document document;
    char folder[SN_PATH_CAPACITY];
    const sn_toml* list;
    sn_entity* entities; // one for each table of the list
    sn_table names, ids; // to places in the list
    sn_table warned;     // the names of unknown components
    int32_t steps_per_second;
} loader;

static const char* const file_keys[] = {"version", "steps_per_second", "entity", NULL};
static const char* const entity_keys[] = {"name", "id", "parent", "position", "rotation", "scale", NULL};

static sn_status fail_at(const loader* load, const sn_toml* node, sn_status status) {
    if (status != SN_OK) {
        sn_document_place(&load->document, node, load->document.error);
    }
    return status;
}

static sn_status find_entity(void* user, const sn_toml* reference, sn_entity* entity) {
    const loader* load = user;
    const sn_document* document = &load->document;
    *entity = (sn_entity){0};
    bool is_id = reference->type == SN_TOML_INTEGER;
    sn_status status =
        is_id ? SN_OK : sn_document_expect(document, reference, SN_TOML_STRING, "an entity's name or id");
    if (status != SN_OK || (!is_id && !reference->text[0])) {
        return status;
    }
    sn_text_key key = sn_text_get_key(is_id ? "" : reference->text, 0);
    uint32_t place =
        is_id ? sn_table_find(&load->ids, &reference->integer) : sn_table_find(&load->names, &key);
    if (place < AMBIGUOUS) {
        *entity = load->entities[place];
        return SN_OK;
    }
    if (is_id) {
        return sn_document_fail(document, reference, SN_ERROR_BAD_REFERENCE, "no entity has this id");
    }
    if (place == AMBIGUOUS) {
        return sn_document_fail(document, reference, SN_ERROR_BAD_REFERENCE,
                                "several entities are called \"%s\"; give one an id, and refer to that",
                                reference->text);
    }
    sn_guess guess = {.typed = reference->text};
    for (uint32_t i = 0; i < load->list->count; i++) {
        sn_guess_offer(&guess, sn_world_get_name(load->world, load->entities[i]));
    }
    return sn_document_fail(document, reference, SN_ERROR_BAD_REFERENCE, "no entity is called \"%s\"%s",
                            reference->text, guess.hint);
}

static sn_status read_key(loader* load, const sn_toml* table, const char* key, sn_field_type type,
                          void* member) {
    const sn_toml* node = sn_toml_find(table, key);
    return node ? sn_document_read_field(&load->document, node, &(sn_field){.type = type}, member) : SN_OK;
}

static sn_status read_rotation(loader* load, const sn_toml* node, sn_quat* rotation) {
    if (node->type != SN_TOML_ARRAY || node->count < 3 || node->count > 4) {
        return sn_document_fail(&load->document, node, SN_ERROR_INVALID_VALUE,
                                "expected degrees about [x, y, z], or a quaternion [x, y, z, w]");
    }
    sn_field field = {.type = node->count == 3 ? SN_FIELD_VEC3 : SN_FIELD_VEC4};
    sn_status status = sn_document_read_field(&load->document, node, &field, rotation);
    if (status == SN_OK && node->count == 3) {
        const sn_toml* angles = node->children;
        *rotation = sn_quat_from_euler_degrees(
            (const double[]){angles[0].number, angles[1].number, angles[2].number});
    }
    sn_quat unit = *rotation;
    if (status == SN_OK && !sn_quat_normalize(&unit)) {
        return sn_document_fail(&load->document, node, SN_ERROR_INVALID_VALUE, "a quaternion cannot be zero");
    }
    return status;
}

static sn_status read_transform(loader* load, const sn_toml* table, sn_transform* transform) {
    *transform = (sn_transform)SN_TRANSFORM_IDENTITY;
    const sn_toml *rotation = sn_toml_find(table, "rotation"), *scale = sn_toml_find(table, "scale");
    bool is_uniform = scale && scale->type != SN_TOML_ARRAY;
    sn_status status = read_key(load, table, "position", SN_FIELD_VEC3, &transform->translation);
    if (status == SN_OK && rotation) {
        status = read_rotation(load, rotation, &transform->rotation);
    }
    if (status == SN_OK) {
        status =
            read_key(load, table, "scale", is_uniform ? SN_FIELD_FLOAT : SN_FIELD_VEC3, &transform->scale);
    }
    if (is_uniform) {
        transform->scale.y = transform->scale.z = transform->scale.x;
    }
    return status;
}

static sn_status list_entity(loader* load, const sn_toml* table, const char* name, uint32_t place) {
    const sn_document* document = &load->document;
    sn_text_key key = sn_text_get_key(name, 0);
    if (!sn_table_put(&load->names, &key, sn_table_find(&load->names, &key) == SN_NONE ? place : AMBIGUOUS)) {
        return sn_fail_memory(document->error);
    }
    const sn_toml* id = sn_toml_find(table, "id");
    sn_status status = id ? sn_document_expect(document, id, SN_TOML_INTEGER, "an integer") : SN_OK;
    if (!id || status != SN_OK) {
        return status;
    }
    uint32_t other = sn_table_find(&load->ids, &id->integer);
    if (other != SN_NONE) {
        return sn_document_fail(document, id, SN_ERROR_INVALID_VALUE, "the entity at line %u has this id too",
                                load->list->children[other].line);
    }
    return sn_table_put(&load->ids, &id->integer, place) ? SN_OK : sn_fail_memory(document->error);
}

static sn_status spawn(loader* load, uint32_t place) {
    const sn_toml* table = &load->list->children[place];
    const char* name = "";
    sn_transform transform;
    sn_status status = sn_document_expect(&load->document, table, SN_TOML_TABLE, "a table");
    status = status == SN_OK ? read_key(load, table, "name", SN_FIELD_TEXT, &name) : status;
    status = status == SN_OK ? read_transform(load, table, &transform) : status;
    status = status == SN_OK ? list_entity(load, table, name, place) : status;
    if (status != SN_OK) {
        return status;
    }
    return fail_at(load, table,
                   sn_world_spawn(load->world, name, (sn_entity){0}, &transform, &load->entities[place],
                                  load->document.error));
}

static sn_status attach(loader* load, uint32_t place) {
    const sn_toml* reference = sn_toml_find(&load->list->children[place], "parent");
    sn_entity parent = {0};
    sn_status status = reference ? find_entity(load, reference, &parent) : SN_OK;
    if (status != SN_OK || !parent.generation) {
        return status;
    }
    return fail_at(load, reference,
                   sn_world_set_parent(load->world, load->entities[place], parent, (sn_entity){0},
                                       SN_KEEP_LOCAL, load->document.error));
}

// A table may be another program's, and is kept with one warning for its name. Anything else is a mistake.
static sn_status meet_other_key(loader* load, const sn_toml* node, bool is_in_entity) {
    const char* const* keys = is_in_entity ? entity_keys : file_keys;
    for (const char* const* known = keys; *known; known++) {
        if (strcmp(*known, node->key) == 0) {
            return SN_OK;
        }
    }
    sn_text_key key = sn_text_get_key(node->key, is_in_entity);
    if (sn_toml_is_tables(node) && sn_table_find(&load->warned, &key) != SN_NONE) {
        return SN_OK;
    }
    sn_guess guess = {.typed = node->key};
    for (const char* const* known = keys; *known && !(is_in_entity && sn_toml_is_tables(node)); known++) {
        sn_guess_offer(&guess, *known);
    }
    for (sn_component type = 0; is_in_entity && type < load->world->store_count; type++) {
        sn_guess_offer(&guess, load->world->stores[type].type.name);
    }
    if (!sn_toml_is_tables(node)) {
        return sn_document_fail(&load->document, node, SN_ERROR_UNKNOWN_KEY, "unknown key%s", guess.hint);
    }
    sn_diagnostic warning;
    sn_diagnostic_set(&warning, SN_WARNING_CONTENT_IGNORED, "this unknown %s is kept, but does nothing%s",
                      is_in_entity ? "component" : "table", guess.hint);
    sn_document_place(&load->document, node, &warning);
    sn_log_diagnostic(load->world->context, &warning);
    return sn_table_put(&load->warned, &key, 0) ? SN_OK : sn_fail_memory(load->document.error);
}

static sn_status add_component(loader* load, sn_entity entity, sn_component component, const sn_toml* table) {
    const sn_store* store = &load->world->stores[component];
    sn_layout_get_defaults(&store->type.layout, store->draft);
    sn_status status = sn_document_read_value(&load->document, table, &store->type.layout, store->draft);
    if (status != SN_OK) {
        return status;
    }
    return fail_at(load, table,
                   sn_world_set(load->world, entity, component, store->draft, load->document.error));
}

// In the order of their types, so that each finds those that it watches.
static sn_status add_components(loader* load, uint32_t place) {
    const sn_toml* tables[SN_MAX_COMPONENTS] = {0};
    const sn_toml* table = &load->list->children[place];
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < table->count; i++) {
        sn_component component = sn_world_find_type(load->world, table->children[i].key);
        if (component != SN_NONE) {
            tables[component] = &table->children[i];
        } else {
            status = meet_other_key(load, &table->children[i], true);
        }
    }
    for (sn_component component = 0; status == SN_OK && component < load->world->store_count; component++) {
        status = tables[component] ? add_component(load, load->entities[place], component, tables[component])
                                   : SN_OK;
    }
    return status;
}

static sn_status read_head(loader* load) {
    static const sn_field rate = {.type = SN_FIELD_INT, .min = 1, .max = SN_MAX_STEPS_PER_SECOND};
    sn_document* document = &load->document;
    sn_status status = sn_document_check_version(document, SN_WORLD_FILE_VERSION, "world file");
    for (uint32_t i = 0; status == SN_OK && i < document->root.count; i++) {
        const sn_toml* node = &document->root.children[i];
        if (strcmp(node->key, "entity") == 0) {
            status = sn_document_expect(document, node, SN_TOML_ARRAY, "[[entity]], with two brackets");
            load->list = status == SN_OK ? node : load->list;
        } else if (strcmp(node->key, "steps_per_second") == 0) {
            status = sn_document_read_field(document, node, &rate, &load->steps_per_second);
        } else {
            status = meet_other_key(load, node, false);
        }
    }
    return status;
}

static sn_status read_entities(loader* load, sn_remnants* remnants) {
    static sn_status (*const passes[])(loader*, uint32_t) = {spawn, attach, add_components};
    load->entities = sn_alloc_zeroed(load->world->context, load->list->count, sizeof *load->entities);
    sn_status status = load->entities ? SN_OK : sn_fail_memory(load->document.error);
    for (size_t pass = 0; pass < SN_COUNT_OF(passes); pass++) {
        for (uint32_t place = 0; status == SN_OK && place < load->list->count; place++) {
            status = passes[pass](load, place);
        }
    }
    if (status == SN_OK &&
        !sn_remnants_keep(load->world, &load->document, load->list, load->entities, remnants)) {
        return sn_fail_memory(load->document.error);
    }
    return status;
}

static sn_status read_world(loader* load) {
    sn_world* world = load->world;
    sn_remnants remnants = {0};
    sn_status status = read_head(load);
    status = status == SN_OK ? read_entities(load, &remnants) : status;
    if (status != SN_OK) {
        for (uint32_t i = 0; load->entities && i < load->list->count; i++) {
            sn_world_despawn(world, load->entities[i]);
        }
        sn_remnants_free(world->context, &remnants);
        return status;
    }
    // The old roots come first.
    while (world->entity_count > load->list->count) {
        sn_world_despawn(world, sn_scene_get_first_child(world->scene, (sn_entity){0}));
    }
    sn_remnants_free(world->context, &world->remnants);
    world->remnants = remnants;
    sn_world_set_time(world, (uint32_t)load->steps_per_second, 0);
    memcpy(world->assets->folder, load->folder, sizeof load->folder);
    return SN_OK;
}

sn_status sn_world_load_text(sn_world* world, const char* text, size_t byte_count, const char* path,
                             sn_diagnostic* error) {
    static const sn_toml nothing = {.type = SN_TOML_ARRAY};
    sn_context* context = world->context;
    loader load = {.world = world,
                   .list = &nothing,
                   .names = {.context = context, .key_size = sizeof(sn_text_key)},
                   .ids = {.context = context, .key_size = sizeof(int64_t)},
                   .warned = {.context = context, .key_size = sizeof(sn_text_key)},
                   .steps_per_second = (int32_t)world->default_steps_per_second};
    sn_status status = sn_document_open(&load.document, context, path, text, byte_count, error);
    load.document.assets = world->assets;
    load.document.folder = load.folder;
    load.document.find_entity = find_entity;
    load.document.user = &load;
    status = status == SN_OK ? sn_world_check_idle(world, error) : status;
    status = status == SN_OK ? sn_assets_find_folder(path, load.folder, error) : status;
    status = status == SN_OK ? read_world(&load) : status;
    sn_free(context, load.entities);
    sn_table_free(&load.names);
    sn_table_free(&load.ids);
    sn_table_free(&load.warned);
    sn_document_close(&load.document);
    return status;
}

sn_status sn_world_load(sn_world* world, const char* path, sn_diagnostic* error) {
    const sn_mount* mount = sn_assets_find_mount(world->assets, path);
    return sn_world_load_text(world, mount ? mount->bytes : NULL, mount ? mount->byte_count : 0, path, error);
}
