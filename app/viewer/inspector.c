// The selected node and material.
#include "viewer/viewer.h"

#include <math.h>

enum {
    THUMBNAIL_SIDE = 64
};

static const char* const map_names[SN_MAP_COUNT] = {"Base colour",
                                                    "Metallic and roughness",
                                                    "Normal",
                                                    "Occlusion",
                                                    "Emissive",
                                                    "Specular",
                                                    "Specular colour",
                                                    "Clearcoat",
                                                    "Clearcoat roughness",
                                                    "Clearcoat normal",
                                                    "Sheen colour",
                                                    "Sheen roughness",
                                                    "Transmission",
                                                    "Thickness",
                                                    "Iridescence",
                                                    "Iridescence thickness",
                                                    "Anisotropy",
                                                    "Diffuse transmission",
                                                    "Diffuse transmission colour"};

// Adding zero drops the sign of a zero.
static double round_to(float value, double steps) {
    return round(value * steps) / steps + 0;
}

static void show_vector(const char* label, sn_vec3 value) {
    ui_fact(label, "%.4g  %.4g  %.4g", round_to(value.x, 1e4), round_to(value.y, 1e4),
            round_to(value.z, 1e4));
}

static title name_material(const subject* s, uint32_t index) {
    return make_title(index == SN_NONE ? "Default"
                                       : sn_model_get_material(s->model, (sn_material_id){index})->name,
                      "Material", index);
}

static void show_mesh(viewer* v, const sn_node* node) {
    const subject* s = &v->shown->model;
    const sn_mesh* mesh = sn_model_get_mesh(s->model, node->mesh);
    ui_fact("Mesh", "%s", make_title(mesh->name, "Mesh", node->mesh.index).text);
    unsigned long long vertices = 0, triangles = count_triangles(s->model, node->mesh);
    uint32_t influences = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(s->model, mesh->primitives[i]);
        vertices += primitive->vertex_count;
        influences = SN_MAX(influences, primitive->influence_count);
        if (v->selected_material == SN_NONE) {
            v->selected_material = sn_primitive_get_material(primitive, s->variant).index;
        }
    }
    ui_fact("Vertices", "%llu", vertices);
    ui_fact("Triangles", "%llu", triangles);
    const sn_skin* skin = sn_model_get_skin(s->model, node->skin);
    if (skin) {
        ui_fact("Skin", "%u joints, %u a vertex", skin->joint_count, influences);
    }
}

static void show_node(viewer* v) {
    const subject* s = &v->shown->model;
    sn_node_id id = {v->selected_node};
    const sn_node* node = sn_model_get_node(s->model, id);
    ui_fact("Name", "%s", exhibit_name_node(v->shown, id.index).text);
    ui_fact("Parent", "%s",
            node->parent.index == SN_NONE ? "none" : exhibit_name_node(v->shown, node->parent.index).text);
    sn_transform local = sn_pose_get_transform(v->shown->pose, id);
    show_vector("Position", local.translation);
    ui_fact("Rotation", "%.2f  %.2f  %.2f  %.2f", round_to(local.rotation.x, 100),
            round_to(local.rotation.y, 100), round_to(local.rotation.z, 100),
            round_to(local.rotation.w, 100));
    ui_tooltip("A quaternion: X, Y, Z and W");
    show_vector("Scale", local.scale);
    if (node->mesh.index != SN_NONE) {
        show_mesh(v, node);
    }
    const sn_light* light = sn_model_get_light(s->model, node->light);
    if (light) {
        ui_fact("Light", "%g %s", light->intensity, light->type == SN_LIGHT_DIRECTIONAL ? "lux" : "candela");
    }
    if (node->extras) {
        ui_fact("Extras", "%s", node->extras);
    }
    bool weights = v->stage.view.debug == SN_DEBUG_WEIGHTS;
    if (v->shown->places[id.index].is_joint && ui_checkbox("Show its weights", &weights)) {
        v->stage.view.debug = weights ? SN_DEBUG_WEIGHTS : SN_DEBUG_NONE;
    }
}

static const sn_model_image* get_image(const sn_model* model, const sn_material* material, int map) {
    const sn_texture* texture = sn_model_get_texture(model, material->maps[map].texture);
    return texture ? sn_model_get_image(model, texture->image) : NULL;
}

// None if it cannot be made.
static sn_overlay_texture make_thumbnail(viewer* v, const sn_image* image) {
    sn_image level = sn_image_get_level(image, 0), plain = {0};
    for (uint32_t i = 1; i < image->level_count && level.width >= 2 * THUMBNAIL_SIDE; i++) {
        level = sn_image_get_level(image, i);
    }
    if (level.format != SN_PIXEL_RGBA8) {
        level =
            sn_image_decompress(v->options.context, &level, &plain, NULL) == SN_OK ? plain : (sn_image){0};
    }
    sn_overlay_texture texture = {0};
    if (level.pixels) {
        uint32_t pixels[THUMBNAIL_SIDE * THUMBNAIL_SIDE];
        for (size_t i = 0; i < SN_COUNT_OF(pixels); i++) {
            size_t x = i % THUMBNAIL_SIDE * level.width / THUMBNAIL_SIDE,
                   y = i / THUMBNAIL_SIDE * level.height / THUMBNAIL_SIDE;
            pixels[i] = ((const uint32_t*)level.pixels)[y * level.width + x] | UI_RGBA(0, 0, 0, 255);
        }
        sn_image small = {SN_PIXEL_RGBA8, THUMBNAIL_SIDE, THUMBNAIL_SIDE, pixels, 1};
        sn_renderer_add_overlay_texture(v->stage.renderer, &small, &texture, NULL);
    }
    sn_image_free(v->options.context, &plain);
    return texture;
}

static void show_maps(viewer* v, const sn_material* material) {
    panels* p = &v->panels;
    for (int map = 0; map < SN_MAP_COUNT; map++) {
        const sn_model_image* image = get_image(v->shown->model.model, material, map);
        if (!p->has_thumbnails) {
            sn_renderer_remove_overlay_texture(v->stage.renderer, p->thumbnails[map]);
            p->thumbnails[map] = image ? make_thumbnail(v, &image->image) : (sn_overlay_texture){0};
        }
        if (image) {
            ui_separator();
            ui_text(UI_PLAIN, map_names[map]);
            ui_image(p->thumbnails[map], (sn_vec2){ui_em(4), ui_em(4)});
            ui_tooltip(image->name[0] ? image->name : map_names[map]);
            ui_same_line();
            ui_textf(UI_DIM, "%u by %u, UV set %u", image->image.width, image->image.height,
                     material->maps[map].uv_set);
        }
    }
    p->has_thumbnails = true;
}

static void show_values(const sn_material* material, const sn_material_values* values) {
    static const char* const shadings[] = {"Metallic-roughness", "Unlit", "Blinn-Phong",
                                           "Specular-glossiness"};
    static const char* const alphas[] = {"Opaque", "Mask", "Blend"};
    ui_fact("Shading", "%s", shadings[material->shading]);
    ui_fact("Alpha", "%s, %s", alphas[material->alpha_mode],
            material->double_sided ? "two sides" : "one side");
    sn_vec4 base = values->base_color;
    ui_fact("Base colour", "%.2f  %.2f  %.2f  %.2f", base.x, base.y, base.z, base.w);
    show_vector("Emissive", sn_vec3_scale(values->emissive, values->emissive_strength));
    const struct {
        uint32_t feature;
        const char* label;
        float value;
    } numbers[] = {
        {0, "Metallic", values->metallic},
        {0, "Roughness", values->roughness},
        {SN_FEATURE_SPECULAR, "Specular", values->specular},
        {SN_FEATURE_SPECULAR | SN_FEATURE_TRANSMISSION, "IOR", values->ior},
        {SN_FEATURE_CLEARCOAT, "Clearcoat", values->clearcoat},
        {SN_FEATURE_SHEEN, "Sheen roughness", values->sheen_roughness},
        {SN_FEATURE_TRANSMISSION, "Transmission", values->transmission},
        {SN_FEATURE_VOLUME, "Thickness", values->thickness},
        {SN_FEATURE_DISPERSION, "Dispersion", values->dispersion},
        {SN_FEATURE_IRIDESCENCE, "Iridescence", values->iridescence},
        {SN_FEATURE_ANISOTROPY, "Anisotropy", values->anisotropy},
        {SN_FEATURE_DIFFUSE_TRANSMISSION, "Diffuse transmission", values->diffuse_transmission},
    };
    for (size_t i = 0; i < SN_COUNT_OF(numbers); i++) {
        if (numbers[i].feature == 0 || (material->features & numbers[i].feature)) {
            ui_fact(numbers[i].label, "%.3g", numbers[i].value);
        }
    }
}

static void offer_material(void* user, uint32_t index) {
    viewer* v = user;
    if (ui_selectable(name_material(&v->shown->model, index).text, index == v->selected_material)) {
        viewer_select(v, v->selected_node, index);
    }
}

static void show_material(viewer* v) {
    const subject* s = &v->shown->model;
    ui_next_bare(0);
    if (ui_begin_combo("Material name", v->selected_material == SN_NONE
                                            ? "Choose one"
                                            : name_material(s, v->selected_material).text)) {
        ui_rows(sn_model_get_counts(s->model)->materials, SN_NONE, offer_material, v);
        ui_end_combo();
    }
    sn_material_id id = {v->selected_material};
    sn_material_values values;
    if (id.index != SN_NONE && sn_pose_get_values(v->shown->pose, id, &values)) {
        show_values(sn_model_get_material(s->model, id), &values);
        show_maps(v, sn_model_get_material(s->model, id));
    }
}

void show_inspector(viewer* v) {
    if (v->selected_node == SN_NONE) {
        ui_paragraph(UI_DIM, "Click the model, a joint of its skeleton or a row of the tree.");
    } else if (ui_section("Node", true, NULL)) {
        show_node(v);
    }
    if (sn_model_get_counts(v->shown->model.model)->materials > 0 && ui_section("Material", true, NULL)) {
        show_material(v);
    }
}
