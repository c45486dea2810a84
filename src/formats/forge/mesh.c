// .fmesh: each submesh of the finest level becomes a primitive, with the run of vertices that it uses.
#include "formats/forge/forge.h"

#include "model/finish.h"

typedef struct mesh_file {
    sn_forge_mesh_header header;
    const sn_forge_submesh* submeshes; // of the finest level
    const uint8_t* vertices;
    const uint32_t* indices;
    uint32_t morph_mask;
    const uint8_t* offsets; // of the morph targets
} mesh_file;

static bool read_header(sn_forge* forge, sn_forge_file* file, sn_forge_mesh_header* header) {
    uint32_t version = sn_forge_begin(forge, file, "FMSH", 2, 3);
    uint32_t known_flags =
        version == 2 ? SN_FORGE_TANGENTS : SN_FORGE_TANGENTS | SN_FORGE_SKINNED | SN_FORGE_MORPHS;
    return sn_forge_take_record(forge, file, header, sizeof *header, "counts") &&
           sn_forge_require(forge, (header->flags & ~known_flags) == 0, SN_ERROR_INVALID_VALUE,
                            "the flags %u are not those of a mesh of version %u", header->flags, version) &&
           sn_forge_require(forge, header->stride == sn_forge_get_stride(header->flags),
                            SN_ERROR_INVALID_VALUE, "the vertex stride is %u, but the flags call for %u",
                            header->stride, sn_forge_get_stride(header->flags)) &&
           sn_forge_require(forge, header->level_count > 0 && header->submesh_count > 0,
                            SN_ERROR_INVALID_VALUE, "the mesh has no level of detail, or no submesh") &&
           sn_forge_check_limit(forge, SN_MAX_OBJECTS, header->submesh_count, "submeshes");
}

// Returns the number of indices, which the file does not state.
static uint64_t read_levels(sn_forge* forge, sn_forge_file* file, mesh_file* mesh) {
    uint64_t index_count = 0;
    for (uint32_t level = 0; level < mesh->header.level_count && sn_forge_is_sound(forge); level++) {
        sn_forge_take(forge, file, 1, sizeof(float), "levels of detail");
        const sn_forge_submesh* submeshes = sn_forge_take_copy(forge, file, mesh->header.submesh_count,
                                                               sizeof *submeshes, "levels of detail");
        mesh->submeshes = level == 0 ? submeshes : mesh->submeshes;
        for (uint32_t i = 0; submeshes && i < mesh->header.submesh_count; i++) {
            sn_forge_require(forge, submeshes[i].index_count % 3 == 0 && submeshes[i].byte_offset % 4 == 0,
                             SN_ERROR_INVALID_VALUE, "submesh %u of level %u is not a run of whole triangles",
                             i, level);
            index_count =
                SN_MAX(index_count, (uint64_t)submeshes[i].byte_offset / 4 + submeshes[i].index_count);
        }
    }
    return index_count;
}

static void read_morphs(sn_forge* forge, sn_forge_file* file, mesh_file* mesh) {
    sn_forge_morph_header header;
    sn_forge_take_record(forge, file, &header, sizeof header, "morph targets");
    sn_forge_require(forge,
                     header.target_count > 0 && header.mask & SN_FORGE_MORPHS_POSITION && header.mask < 8,
                     SN_ERROR_INVALID_VALUE, "%u morph targets with the attribute mask %u are impossible",
                     header.target_count, header.mask);
    sn_forge_check_limit(forge, SN_MAX_MORPH_TARGETS, header.target_count, "morph targets");
    const sn_forge_target* targets =
        sn_forge_take_copy(forge, file, header.target_count, sizeof *targets, "morph targets");
    float* weights = sn_forge_alloc(forge, header.target_count, sizeof *weights);
    const char** names = sn_forge_alloc(forge, header.target_count, sizeof *names);
    for (uint32_t i = 0; sn_forge_is_sound(forge) && i < header.target_count; i++) {
        weights[i] = targets[i].weight;
        names[i] = sn_forge_keep_name(forge, &targets[i].name);
    }
    forge->morphs = (sn_mesh){.target_count = header.target_count, .weights = weights, .target_names = names};
    mesh->morph_mask = header.mask;
    mesh->offsets =
        sn_forge_take(forge, file, (uint64_t)header.target_count * mesh->header.vertex_count,
                      SN_MAX((size_t)__builtin_popcount(header.mask), 1) * sizeof(sn_vec3), "morph offsets");
}

// One member of `count` vertices, as an array. NULL if it is all zeros, which is how the format says absent.
static void* gather(sn_forge* forge, const uint8_t* first, size_t stride, uint32_t count, size_t size,
                    bool is_optional) {
    static const uint8_t zeros[sizeof(sn_vec4)] = {0};
    uint32_t zero_count = 0;
    while (is_optional && zero_count < count && memcmp(first + zero_count * stride, zeros, size) == 0) {
        zero_count++;
    }
    if (is_optional && zero_count == count) {
        sn_forge_charge(forge, count * size);
        return NULL;
    }
    uint8_t* array = sn_forge_alloc(forge, count, size);
    for (size_t i = 0; array && i < count; i++) {
        memcpy(array + i * size, first + i * stride, size);
    }
    return array;
}

static void gather_vertices(sn_forge* forge, const mesh_file* mesh, uint32_t first, sn_primitive* primitive) {
    size_t stride = mesh->header.stride;
    uint32_t count = primitive->vertex_count;
    const uint8_t* start = mesh->vertices + first * stride;
    primitive->positions = gather(forge, start, stride, count, sizeof(sn_vec3), false);
    primitive->normals =
        gather(forge, start + offsetof(sn_forge_vertex, normal), stride, count, sizeof(sn_vec3), true);
    primitive->uvs[0] =
        gather(forge, start + offsetof(sn_forge_vertex, uv), stride, count, sizeof(sn_vec2), true);
    const uint8_t* next = start + offsetof(sn_forge_vertex, tangent);
    if (mesh->header.flags & SN_FORGE_TANGENTS) {
        primitive->tangents = gather(forge, next, stride, count, sizeof(sn_vec4), true);
        next += sizeof(sn_vec4);
    }
    if (mesh->header.flags & SN_FORGE_SKINNED) {
        size_t joints_size = SN_FORGE_INFLUENCES * sizeof(uint16_t);
        primitive->influence_count = SN_FORGE_INFLUENCES;
        primitive->joints = gather(forge, next, stride, count, joints_size, false);
        primitive->weights = gather(forge, next + joints_size, stride, count, sizeof(sn_vec4), false);
    }
}

static void gather_targets(sn_forge* forge, const mesh_file* mesh, uint32_t first, sn_primitive* primitive) {
    sn_morph_target* targets = sn_forge_alloc(forge, forge->morphs.target_count, sizeof *targets);
    size_t array_index = 0;
    for (uint32_t i = 0; targets && i < forge->morphs.target_count; i++) {
        const sn_vec3** arrays[] = {&targets[i].positions, &targets[i].normals, &targets[i].tangents};
        for (size_t bit = 0; bit < SN_COUNT_OF(arrays) && sn_forge_is_sound(forge); bit++) {
            if (mesh->morph_mask >> bit & 1) {
                size_t start = (array_index++ * mesh->header.vertex_count + first) * sizeof(sn_vec3);
                *arrays[bit] = gather(forge, mesh->offsets + start, sizeof(sn_vec3), primitive->vertex_count,
                                      sizeof(sn_vec3), true);
            }
        }
    }
    primitive->target_count = forge->morphs.target_count;
    primitive->targets = targets;
}

// Positive where the first corner's bitangent points along increasing v.
static float compare_bitangent(const sn_primitive* primitive, const uint32_t corners[3]) {
    sn_vec3 origin = primitive->positions[corners[0]];
    sn_vec3 to_b = sn_vec3_sub(primitive->positions[corners[1]], origin);
    sn_vec3 to_c = sn_vec3_sub(primitive->positions[corners[2]], origin);
    const sn_vec2* uvs = primitive->uvs[0];
    sn_vec2 b = {uvs[corners[1]].x - uvs[corners[0]].x, uvs[corners[1]].y - uvs[corners[0]].y};
    sn_vec2 c = {uvs[corners[2]].x - uvs[corners[0]].x, uvs[corners[2]].y - uvs[corners[0]].y};
    sn_vec3 along_v = sn_vec3_sub(sn_vec3_scale(to_c, b.x), sn_vec3_scale(to_b, c.x));
    sn_vec4 t = primitive->tangents[corners[0]];
    sn_vec3 bitangent = sn_vec3_cross(primitive->normals[corners[0]], sn_vec3_make(t.x, t.y, t.z));
    float agreement = sn_vec3_dot(bitangent, along_v) * t.w, area = b.x * c.y - b.y * c.x;
    return area > 0 ? agreement : area < 0 ? -agreement : 0;
}

// The tangents that forge-gpu generates have the other hand than glTF's, which it keeps, and no flag says
// which these are. So the triangles vote.
static void turn_tangents_to_gltf(const sn_primitive* primitive) {
    if (!primitive->tangents || !primitive->normals || !primitive->uvs[0]) {
        return;
    }
    int64_t votes = 0;
    for (size_t i = 0; i < primitive->index_count; i += 3) {
        float agreement = compare_bitangent(primitive, primitive->indices + i);
        votes += (agreement > 0) - (agreement < 0);
    }
    sn_vec4* tangents = (sn_vec4*)primitive->tangents;
    for (size_t i = 0; votes > 0 && i < primitive->vertex_count; i++) {
        tangents[i].w = -tangents[i].w;
    }
}

static void add_submesh(sn_forge* forge, const mesh_file* mesh, const sn_forge_submesh* submesh) {
    const uint32_t* given = mesh->indices + submesh->byte_offset / 4;
    uint32_t* indices = sn_forge_alloc(forge, submesh->index_count, sizeof *indices);
    if (!indices) {
        return;
    }
    uint32_t first = submesh->index_count > 0 ? UINT32_MAX : 0, end = 0;
    for (size_t i = 0; i < submesh->index_count; i++) {
        first = SN_MIN(first, given[i]);
        end = SN_MAX(end, given[i] + 1);
    }
    for (size_t i = 0; i < submesh->index_count; i++) {
        indices[i] = given[i] - first;
    }
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.material.index = forge->has_materials ? submesh->material : SN_NONE;
    primitive.vertex_count = end - first;
    primitive.index_count = submesh->index_count;
    primitive.indices = indices;
    gather_vertices(forge, mesh, first, &primitive);
    gather_targets(forge, mesh, first, &primitive);
    if (sn_forge_is_sound(forge)) {
        turn_tangents_to_gltf(&primitive);
        sn_builder_add_primitive(forge->builder, &primitive);
    }
    if (!forge->has_materials && submesh->material != SN_NONE) {
        sn_builder_warn(forge->builder, SN_WARNING_CONTENT_IGNORED, NULL,
                        "the mesh names materials, but the set has no .fmat; the default material stands in");
    }
}

void sn_forge_read_mesh(sn_forge* forge, sn_forge_file* file) {
    mesh_file mesh = {0};
    if (!read_header(forge, file, &mesh.header)) {
        return;
    }
    uint64_t index_count = read_levels(forge, file, &mesh);
    mesh.vertices = sn_forge_take(forge, file, mesh.header.vertex_count, mesh.header.stride, "vertices");
    mesh.indices = sn_forge_take_copy(forge, file, index_count, sizeof *mesh.indices, "indices");
    sn_forge_require(forge, sn_indices_are_below(mesh.indices, index_count, mesh.header.vertex_count),
                     SN_ERROR_OUT_OF_BOUNDS, "an index refers to a vertex beyond the %u that there are",
                     mesh.header.vertex_count);
    if (mesh.header.flags & SN_FORGE_MORPHS) {
        read_morphs(forge, file, &mesh);
    }
    for (uint32_t i = 0; i < mesh.header.submesh_count && sn_forge_is_sound(forge); i++) {
        add_submesh(forge, &mesh, &mesh.submeshes[i]);
    }
}
