// Writing a frame's material values in the form that values.glsl reads.
#include "render/renderer.h"

#include "model/uv_transform.h"

#include <math.h>
#include <string.h>

_Static_assert(TEXTURE_LAYER_SHIFT == SN_TEXTURE_LAYER_SHIFT, "shaders read instances as frames hold them");

enum {
    VALUES_PER_RANGE = 2048
};

// Stand in for infinity, and leave room to compute with.
#define ENDLESS_IOR 1e6f
#define MOST_ABSORPTION 1e30f

// Each set of values has its core cells, and after all of those, `extra_cells` more: its extensions' and then
// its UV transforms'. A frame without either uploads neither.
typedef struct value_upload {
    const sn_material_values* values;
    uint32_t count;
    uint32_t extension_cells, uv_map_count, extra_cells;
    sn_vec4* staged;
} value_upload;

static sn_vec4 make_cell(sn_vec3 first, float last) {
    return (sn_vec4){first.x, first.y, first.z, last};
}

// For a unit of distance, in Beer's law.
static float get_absorption(float color, float distance) {
    return distance > 0 && color < 1 ? fminf(-logf(fmaxf(color, 0)) / distance, MOST_ABSORPTION) : 0;
}

static void write_extensions(const sn_material_values* values, sn_vec4* cells) {
    sn_vec3 color = values->attenuation_color;
    float distance = values->attenuation_distance;
    float ior = values->ior == 0 ? ENDLESS_IOR : fminf(fmaxf(values->ior, 1), ENDLESS_IOR);

    cells[CELL_SPECULAR] = make_cell(values->specular_color, values->specular);
    cells[CELL_REFRACTION] = (sn_vec4){ior, values->transmission, values->thickness, values->dispersion};
    cells[CELL_ABSORPTION] = (sn_vec4){get_absorption(color.x, distance), get_absorption(color.y, distance),
                                       get_absorption(color.z, distance), values->glossiness};
    cells[CELL_CLEARCOAT] =
        (sn_vec4){values->clearcoat, values->clearcoat_roughness, values->clearcoat_normal_scale, 0};
    cells[CELL_SHEEN] = make_cell(values->sheen_color, values->sheen_roughness);
    cells[CELL_IRIDESCENCE] = (sn_vec4){values->iridescence, values->iridescence_ior,
                                        values->iridescence_thickness_min, values->iridescence_thickness_max};
    cells[CELL_ANISOTROPY] = (sn_vec4){cosf(values->anisotropy_rotation), sinf(values->anisotropy_rotation),
                                       values->anisotropy, 0};
    cells[CELL_DIFFUSE_TRANSMISSION] =
        make_cell(values->diffuse_transmission_color, values->diffuse_transmission);
}

static void write_core(const sn_material_values* values, const uint32_t links[4], sn_vec4* cells) {
    cells[CELL_BASE_COLOR] = values->base_color;
    cells[CELL_EMISSIVE] =
        make_cell(sn_vec3_scale(values->emissive, values->emissive_strength), values->metallic);
    cells[CELL_FINISH] =
        (sn_vec4){values->roughness, values->normal_scale, values->occlusion_strength, values->alpha_cutoff};
    memcpy(&cells[CELL_LINKS], links, sizeof *cells);
}

static void write_values(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const value_upload* job = data;
    for (uint32_t i = begin; i < end; i++) {
        const sn_material_values* values = &job->values[i];
        uint32_t first_extension = job->count * CORE_CELLS + i * job->extra_cells;
        uint32_t first_uv = first_extension + job->extension_cells;
        write_core(values, (uint32_t[]){first_extension, first_uv, values->texture_layer, 0},
                   job->staged + (size_t)i * CORE_CELLS);
        if (job->extension_cells > 0) {
            write_extensions(values, job->staged + first_extension);
        }
        for (size_t map = 0; map < job->uv_map_count; map++) {
            sn_uv_matrix matrix = sn_uv_transform_get_matrix(&values->uv_transforms[map]);
            memcpy(job->staged + first_uv + map * CELLS_PER_UV_TRANSFORM, &matrix, sizeof matrix);
        }
    }
}

void sn_renderer_upload_values(sn_renderer* renderer, const sn_frame* frame) {
    value_upload job = {
        .values = frame->values.items,
        .count = frame->values.count,
        .extension_cells = renderer->plan.has_extensions ? EXTENSION_CELLS : 0,
        .uv_map_count = renderer->plan.uv_map_count,
    };
    job.extra_cells = job.extension_cells + job.uv_map_count * CELLS_PER_UV_TRANSFORM;
    if (job.count > 1u << TEXTURE_LAYER_SHIFT) {
        sn_diagnostic_set(&renderer->failure, SN_ERROR_LIMIT,
                          "the frame has %u sets of material values, and the most is %u", job.count,
                          1u << TEXTURE_LAYER_SHIFT);
    }
    uint64_t bytes = (uint64_t)job.count * (CORE_CELLS + job.extra_cells) * sizeof(sn_vec4);
    sn_gpu_buffer* buffer = sn_renderer_bind_buffer(renderer, SN_BUFFER_VALUES, bytes);
    job.staged = buffer && bytes > 0 ? sn_gpu_write_buffer(renderer->gpu, buffer, 0, bytes) : NULL;
    if (job.staged) {
        sn_context_parallel_for(renderer->context, job.count, VALUES_PER_RANGE, write_values, &job);
    }
}
