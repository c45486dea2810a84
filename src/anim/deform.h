// The implementations of sn_primitive_deform.
#pragma once

#include <sinew/deform.h>

// It has been checked: the vertices exist, there are matrices, and the primitive has what the arrays ask for.
typedef struct sn_deform_job {
    const sn_primitive* primitive;
    sn_deformation deformation;
    uint32_t first, count;
    sn_vertex_arrays arrays;
} sn_deform_job;

void sn_deform_portable(const sn_deform_job* job);
void sn_deform_avx2(const sn_deform_job* job);
