// .fmat, and the images that it names. Each distinct path becomes one image with one texture.
#include "formats/forge/forge.h"

#include "base/table.h"
#include "formats/load.h"
#include "image/codec.h"

typedef struct image_job {
    const char* path;
    sn_forge_file source;
    sn_image_file file; // no codec: there is nothing to decode
    sn_image image;     // no pixels: the builder makes a checkerboard
    sn_status status;
    sn_diagnostic problem;
} image_job;

typedef struct material_reader {
    sn_forge* forge;
    sn_json json;
    sn_table known_paths; // from a path's hash
    SN_ARRAY(image_job) jobs;
} material_reader;

// NULL if the member is absent or null.
static const sn_json_value* find(material_reader* r, const sn_json_value* object, const char* key,
                                 sn_json_type type) {
    static const char* const types[] = {[SN_JSON_BOOL] = "true or false",
                                        [SN_JSON_NUMBER] = "a number",
                                        [SN_JSON_STRING] = "a string",
                                        [SN_JSON_ARRAY] = "an array"};
    const sn_json_value* value = sn_json_find(&r->json, object, key);
    bool is_given = value && value->type != SN_JSON_NULL;
    return is_given && sn_forge_require(r->forge, value->type == type, SN_ERROR_INVALID_VALUE,
                                        "'%s' of material %u is not %s", key,
                                        r->forge->builder->model->materials.count, types[type])
               ? value
               : NULL;
}

static void read_numbers(material_reader* r, const sn_json_value* object, const sn_forge_key* key,
                         float* numbers) {
    const sn_json_value* value = find(r, object, key->name, key->width == 1 ? SN_JSON_NUMBER : SN_JSON_ARRAY);
    if (value && key->width == 1) {
        *numbers = sn_json_get_float(&r->json, value);
    } else if (value) {
        bool fits = sn_json_count_children(value) == key->width;
        SN_JSON_FOR_EACH (item, value) {
            fits &= item->type == SN_JSON_NUMBER;
        }
        if (sn_forge_require(r->forge, fits, SN_ERROR_INVALID_VALUE, "'%s' of material %u is not %u numbers",
                             key->name, r->forge->builder->model->materials.count, key->width)) {
            sn_json_get_floats(&r->json, value, numbers, key->width);
        }
    }
}

static uint32_t read_texture(material_reader* r, const sn_json_value* object, const char* key) {
    const sn_json_value* value = find(r, object, key, SN_JSON_STRING);
    sn_text path = value ? sn_json_get_string(&r->json, value) : (sn_text){"", 0};
    uint64_t hash = sn_hash(path.start, path.length, 0);
    uint32_t index = sn_table_find(&r->known_paths, &hash);
    if (path.length == 0 || index != SN_NONE) {
        return index;
    }
    image_job job = {.path = sn_forge_keep_text(r->forge, path)};
    index = r->jobs.count;
    // That is also more than the checkerboard takes, which may stand in for it.
    bool added = sn_forge_charge(r->forge, 8 * sizeof job) && sn_table_put(&r->known_paths, &hash, index) &&
                 SN_ARRAY_PUSH(r->forge->context, r->jobs, job);
    sn_forge_require(r->forge, added, SN_ERROR_OUT_OF_MEMORY, "out of memory");
    return index;
}

static void read_material(material_reader* r, const sn_json_value* object) {
    static const sn_forge_key keys[] = SN_FORGE_MATERIAL_KEYS;
    static const sn_forge_key cutoff = {"alpha_cutoff", 1, 0};
    static const char* const alpha_modes[] = SN_FORGE_ALPHA_MODES;
    sn_material material = SN_MATERIAL_INIT;
    sn_forge_require(r->forge, object->type == SN_JSON_OBJECT, SN_ERROR_INVALID_VALUE,
                     "a material is not an object");
    const sn_json_value* name = find(r, object, "name", SN_JSON_STRING);
    material.name = name ? sn_forge_keep_text(r->forge, sn_json_get_string(&r->json, name)) : NULL;
    for (const sn_forge_key* key = keys; key < keys + SN_COUNT_OF(keys); key++) {
        if (key->width > 0) {
            read_numbers(r, object, key, (float*)((char*)&material.values + key->place));
        } else {
            material.maps[key->place].texture.index = read_texture(r, object, key->name);
        }
    }
    read_numbers(r, object, &cutoff, &material.values.alpha_cutoff);
    const sn_json_value* mode = find(r, object, "alpha_mode", SN_JSON_STRING);
    for (sn_alpha_mode i = 0; mode && i < SN_COUNT_OF(alpha_modes); i++) {
        material.alpha_mode =
            sn_text_equals(sn_json_get_string(&r->json, mode), alpha_modes[i]) ? i : material.alpha_mode;
    }
    const sn_json_value* sides = find(r, object, "double_sided", SN_JSON_BOOL);
    material.double_sided = sides && sn_json_get_bool(&r->json, sides);
    if (sn_forge_charge(r->forge, sizeof material)) {
        sn_builder_add_material(r->forge->builder, &material);
    }
}

static void fetch_image(sn_forge* forge, image_job* job) {
    if (forge->options.skip_images) {
        job->status = sn_image_allocate(forge->context, SN_PIXEL_RGBA8, 1, 1, &job->image, &job->problem);
        if (job->status == SN_OK) {
            memset(job->image.pixels, UINT8_MAX, sn_image_get_byte_count(&job->image));
        }
        return;
    }
    sn_image_file file = {0};
    job->status = sn_forge_open(forge, (sn_text){job->path, strlen(job->path)}, &job->source, &job->problem);
    if (job->status == SN_OK) {
        job->status = sn_image_file_open(job->source.bytes, job->source.size, &forge->options.limits, &file,
                                         &job->problem);
    }
    if (job->status == SN_OK && file.codec->format != SN_PIXEL_RGBA8) {
        job->status =
            SN_FAIL(&job->problem, SN_ERROR_UNKNOWN_FORMAT, "the image is not PNG, JPEG, WebP or KTX2");
    }
    if (job->status == SN_OK) {
        sn_image shape = sn_image_file_describe(&file);
        sn_forge_charge(forge, sn_image_get_byte_count(&shape));
        job->file = file;
    }
}

static void decode_images(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    const material_reader* r = data;
    if (worker == 0) {
        sn_load_report(&r->forge->options, SN_LOAD_IMAGES, begin, r->jobs.count);
    }
    for (image_job* job = r->jobs.items + begin; job < r->jobs.items + end; job++) {
        if (job->file.codec) {
            job->status = sn_image_file_decode(r->forge->context, &job->file, &job->image, &job->problem);
        }
    }
}

// The builder takes the pixels even after a failure.
static void add_image(sn_forge* forge, image_job* job) {
    if (job->status == SN_ERROR_OUT_OF_MEMORY || job->status == SN_ERROR_LIMIT) {
        sn_forge_require(forge, false, job->status, "%s: %s", job->path, job->problem.message);
    } else if (job->status != SN_OK && sn_forge_is_sound(forge)) {
        sn_builder_warn_each(
            forge->builder, job->source.bytes ? SN_WARNING_IMAGE_UNREADABLE : SN_WARNING_IMAGE_MISSING, NULL,
            "%s: %s; a checkerboard stands in for the image", job->path, job->problem.message);
    }
    sn_forge_close(forge, &job->source);
    sn_model_image image = SN_MODEL_IMAGE_INIT;
    image.name = job->path;
    image.image = job->image;
    sn_texture texture = SN_TEXTURE_INIT;
    texture.image = sn_builder_add_image(forge->builder, &image);
    sn_builder_add_texture(forge->builder, &texture);
}

void sn_forge_read_materials(sn_forge* forge, sn_forge_file* file) {
    forge->has_materials = file->bytes != NULL;
    if (!forge->has_materials) {
        return;
    }
    material_reader r = {.forge = forge,
                         .known_paths = {.context = forge->context, .key_size = sizeof(uint64_t)}};
    const sn_json_value* materials = sn_forge_begin_json(forge, file, &r.json, "materials", SN_JSON_ARRAY);
    SN_JSON_FOR_EACH (object, materials) {
        read_material(&r, object);
    }
    for (uint32_t i = 0; i < r.jobs.count && sn_forge_is_sound(forge); i++) {
        fetch_image(forge, &r.jobs.items[i]);
    }
    if (sn_forge_is_sound(forge)) {
        sn_context_parallel_for(forge->context, r.jobs.count, 1, decode_images, &r);
    }
    for (uint32_t i = 0; i < r.jobs.count; i++) {
        add_image(forge, &r.jobs.items[i]);
    }
    sn_free(forge->context, r.jobs.items);
    sn_table_free(&r.known_paths);
    sn_json_free(&r.json);
}
