// Making entities: from the menu, and from files.
#include "editor/editor.h"

#include "base/path.h"
#include "image/levels.h"

#include <sinew/player.h>
#include <sinew/script.h>

#include <stdio.h>
#include <string.h>
#include <strings.h>

// What a file of each kind becomes.
typedef struct file_use {
    const char *kind, *extensions;
    const char *component, *field;
    bool joins; // an entity that exists
} file_use;

static const file_use uses[] = {
    {SN_ASSET_MODEL, ".glb .gltf .sinew .fscene", "model", "file", false},
    {SN_ASSET_SOUND, ".wav .ogg .flac .mp3", "audio_source", "file", false},
    {SN_ASSET_CUBEMAP, ".hdr .exr", "environment", "file", false},
    {SN_ASSET_TEXTURE, ".png .jpg .jpeg .webp .ktx2", "material", "texture", true},
    {SN_ASSET_SCRIPT, ".lua", "script", "file", true},
};

const char* create_get_extensions(const char* asset_kind) {
    for (size_t i = 0; i < SN_COUNT_OF(uses); i++) {
        if (strcmp(uses[i].kind, asset_kind) == 0) {
            return uses[i].extensions;
        }
    }
    return NULL;
}

// Anything else is tried as a model, whose loader says what is wrong with it.
static const file_use* find_use(const char* path) {
    for (size_t i = 0; i < SN_COUNT_OF(uses); i++) {
        if (chooser_admits(uses[i].extensions, path)) {
            return &uses[i];
        }
    }
    return &uses[0];
}

// A root stands at the spot, and a child at its parent. Either is then offset.
static void create(editor* e, const char* name, sn_entity parent, sn_vec2 pixel, sn_transform offset,
                   const document_part* parts, uint32_t part_count) {
    if (!parent.generation) {
        offset.translation = sn_vec3_add(offset.translation, viewport_find_spot(e, pixel));
    }
    char unique[256];
    snprintf(unique, sizeof unique, "%s", name);
    for (int number = 2; number < 100 && sn_world_find(e->world, (sn_entity){0}, unique).generation;
         number++) {
        snprintf(unique, sizeof unique, "%.200s %d", name, number);
    }
    editor_check(e, document_create(&e->document, unique, parent, &offset, parts, part_count, &e->error));
}

static sn_status use_file(editor* e, const char* path, sn_vec2 pixel) {
    const char* extension = sn_path_get_extension(path);
    const file_use* use = find_use(path);
    sn_entity target = use->joins ? editor_get_selected(e) : (sn_entity){0};
    sn_component component = sn_world_find_type(e->world, use->component);
    if (use->joins && !target.generation) {
        return SN_FAIL(&e->error, SN_ERROR_INVALID_ARGUMENT, "select the entity that is to have this %s",
                       use->kind);
    }
    char* value = inspector_draft(e, target, component);
    if (!value) {
        return sn_fail_memory(&e->error);
    }
    const sn_field* field = sn_layout_find_field(&sn_world_get_type(e->world, component)->layout, use->field);
    sn_asset_id id;
    sn_status status = sn_assets_load(sn_world_get_assets(e->world), use->kind, path, &id, &e->error);
    memcpy(value + field->offset, &id, sizeof id);
    if (status != SN_OK || use->joins) {
        return status == SN_OK ? document_set(&e->document, target, component, value, &e->error) : status;
    }
    char stem[200], name[200];
    snprintf(stem, sizeof stem, "%.*s", (int)(extension - sn_path_get_name(path)), sn_path_get_name(path));
    create(e, sn_text_escape(stem, name, sizeof name), target, pixel, (sn_transform)SN_TRANSFORM_IDENTITY,
           &(document_part){component, value}, 1);
    return SN_OK;
}

void create_from_file(editor* e, const char* path, sn_vec2 pixel) {
    const ui_rect* place = &e->viewport.place;
    bool is_inside = pixel.x >= place->x && pixel.x < place->x + place->width && pixel.y >= place->y &&
                     pixel.y < place->y + place->height;
    if (strcasecmp(sn_path_get_extension(path), ".toml") == 0) {
        dialogs_depart(e, DEPART_OPEN, path);
    } else {
        editor_check(e, use_file(e, path, is_inside ? pixel : viewport_get_center(&e->viewport)));
    }
}

// ---- The menu

static void create_raised(editor* e, const char* name, sn_entity parent, float height, sn_vec3 direction,
                          const document_part* parts, uint32_t part_count) {
    sn_transform offset = {{0, parent.generation ? 0 : height, 0}, SN_QUAT_IDENTITY, {1, 1, 1}};
    double degrees[3];
    sn_quat_to_euler_degrees(sn_quat_look_along(direction), degrees);
    offset.rotation = sn_quat_from_euler_degrees(degrees);
    create(e, name, parent, viewport_get_center(&e->viewport), offset, parts, part_count);
}

static const sn_vec3 ahead = {0, 0, -1};

static void show_shapes(editor* e, sn_entity parent) {
    static const char* const names[] = {"Box",      "Plane", "Quad", "Sphere",
                                        "Cylinder", "Cone",  "Ramp", "Stairs"};
    for (size_t kind = 0; kind < SN_COUNT_OF(names); kind++) {
        if (ui_menu_item(names[kind], NULL, false)) {
            sn_shape_component shape;
            sn_world_get_defaults(e->world, SN_COMPONENT_SHAPE, &shape);
            shape.kind = (sn_shape_kind)kind;
            shape.size = kind == SN_SHAPE_PLANE ? (sn_vec3){20, 1, 20} : shape.size;
            sn_material_component material;
            sn_world_get_defaults(e->world, SN_COMPONENT_MATERIAL, &material);
            float grey = (float)sn_decode_srgb((kind == SN_SHAPE_PLANE ? 0x70 : 0xb0) / 255.0);
            material.color = (sn_vec3){grey, grey, grey};
            document_part parts[] = {{SN_COMPONENT_SHAPE, &shape},
                                     {SN_COMPONENT_MATERIAL, &material},
                                     {SN_COMPONENT_COLLIDER, NULL}};
            create_raised(e, names[kind], parent, kind == SN_SHAPE_PLANE ? 0 : shape.size.y / 2, ahead, parts,
                          SN_COUNT_OF(parts));
        }
    }
}

static void show_lights(editor* e, sn_entity parent) {
    static const struct {
        const char* name;
        sn_light_type type;
        float intensity;
        sn_vec3 direction;
    } lights[] = {{"Sun", SN_LIGHT_DIRECTIONAL, 3, {1, -1.41421356f, -1}},
                  {"Point light", SN_LIGHT_POINT, 20, {0, 0, -1}},
                  {"Spot light", SN_LIGHT_SPOT, 50, {0, -1, 0}}};
    for (size_t i = 0; i < SN_COUNT_OF(lights); i++) {
        if (ui_menu_item(lights[i].name, NULL, false)) {
            sn_light_component light;
            sn_world_get_defaults(e->world, SN_COMPONENT_LIGHT, &light);
            light.type = lights[i].type;
            light.intensity = lights[i].intensity;
            create_raised(e, lights[i].name, parent, 2, lights[i].direction,
                          &(document_part){SN_COMPONENT_LIGHT, &light}, 1);
        }
    }
}

static void create_player(editor* e, sn_entity parent) {
    sn_model_component model;
    sn_animator_component animator;
    sn_character_component character;
    sn_world_get_defaults(e->world, SN_COMPONENT_MODEL, &model);
    sn_world_get_defaults(e->world, SN_COMPONENT_ANIMATOR, &animator);
    sn_world_get_defaults(e->world, SN_COMPONENT_CHARACTER, &character);
    animator.locomotion = character.player = true;
    document_part parts[] = {{SN_COMPONENT_MODEL, &model},
                             {SN_COMPONENT_ANIMATOR, &animator},
                             {SN_COMPONENT_CHARACTER, &character}};
    sn_assets* assets = sn_world_get_assets(e->world);
    if (editor_check(e,
                     sn_assets_load(assets, SN_ASSET_MODEL, SN_BUILTIN_CHARACTER, &model.file, &e->error))) {
        create_raised(e, "Player", parent, 0, ahead, parts, SN_COUNT_OF(parts));
    }
}

// It sees what the editor sees.
static void create_camera(editor* e) {
    const sn_view* view = &e->viewport.view;
    sn_transform transform = {view->eye, sn_quat_look_along(sn_vec3_sub(view->target, view->eye)), {1, 1, 1}};
    editor_check(e, document_create(&e->document, "Camera", (sn_entity){0}, &transform,
                                    &(document_part){SN_COMPONENT_CAMERA, NULL}, 1, &e->error));
}

static void create_player_camera(editor* e) {
    document_part parts[] = {{SN_COMPONENT_CAMERA, NULL}, {SN_COMPONENT_CAMERA_CONTROLLER, NULL}};
    create_raised(e, "Player camera", (sn_entity){0}, 3, ahead, parts, SN_COUNT_OF(parts));
}

void create_show_items(editor* e, sn_entity parent) {
    if (ui_menu_item("Empty", NULL, false)) {
        create_raised(e, "Entity", parent, 0, ahead, NULL, 0);
    }
    if (!parent.generation && ui_menu_item("Model...", NULL, false)) {
        dialogs_choose_file(e, FILE_TO_PLACE, "Place a model", create_get_extensions(SN_ASSET_MODEL));
    }
    if (ui_menu_item("Player", NULL, false)) {
        create_player(e, parent);
    }
    if (!parent.generation && ui_menu_item("Player camera", NULL, false)) {
        create_player_camera(e);
    }
    if (!parent.generation && ui_menu_item("Camera", NULL, false)) {
        create_camera(e);
    }
    ui_separator();
    show_shapes(e, parent);
    ui_separator();
    show_lights(e, parent);
    if (ui_menu_item("Environment", NULL, false)) {
        create_raised(e, "Environment", parent, 0, ahead, &(document_part){SN_COMPONENT_ENVIRONMENT, NULL},
                      1);
    }
}
