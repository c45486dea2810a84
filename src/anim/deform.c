// Morphing and skinning vertices: the checked way in, and the scalar version that is the tests' oracle.
#include "anim/deform.h"

#include "base/memory.h"
#include "base/simd.h"

static sn_mat4 get_vertex_matrix(const sn_deform_job* job, size_t vertex) {
    const sn_primitive* primitive = job->primitive;
    if (!job->deformation.skinned) {
        return *job->deformation.matrices;
    }
    sn_mat4 sum = {{0}};
    for (size_t influence = 0; influence < primitive->influence_count; influence++) {
        size_t at = vertex * primitive->influence_count + influence;
        for (int i = 0; i < 16; i++) {
            sum.m[i] += primitive->weights[at] * job->deformation.matrices[primitive->joints[at]].m[i];
        }
    }
    return sum;
}

static void add_offset(sn_vec3* value, const sn_vec3* offsets, size_t vertex, float weight) {
    if (offsets) {
        *value = sn_vec3_add(*value, sn_vec3_scale(offsets[vertex], weight));
    }
}

static sn_vec3 normalize_or_zero(sn_vec3 direction) {
    return sn_vec3_normalize(&direction) ? direction : (sn_vec3){0, 0, 0};
}

// By the cofactors, which are the inverse transpose times the determinant and exist where a scale is zero.
static sn_vec3 transform_normal(const sn_mat4* matrix, sn_vec3 normal) {
    float shrink = 1 / sn_mat4_get_magnification(matrix);
    sn_vec3 x = sn_mat4_transform_direction(matrix, (sn_vec3){shrink, 0, 0});
    sn_vec3 y = sn_mat4_transform_direction(matrix, (sn_vec3){0, shrink, 0});
    sn_vec3 z = sn_mat4_transform_direction(matrix, (sn_vec3){0, 0, shrink});
    sn_vec3 sum = sn_vec3_scale(sn_vec3_cross(y, z), normal.x);
    sum = sn_vec3_add(sum, sn_vec3_scale(sn_vec3_cross(z, x), normal.y));
    return sn_vec3_add(sum, sn_vec3_scale(sn_vec3_cross(x, y), normal.z));
}

static void deform_vertex(const sn_deform_job* job, uint32_t index) {
    const sn_primitive* primitive = job->primitive;
    size_t vertex = (size_t)job->first + index;
    sn_vec3 position = primitive->positions[vertex];
    sn_vec3 normal = primitive->normals ? primitive->normals[vertex] : (sn_vec3){0, 0, 0};
    sn_vec4 given = primitive->tangents ? primitive->tangents[vertex] : (sn_vec4){0, 0, 0, 0};
    sn_vec3 tangent = {given.x, given.y, given.z};
    const float* weights = job->deformation.weights;
    for (uint32_t target = 0; weights && target < primitive->target_count; target++) {
        add_offset(&position, primitive->targets[target].positions, vertex, weights[target]);
        add_offset(&normal, primitive->targets[target].normals, vertex, weights[target]);
        add_offset(&tangent, primitive->targets[target].tangents, vertex, weights[target]);
    }

    sn_mat4 matrix = get_vertex_matrix(job, vertex);
    float sign = sn_mat4_is_mirrored(&matrix) ? -1.0f : 1.0f;
    if (job->arrays.positions) {
        job->arrays.positions[index] = sn_mat4_transform_point(&matrix, position);
    }
    if (job->arrays.normals) {
        job->arrays.normals[index] =
            sn_vec3_scale(normalize_or_zero(transform_normal(&matrix, normal)), sign);
    }
    if (job->arrays.tangents) {
        tangent = normalize_or_zero(sn_mat4_transform_direction(&matrix, tangent));
        job->arrays.tangents[index] = (sn_vec4){tangent.x, tangent.y, tangent.z, given.w * sign};
    }
}

static void run(const sn_deform_job* job) {
#if defined(SN_HAS_AVX2_KERNELS)
    if (job->deformation.path == SN_ANIM_FASTEST && sn_simd_has_avx2()) {
        sn_deform_avx2(job);
        return;
    }
#endif
    if (job->deformation.path != SN_ANIM_SCALAR) {
        sn_deform_portable(job);
        return;
    }
    for (uint32_t index = 0; index < job->count; index++) {
        deform_vertex(job, index);
    }
}

uint32_t sn_primitive_deform(const sn_primitive* primitive, const sn_deformation* deformation, uint32_t first,
                             uint32_t count, const sn_vertex_arrays* arrays) {
    static const sn_mat4 identity = SN_MAT4_IDENTITY;
    if (first >= primitive->vertex_count) {
        return 0;
    }
    sn_deform_job job = {primitive, *deformation, first, SN_MIN(count, primitive->vertex_count - first),
                         *arrays};
    job.deformation.skinned &= deformation->matrices && primitive->influence_count > 0;
    job.deformation.matrices = deformation->matrices ? deformation->matrices : &identity;
    job.arrays.normals = primitive->normals ? arrays->normals : NULL;
    job.arrays.tangents = primitive->tangents ? arrays->tangents : NULL;
    run(&job);
    return job.count;
}
