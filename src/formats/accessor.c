// Converting accessors' elements. Each pairing of component and result gets a loop of its own by inlining.
#include <sinew/accessor.h>

#include "base/memory.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "components are read in the machine's byte order");

typedef struct element_shape {
    uint8_t rows, columns;
} element_shape;

static element_shape get_shape(sn_element element) {
    static const element_shape shapes[] = {{1, 1}, {2, 1}, {3, 1}, {4, 1}, {2, 2}, {3, 3}, {4, 4}};
    return (unsigned)element <= SN_ELEMENT_MAT4 ? shapes[element] : (element_shape){0, 0};
}

SN_ALWAYS_INLINE size_t get_size(sn_scalar component) {
    switch (component) {
    case SN_SCALAR_I8:
    case SN_SCALAR_U8:
        return 1;
    case SN_SCALAR_I16:
    case SN_SCALAR_U16:
        return 2;
    case SN_SCALAR_U32:
    case SN_SCALAR_F32:
        return 4;
    }
    return 0;
}

size_t sn_scalar_get_byte_count(sn_scalar component) {
    return get_size(component);
}

uint32_t sn_element_get_width(sn_element element) {
    element_shape shape = get_shape(element);
    return (uint32_t)shape.rows * shape.columns;
}

static size_t get_column_size(element_shape shape, sn_scalar component) {
    size_t size = shape.rows * get_size(component);
    return shape.columns > 1 ? (size + 3) / 4 * 4 : size;
}

size_t sn_element_get_byte_count(sn_element element, sn_scalar component) {
    element_shape shape = get_shape(element);
    return shape.columns * get_column_size(shape, component);
}

uint64_t sn_accessor_get_byte_count(const sn_accessor* accessor) {
    uint64_t size = sn_element_get_byte_count(accessor->element, accessor->component), total;
    if (accessor->count == 0) {
        return 0;
    }
    bool overflows =
        __builtin_mul_overflow(accessor->stride ? accessor->stride : size, accessor->count - 1, &total) ||
        __builtin_add_overflow(total, size, &total);
    return overflows ? UINT64_MAX : total;
}

typedef union component_value {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    uint32_t u32;
    float f32;
} component_value;

SN_ALWAYS_INLINE component_value load_component(sn_scalar component, const void* bytes) {
    component_value value = {.u32 = 0};
    memcpy(&value, bytes, get_size(component));
    return value;
}

// The lowest signed integer lies just below -1.
SN_ALWAYS_INLINE float scale_integer(float value, bool normalized, float largest) {
    return !normalized ? value : value < -largest ? -1 : value / largest;
}

SN_ALWAYS_INLINE float read_float(sn_scalar component, bool normalized, const void* bytes) {
    component_value value = load_component(component, bytes);
    switch (component) {
    case SN_SCALAR_I8:
        return scale_integer(value.i8, normalized, INT8_MAX);
    case SN_SCALAR_U8:
        return scale_integer(value.u8, normalized, UINT8_MAX);
    case SN_SCALAR_I16:
        return scale_integer(value.i16, normalized, INT16_MAX);
    case SN_SCALAR_U16:
        return scale_integer(value.u16, normalized, UINT16_MAX);
    case SN_SCALAR_U32:
        return scale_integer((float)value.u32, normalized, (float)UINT32_MAX);
    case SN_SCALAR_F32:
        return value.f32;
    }
    return 0;
}

float sn_scalar_read_float(sn_scalar component, bool normalized, const void* bytes) {
    return read_float(component, normalized, bytes);
}

// `run_count` runs of `run_length` adjacent components. Strides are in bytes.
typedef struct conversion {
    const uint8_t* source;
    uint8_t* target;
    size_t source_stride, target_stride;
    size_t run_count, run_length;
    bool normalized;
} conversion;

SN_ALWAYS_INLINE void convert_runs(conversion job, sn_scalar from, sn_scalar to) {
    size_t from_size = get_size(from), to_size = get_size(to);
    for (size_t run = 0; run < job.run_count; run++) {
        const uint8_t* source = job.source + run * job.source_stride;
        uint8_t* target = job.target + run * job.target_stride;
        for (size_t i = 0; i < job.run_length; i++) {
            component_value value = load_component(from, source + i * from_size);
            if (to == SN_SCALAR_F32) {
                value.f32 = read_float(from, job.normalized, source + i * from_size);
            }
            memcpy(target + i * to_size, &value, to_size);
        }
    }
}

SN_ALWAYS_INLINE void copy_runs_of(conversion job, size_t size) {
    for (size_t run = 0; run < job.run_count; run++) {
        memcpy(job.target + run * job.target_stride, job.source + run * job.source_stride, size);
    }
}

static void copy_runs(conversion job, size_t size) {
    if (size == 8) {
        copy_runs_of(job, 8);
    } else if (size == 12) {
        copy_runs_of(job, 12);
    } else if (size == 16) {
        copy_runs_of(job, 16);
    } else {
        copy_runs_of(job, size);
    }
}

// Most indices take this path. Compilers turn a loop of constant length into SIMD.
static void widen_u16_run(conversion job) {
    uint16_t narrow[8];
    uint32_t wide[8];
    for (; job.run_length >= 8; job.run_length -= 8, job.source += sizeof narrow, job.target += sizeof wide) {
        memcpy(narrow, job.source, sizeof narrow);
        for (size_t i = 0; i < 8; i++) {
            wide[i] = narrow[i];
        }
        memcpy(job.target, wide, sizeof wide);
    }
    convert_runs(job, SN_SCALAR_U16, SN_SCALAR_U32);
}

static void convert(conversion job, sn_scalar from, sn_scalar to) {
    if (job.source_stride == job.run_length * get_size(from) &&
        job.target_stride == job.run_length * get_size(to)) {
        job.run_length *= job.run_count;
        job.run_count = 1;
    }
    if (from == to) {
        copy_runs(job, job.run_length * get_size(to));
    } else if (to == SN_SCALAR_U16) {
        convert_runs(job, SN_SCALAR_U8, SN_SCALAR_U16);
    } else if (to == SN_SCALAR_U32 && from == SN_SCALAR_U8) {
        convert_runs(job, SN_SCALAR_U8, SN_SCALAR_U32);
    } else if (to == SN_SCALAR_U32 && job.run_count == 1) {
        widen_u16_run(job);
    } else if (to == SN_SCALAR_U32) {
        convert_runs(job, SN_SCALAR_U16, SN_SCALAR_U32);
    } else if (from == SN_SCALAR_I8) {
        convert_runs(job, SN_SCALAR_I8, SN_SCALAR_F32);
    } else if (from == SN_SCALAR_U8) {
        convert_runs(job, SN_SCALAR_U8, SN_SCALAR_F32);
    } else if (from == SN_SCALAR_I16) {
        convert_runs(job, SN_SCALAR_I16, SN_SCALAR_F32);
    } else if (from == SN_SCALAR_U16) {
        convert_runs(job, SN_SCALAR_U16, SN_SCALAR_F32);
    } else {
        convert_runs(job, SN_SCALAR_U32, SN_SCALAR_F32);
    }
}

static bool read_values(const sn_accessor* accessor, sn_scalar to, void* values, size_t values_stride) {
    static const uint8_t zeros[sizeof(float[4][4])];
    element_shape shape = get_shape(accessor->element);
    size_t width = sn_element_get_width(accessor->element), to_size = get_size(to);
    size_t size = sn_element_get_byte_count(accessor->element, accessor->component);
    if (size == 0 || (values_stride != 0 && values_stride < width)) {
        return false;
    }
    size_t column_size = get_column_size(shape, accessor->component);
    bool padded = size != width * get_size(accessor->component);
    const uint8_t* source = accessor->data ? accessor->data : zeros;
    conversion job = {
        .source_stride = !accessor->data    ? 0
                         : accessor->stride ? accessor->stride
                                            : size,
        .target_stride = (values_stride ? values_stride : width) * to_size,
        .run_count = accessor->count,
        .run_length = padded ? shape.rows : width,
        .normalized = accessor->normalized,
    };
    for (size_t column = 0; accessor->count > 0 && column < (padded ? shape.columns : 1); column++) {
        job.source = source + column * column_size;
        job.target = (uint8_t*)values + column * shape.rows * to_size;
        convert(job, accessor->component, to);
    }
    return true;
}

bool sn_accessor_read_floats(const sn_accessor* accessor, float* values, size_t values_stride) {
    return read_values(accessor, SN_SCALAR_F32, values, values_stride);
}

static bool fits_u16(sn_scalar component) {
    return component == SN_SCALAR_U8 || component == SN_SCALAR_U16;
}

bool sn_accessor_read_u32(const sn_accessor* accessor, uint32_t* values, size_t values_stride) {
    return (fits_u16(accessor->component) || accessor->component == SN_SCALAR_U32) &&
           read_values(accessor, SN_SCALAR_U32, values, values_stride);
}

bool sn_accessor_read_u16(const sn_accessor* accessor, uint16_t* values, size_t values_stride) {
    return fits_u16(accessor->component) && read_values(accessor, SN_SCALAR_U16, values, values_stride);
}
