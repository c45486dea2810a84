// Saving a world file. Fields that have their defaults are left out.
#include <sinew/world_file.h>

#include "world/assets.h"
#include "world/files/comments.h"
#include "world/files/save.h"

#include <string.h>

enum {
    LONGEST_LINE = 110,
    // In `ids`, before they are numbered.
    NOT_REFERRED_TO = 0,
    REFERRED_TO = 1,
};

// ---- Entities

// Begins the line of a key, if it is needed or has a comment.
static bool begin_line(sn_saver* save, bool is_needed, const char* key, const char* subkey) {
    if (!is_needed && !sn_comments_stand_at(save->comments, key, subkey)) {
        return false;
    }
    sn_comments_write_above(&save->out, save->comments, key, subkey);
    sn_write_key(&save->out, subkey ? subkey : key);
    return true;
}

static void end_line(sn_saver* save, const char* key, const char* subkey) {
    sn_comments_end_line(&save->out, save->comments, key, subkey);
}

// False, writing nothing, if the component needs a table of its own.
static bool write_on_one_line(sn_saver* save, const sn_component_type* type, const void* value) {
    for (uint32_t i = 0; i < type->layout.field_count; i++) {
        if (sn_comments_stand_at(save->comments, type->name, type->layout.fields[i].name)) {
            return false;
        }
    }
    uint32_t start = save->out.text.count;
    begin_line(save, true, type->name, NULL);
    uint32_t value_start = save->out.text.count;
    sn_save_inline(save, &type->layout, value);
    if (save->out.text.count - value_start + strlen(type->name) + strlen(" = ") > LONGEST_LINE) {
        save->out.text.count = start;
        return false;
    }
    end_line(save, type->name, NULL);
    return true;
}

static void write_as_table(sn_saver* save, const sn_component_type* type, const void* value) {
    sn_comments_write_above(&save->out, save->comments, type->name, NULL);
    sn_write(&save->out, "[entity.");
    sn_write(&save->out, type->name);
    sn_write(&save->out, "]");
    end_line(save, type->name, NULL);
    for (uint32_t i = 0; i < type->layout.field_count; i++) {
        const sn_field* field = &type->layout.fields[i];
        if (begin_line(save, sn_save_needs_field(save, &type->layout, field, value), type->name,
                       field->name)) {
            sn_save_member(save, field, sn_field_locate(field, value), true);
            end_line(save, type->name, field->name);
        }
    }
}

static void write_transform(sn_saver* save, const sn_transform* transform) {
    sn_vec3 position = transform->translation, scale = transform->scale;
    sn_quat q = transform->rotation;
    if (begin_line(save, position.x != 0 || position.y != 0 || position.z != 0, "position", NULL)) {
        sn_write_floats(&save->out, (const float[]){position.x, position.y, position.z}, 3);
        end_line(save, "position", NULL);
    }
    if (begin_line(save, q.x != 0 || q.y != 0 || q.z != 0 || q.w != 1, "rotation", NULL)) {
        double degrees[3];
        if (sn_quat_to_euler_degrees(q, degrees)) {
            sn_write_numbers(&save->out, degrees, 3);
        } else {
            sn_write_floats(&save->out, (const float[]){q.x, q.y, q.z, q.w}, 4);
        }
        end_line(save, "rotation", NULL);
    }
    if (begin_line(save, scale.x != 1 || scale.y != 1 || scale.z != 1, "scale", NULL)) {
        if (scale.x == scale.y && scale.x == scale.z) {
            sn_write_number(&save->out, sn_float_to_decimal(scale.x));
        } else {
            sn_write_floats(&save->out, (const float[]){scale.x, scale.y, scale.z}, 3);
        }
        end_line(save, "scale", NULL);
    }
}

static void write_unknown(sn_saver* save, const sn_remnants* remnants) {
    sn_comments_write_above(&save->out, save->comments, SN_COMMENTS_AT_UNKNOWN, NULL);
    sn_write(&save->out, remnants->unknown ? remnants->unknown : "");
}

static void write_entity(sn_saver* save, sn_entity entity) {
    const sn_world* world = save->world;
    const sn_entity_record* record = &world->records.items[entity.index];
    sn_entity parent = sn_scene_get_parent(world->scene, entity);
    save->comments = record->remnants.comments;
    sn_write(&save->out, "\n");
    sn_comments_write_above(&save->out, save->comments, "", NULL);
    sn_write(&save->out, "[[entity]]");
    end_line(save, "", NULL);
    if (begin_line(save, record->name[0], "name", NULL)) {
        sn_write_string(&save->out, record->name);
        end_line(save, "name", NULL);
    }
    if (save->ids[entity.index]) {
        sn_write_format(&save->out, "id = %u\n", save->ids[entity.index]);
    }
    if (begin_line(save, parent.generation, "parent", NULL)) {
        sn_save_reference(save, parent);
        end_line(save, "parent", NULL);
    }
    write_transform(save, sn_world_get_transform(world, entity));

    uint64_t tables = 0;
    for (sn_component component = 0; component < world->store_count; component++) {
        const void* value = sn_world_get(world, entity, component);
        if (value && !write_on_one_line(save, &world->stores[component].type, value)) {
            tables |= SN_COMPONENT_BIT(component);
        }
    }
    write_unknown(save, &record->remnants);
    for (; tables; tables &= tables - 1) {
        sn_component component = (sn_component)__builtin_ctzll(tables);
        write_as_table(save, &world->stores[component].type, sn_world_get(world, entity, component));
    }
}

// ---- The file

static void mark_referred(void* data, void* member) {
    const sn_saver* save = data;
    sn_entity entity = *(sn_entity*)member;
    if (sn_world_contains(save->world, entity)) {
        save->ids[entity.index] = REFERRED_TO;
    }
}

// Systems write to values unchecked, and what could not be loaded again must not be saved.
static sn_status survey_components(sn_saver* save, sn_entity entity, sn_diagnostic* error) {
    const sn_world* world = save->world;
    for (sn_component component = 0; component < world->store_count; component++) {
        const sn_component_type* type = &world->stores[component].type;
        const void* value = sn_world_get(world, entity, component);
        sn_diagnostic fault;
        if (value && sn_value_check(world->assets, &type->layout, value, &fault) != SN_OK) {
            sn_diagnostic_set(error, fault.code, "%s", fault.message);
            sn_diagnostic_set_pointer(error, "%s.%s.%s", sn_world_get_name(world, entity), type->name,
                                      fault.pointer);
            return fault.code;
        }
        if (value) {
            sn_value_walk(&type->layout, value, SN_FIELD_ENTITY, mark_referred, save);
        }
    }
    return SN_OK;
}

// Gives ids to the entities that are referred to, and that no name singles out.
static sn_status number_entities(sn_saver* save, sn_diagnostic* error) {
    const sn_world* world = save->world;
    sn_table counts = {.context = world->context, .key_size = sizeof(sn_text_key)};
    sn_status status = SN_OK;
    for (sn_entity at = sn_world_get_next(world, (sn_entity){0}); status == SN_OK && at.generation;
         at = sn_world_get_next(world, at)) {
        sn_entity parent = sn_scene_get_parent(world->scene, at);
        mark_referred(save, &parent);
        sn_text_key key = sn_text_get_key(sn_world_get_name(world, at), 0);
        status = sn_table_put(&counts, &key, sn_table_find(&counts, &key) == SN_NONE ? 1 : 2)
                     ? survey_components(save, at, error)
                     : sn_fail_memory(error);
    }
    uint32_t id = 0;
    for (sn_entity at = sn_world_get_next(world, (sn_entity){0}); at.generation;
         at = sn_world_get_next(world, at)) {
        const char* name = sn_world_get_name(world, at);
        sn_text_key key = sn_text_get_key(name, 0);
        bool needs_id = save->ids[at.index] == REFERRED_TO && (!name[0] || sn_table_find(&counts, &key) > 1);
        save->ids[at.index] = needs_id ? ++id : NOT_REFERRED_TO;
    }
    sn_table_free(&counts);
    return status;
}

static void write_file(sn_saver* save) {
    const sn_world* world = save->world;
    save->comments = world->remnants.comments;
    begin_line(save, true, "version", NULL);
    sn_write_format(&save->out, "%d", SN_WORLD_FILE_VERSION);
    end_line(save, "version", NULL);
    begin_line(save, true, "steps_per_second", NULL);
    sn_write_format(&save->out, "%u", world->steps_per_second);
    end_line(save, "steps_per_second", NULL);
    write_unknown(save, &world->remnants);
    for (sn_entity at = sn_world_get_next(world, (sn_entity){0}); at.generation;
         at = sn_world_get_next(world, at)) {
        write_entity(save, at);
    }
    sn_comments_write_above(&save->out, world->remnants.comments, SN_COMMENTS_AT_END, NULL);
}

static sn_status write_world(const sn_world* world, const char* path, sn_writer* out, sn_diagnostic* error) {
    sn_saver save = {.world = world, .out = {.context = world->context}};
    save.ids = sn_alloc_zeroed(world->context, world->records.count, sizeof *save.ids);
    sn_status status = save.ids ? sn_assets_find_folder(path, save.folder, error) : sn_fail_memory(error);
    status = status == SN_OK ? number_entities(&save, error) : status;
    if (status == SN_OK) {
        write_file(&save);
        status = save.out.failed ? sn_fail_memory(error) : SN_OK;
    }
    if (status == SN_OK && save.bad_path) {
        status = SN_FAIL(error, SN_ERROR_INVALID_VALUE, "TOML cannot hold the path %s, which is not UTF-8",
                         save.bad_path);
    }
    sn_free(world->context, save.ids);
    if (status != SN_OK) {
        sn_free(world->context, save.out.text.items);
        sn_diagnostic_set_file(error, path);
        return status;
    }
    *out = save.out;
    return SN_OK;
}

sn_status sn_world_save(const sn_world* world, const char* path, sn_diagnostic* error) {
    sn_writer out;
    sn_status status = write_world(world, path, &out, error);
    return status == SN_OK ? sn_writer_save(&out, path, error) : status;
}

sn_status sn_world_save_text(const sn_world* world, const char* path, char** text, sn_diagnostic* error) {
    sn_writer out = {0};
    sn_status status = write_world(world, path, &out, error);
    *text = out.text.items;
    return status;
}

void sn_world_free_text(const sn_world* world, char* text) {
    sn_free(world->context, text);
}
