// sinew info: what is in a file.
#include "commands/commands.h"

#include "base/memory.h"
#include "commands/metadata.h"
#include "subject.h"

#include <inttypes.h>

typedef struct fact {
    const char* key; // NULL after the last
    double value;
} fact;

// Something that a model has a list of, seen as a name and a few numbers.
typedef struct entry {
    const char* name;
    fact facts[16];
    const char* type; // NULL for what comes in one kind
} entry;

typedef struct section {
    const char* key;
    uint32_t count;
    entry (*describe)(const sn_model* model, uint32_t index);
} section;

typedef struct total {
    const char* key;
    uint64_t value;
} total;

typedef struct summary {
    section sections[9];
    total totals[8];
    sn_box bounds;
} summary;

typedef struct geometry {
    uint64_t vertices, triangles, lines, points;
} geometry;

// `node` is NULL for the mesh by itself.
static void add_mesh_geometry(geometry* sum, const sn_model* model, const sn_mesh* mesh,
                              const sn_node* node) {
    for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(model, mesh->primitives[i]);
        bool is_rigid = node && (node->skin.index == SN_NONE || primitive->influence_count == 0);
        uint64_t copies = is_rigid ? SN_MAX(node->copy_count, 1) : 1;
        sum->vertices += copies * primitive->vertex_count;
        sum->triangles += primitive->topology == SN_TRIANGLES ? copies * (primitive->index_count / 3) : 0;
        sum->lines += primitive->topology == SN_LINES ? copies * (primitive->index_count / 2) : 0;
        sum->points += primitive->topology == SN_POINTS ? copies * primitive->index_count : 0;
    }
}

static entry describe_scene(const sn_model* model, uint32_t index) {
    const sn_model_scene* scene = sn_model_get_scene(model, (sn_scene_id){index});
    return (entry){.name = scene->name, {{"nodes", scene->node_count}}};
}

static entry describe_mesh(const sn_model* model, uint32_t index) {
    const sn_mesh* mesh = sn_model_get_mesh(model, (sn_mesh_id){index});
    geometry sum = {0};
    add_mesh_geometry(&sum, model, mesh, NULL);
    return (entry){.name = mesh->name,
                   {{"primitives", mesh->primitive_count},
                    {"vertices", (double)sum.vertices},
                    {"triangles", (double)sum.triangles},
                    {"morph_targets", mesh->target_count}}};
}

// The chief value of each feature that the material has.
static void add_feature_facts(const sn_material* material, fact* next) {
    const sn_material_values* values = &material->values;
    sn_vec3 sheen = values->sheen_color;
    const struct {
        uint32_t feature;
        fact chief;
    } all[] = {
        {SN_FEATURE_SPECULAR, {"ior", values->ior}},
        {SN_FEATURE_SPECULAR, {"specular", values->specular}},
        {SN_FEATURE_CLEARCOAT, {"clearcoat", values->clearcoat}},
        {SN_FEATURE_SHEEN, {"sheen", SN_MAX(sheen.x, SN_MAX(sheen.y, sheen.z))}},
        {SN_FEATURE_TRANSMISSION, {"transmission", values->transmission}},
        {SN_FEATURE_VOLUME, {"thickness", values->thickness}},
        {SN_FEATURE_DISPERSION, {"dispersion", values->dispersion}},
        {SN_FEATURE_IRIDESCENCE, {"iridescence", values->iridescence}},
        {SN_FEATURE_ANISOTROPY, {"anisotropy", values->anisotropy}},
        {SN_FEATURE_DIFFUSE_TRANSMISSION, {"diffuse_transmission", values->diffuse_transmission}},
    };
    for (size_t i = 0; i < SN_COUNT_OF(all); i++) {
        if (material->features & all[i].feature) {
            *next++ = all[i].chief;
        }
    }
}

static entry describe_material(const sn_model* model, uint32_t index) {
    const sn_material* material = sn_model_get_material(model, (sn_material_id){index});
    uint32_t texture_count = 0;
    for (int map = 0; map < SN_MAP_COUNT; map++) {
        texture_count += material->maps[map].texture.index != SN_NONE;
    }
    static const char* const types[] = {[SN_SHADING_PBR] = "pbr",
                                        [SN_SHADING_UNLIT] = "unlit",
                                        [SN_SHADING_BLINN_PHONG] = "blinn-phong",
                                        [SN_SHADING_SPECULAR_GLOSSINESS] = "specular-glossiness"};
    entry item = {.name = material->name, {{"textures", texture_count}}, types[material->shading]};
    fact* next = item.facts + 1;
    if (material->shading == SN_SHADING_SPECULAR_GLOSSINESS) {
        *next++ = (fact){"glossiness", material->values.glossiness};
    } else {
        *next++ = (fact){"metallic", material->values.metallic};
        *next++ = (fact){"roughness", material->values.roughness};
    }
    if (material->values.emissive_strength != 1) {
        *next++ = (fact){"emissive_strength", material->values.emissive_strength};
    }
    if (material->shading == SN_SHADING_PBR) {
        add_feature_facts(material, next);
    }
    return item;
}

static entry describe_image(const sn_model* model, uint32_t index) {
    const sn_model_image* image = sn_model_get_image(model, (sn_image_id){index});
    sn_pixel_format format = image->image.format;
    return (entry){.name = image->name,
                   {{"width", image->image.width}, {"height", image->image.height}},
                   format == SN_PIXEL_BC7   ? "bc7"
                   : format == SN_PIXEL_BC5 ? "bc5"
                                            : NULL};
}

static entry describe_skin(const sn_model* model, uint32_t index) {
    const sn_skin* skin = sn_model_get_skin(model, (sn_skin_id){index});
    return (entry){.name = skin->name, {{"joints", skin->joint_count}}};
}

static entry describe_clip(const sn_model* model, uint32_t index) {
    const sn_clip* clip = sn_model_get_clip(model, (sn_clip_id){index});
    return (entry){.name = clip->name,
                   {{"duration", clip->duration}, {"channels", sn_clip_get_channel_count(clip)}}};
}

static entry describe_camera(const sn_model* model, uint32_t index) {
    const sn_camera* camera = sn_model_get_camera(model, (sn_camera_id){index});
    return camera->projection == SN_PERSPECTIVE
               ? (entry){.name = camera->name, {{"fov_degrees", camera->fov_y * 180 / SN_PI}}}
               : (entry){.name = camera->name,
                         {{"width", 2 * camera->half_size.x}, {"height", 2 * camera->half_size.y}}};
}

static entry describe_light(const sn_model* model, uint32_t index) {
    static const char* const types[] = {
        [SN_LIGHT_DIRECTIONAL] = "directional", [SN_LIGHT_POINT] = "point", [SN_LIGHT_SPOT] = "spot"};
    const sn_light* light = sn_model_get_light(model, (sn_light_id){index});
    return (entry){.name = light->name,
                   .type = types[light->type],
                   .facts = {{"intensity", light->intensity},
                             {"red", light->color.x},
                             {"green", light->color.y},
                             {"blue", light->color.z},
                             {light->range > 0 ? "range" : NULL, light->range}}};
}

static entry describe_variant(const sn_model* model, uint32_t index) {
    return (entry){.name = sn_model_get_variant(model, (sn_variant_id){index})->name};
}

static summary summarize(const subject* s, sn_box bounds) {
    const sn_model_counts* counts = sn_model_get_counts(s->model);
    const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
    geometry drawn = {0};
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const sn_node* node = sn_model_get_node(s->model, scene->nodes[i]);
        add_mesh_geometry(&drawn, s->model, sn_model_get_mesh(s->model, node->mesh), node);
    }
    uint64_t joint_count = 0, image_bytes = 0;
    for (uint32_t i = 0; i < counts->skins; i++) {
        joint_count += sn_model_get_skin(s->model, (sn_skin_id){i})->joint_count;
    }
    for (uint32_t i = 0; i < counts->images; i++) {
        image_bytes += sn_image_get_byte_count(&sn_model_get_image(s->model, (sn_image_id){i})->image);
    }
    return (summary){
        .sections = {{"scenes", counts->scenes, describe_scene},
                     {"meshes", counts->meshes, describe_mesh},
                     {"materials", counts->materials, describe_material},
                     {"images", counts->images, describe_image},
                     {"skins", counts->skins, describe_skin},
                     {"clips", counts->clips, describe_clip},
                     {"cameras", counts->cameras, describe_camera},
                     {"lights", counts->lights, describe_light},
                     {"variants", counts->variants, describe_variant}},
        .totals = {{"nodes", counts->nodes},
                   {"joints", joint_count},
                   {"vertices", drawn.vertices},
                   {"triangles", drawn.triangles},
                   {"lines", drawn.lines},
                   {"points", drawn.points},
                   {"textures", counts->textures},
                   {"image_bytes", image_bytes}},
        .bounds = bounds,
    };
}

static void write_section(sn_json_writer* json, const sn_model* model, const section* list) {
    sn_json_begin_array(json, list->key);
    for (uint32_t i = 0; i < list->count; i++) {
        entry item = list->describe(model, i);
        sn_json_begin_object(json, NULL);
        sn_json_write_string(json, "name", item.name);
        if (item.type) {
            sn_json_write_string(json, "type", item.type);
        }
        for (size_t f = 0; f < SN_COUNT_OF(item.facts) && item.facts[f].key; f++) {
            double value = item.facts[f].value;
            if (value > 1 << 24 || value < 0) {
                sn_json_write_double(json, item.facts[f].key, value);
            } else {
                sn_json_write_float(json, item.facts[f].key, (float)value);
            }
        }
        sn_json_end_object(json);
    }
    sn_json_end_array(json);
}

static void write_warnings(sn_json_writer* json, const sn_model* model) {
    sn_json_begin_array(json, "warnings");
    for (uint32_t i = 0; i < sn_model_get_counts(model)->warnings; i++) {
        const sn_diagnostic* warning = sn_model_get_warning(model, i);
        sn_json_begin_object(json, NULL);
        sn_json_write_string(json, "code", sn_status_get_name(warning->code));
        sn_json_write_string(json, "pointer", warning->pointer);
        sn_json_write_string(json, "message", warning->message);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);
}

static void write_summary(const subject* s, const summary* all) {
    const sn_model_asset* asset = sn_model_get_asset(s->model);
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_write_string(&json, "file", s->name);
    sn_json_write_string(&json, "generator", asset->generator);
    sn_json_write_string(&json, "copyright", asset->copyright);
    sn_json_write_integer(&json, "default_scene", asset->default_scene.index);
    for (size_t i = 0; i < SN_COUNT_OF(all->sections); i++) {
        write_section(&json, s->model, &all->sections[i]);
    }
    write_metadata(&json, s->model);
    sn_json_begin_object(&json, "totals");
    for (size_t i = 0; i < SN_COUNT_OF(all->totals); i++) {
        sn_json_write_integer(&json, all->totals[i].key, (int64_t)all->totals[i].value);
    }
    sn_json_end_object(&json);
    write_bounds(&json, all->bounds);
    write_warnings(&json, s->model);
    sn_json_end_object(&json);
}

static void print_section(const sn_model* model, const section* list) {
    printf("\n%s\n", list->key);
    for (uint32_t i = 0; i < list->count; i++) {
        entry item = list->describe(model, i);
        printf("%4u  %-24s", i, item.name[0] ? make_safe(item.name).text : "(no name)");
        if (item.type) {
            printf("  %s", item.type);
        }
        for (size_t f = 0; f < SN_COUNT_OF(item.facts) && item.facts[f].key; f++) {
            double value = item.facts[f].value;
            printf("  %s %.*g", item.facts[f].key, value < 1000 ? 4 : 12, value);
        }
        printf("\n");
    }
}

static void print_summary(const subject* s, const summary* all) {
    const sn_model_asset* asset = sn_model_get_asset(s->model);
    printf("file       %s\n", make_safe(s->name).text);
    if (asset->generator[0]) {
        printf("generator  %s\n", make_safe(asset->generator).text);
    }
    if (asset->copyright[0]) {
        printf("copyright  %s\n", make_safe(asset->copyright).text);
    }
    print_bounds(all->bounds);
    printf("warnings   %u\n", sn_model_get_counts(s->model)->warnings);
    for (size_t i = 0; i < SN_COUNT_OF(all->sections); i++) {
        if (all->sections[i].count > 0) {
            print_section(s->model, &all->sections[i]);
        }
    }
    print_metadata(s->model);
    printf("\ntotals\n");
    for (size_t i = 0; i < SN_COUNT_OF(all->totals); i++) {
        if (all->totals[i].value > 0) {
            printf("      %-12s %" PRIu64 "\n", all->totals[i].key, all->totals[i].value);
        }
    }
}

static void show_info(const subject* s, const sn_measure* measure, bool as_json) {
    summary all = summarize(s, measure->bounds);
    (as_json ? write_summary : print_summary)(s, &all);
}

exit_status run_info(int argc, char** argv) {
    cli line = {
        .command = "info",
        .operands = "FILE",
        .about =
            "Loads and checks the whole file, images included, and lists its contents, totals and warnings.\n"
            "Vertices, triangles, lines and points are totalled over the scene, hidden or not. Needs no GPU.",
        .examples = "sinew info Fox.gltf\n"
                    "sinew info upload/model.gltf --root upload --json",
        .needs_file = true,
    };
    return subject_inspect(&line, argc, argv, show_info);
}
