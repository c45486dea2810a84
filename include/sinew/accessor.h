// Reading typed arrays laid out as glTF's accessors are: little-endian, with any stride and alignment.
#ifndef SINEW_ACCESSOR_H
#define SINEW_ACCESSOR_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The values are those of glTF's componentType.
typedef enum sn_scalar {
    SN_SCALAR_I8 = 5120,
    SN_SCALAR_U8 = 5121,
    SN_SCALAR_I16 = 5122,
    SN_SCALAR_U16 = 5123,
    SN_SCALAR_U32 = 5125,
    SN_SCALAR_F32 = 5126,
} sn_scalar;

typedef enum sn_element {
    SN_ELEMENT_SCALAR = 0,
    SN_ELEMENT_VEC2 = 1,
    SN_ELEMENT_VEC3 = 2,
    SN_ELEMENT_VEC4 = 3,
    SN_ELEMENT_MAT2 = 4,
    SN_ELEMENT_MAT3 = 5,
    SN_ELEMENT_MAT4 = 6,
} sn_element;

typedef struct sn_accessor {
    const void* data; ///< The first element. NULL: every component is zero.
    size_t stride;    ///< Bytes from one element to the next. 0: they are packed.
    uint32_t count;   ///< Elements.
    sn_element element;
    sn_scalar component;
    bool normalized; ///< As floats, unsigned integers span 0 to 1 and signed ones -1 to 1.
} sn_accessor;

/// 0 for an unknown component.
SN_API size_t sn_scalar_get_byte_count(sn_scalar component);

/// One component as a float; 0 for an unknown component.
SN_API float sn_scalar_read_float(sn_scalar component, bool normalized, const void* bytes);

/// Components in one element; 0 for an unknown element.
SN_API uint32_t sn_element_get_width(sn_element element);

/// Bytes in one element, where each column of a matrix is padded to a multiple of four; 0 if either is
/// unknown.
SN_API size_t sn_element_get_byte_count(sn_element element, sn_scalar component);

/// Bytes from the start of the first element to the end of the last, which `data` must hold. Saturates.
SN_API uint64_t sn_accessor_get_byte_count(const sn_accessor* accessor);

// These write every element, `values_stride` values apart (0: packed), and leave the values between alone.
// They return false, having written nothing, if the element or component is unknown or the stride is below
// the element's width.
SN_API bool sn_accessor_read_floats(const sn_accessor* accessor, float* values, size_t values_stride);

/// Also false unless the component is unsigned and fits the result. `normalized` is ignored.
SN_API bool sn_accessor_read_u32(const sn_accessor* accessor, uint32_t* values, size_t values_stride);
SN_API bool sn_accessor_read_u16(const sn_accessor* accessor, uint16_t* values, size_t values_stride);

#ifdef __cplusplus
}
#endif

#endif
