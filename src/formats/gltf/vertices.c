// A primitive's vertex attributes, skin influences and morph targets.
#include "formats/gltf/accessors.h"
#include "formats/gltf/properties.h"

#define INFLUENCES_PER_SET 4

static const sn_gltf_use vec2_use = {.elements = SN_GLTF_ALLOW(VEC2), .result = SN_SCALAR_F32};
static const sn_gltf_use vec3_use = {.elements = SN_GLTF_ALLOW(VEC3), .result = SN_SCALAR_F32};
static const sn_gltf_use vec4_use = {.elements = SN_GLTF_ALLOW(VEC4), .result = SN_SCALAR_F32};
static const sn_gltf_use any_use = {.result = SN_SCALAR_F32};
static const sn_gltf_use joint_use = {.elements = SN_GLTF_ALLOW(VEC4), .result = SN_SCALAR_U16};
static const sn_gltf_use weight_use = {
    .elements = SN_GLTF_ALLOW(VEC4), .result = SN_SCALAR_F32, .normalizes = true};
static const sn_gltf_use color_use = {SN_GLTF_ALLOW(VEC3) | SN_GLTF_ALLOW(VEC4), SN_SCALAR_F32,
                                      .widens_to_vec4 = true, .normalizes = true, .fourth = 1};
static const sn_gltf_use color_offset_use = {SN_GLTF_ALLOW(VEC3) | SN_GLTF_ALLOW(VEC4), SN_SCALAR_F32,
                                             .widens_to_vec4 = true, .normalizes = true, .fourth = 0};

typedef struct influence_set {
    sn_gltf_accessor* joints;
    sn_gltf_accessor* weights;
} influence_set;

// Several sets, interleaved. The last result is kept because a mesh's primitives often share their vertices.
typedef struct sn_gltf_influences {
    const influence_set* sets;
    uint32_t set_count;
    uint16_t* joints;
    float* weights;
} sn_gltf_influences;

typedef struct vertex_reader {
    sn_gltf* gltf;
    sn_primitive* primitive;
    sn_gltf_uv_sources uv_sources;
} vertex_reader;

// The n of a name such as TEXCOORD_n, or SN_NONE.
static uint32_t get_set_number(sn_text name, const char* prefix) {
    size_t start = strlen(prefix);
    if (name.length <= start || name.length > start + 9 || memcmp(name.start, prefix, start) != 0) {
        return SN_NONE;
    }
    uint32_t number = 0;
    for (size_t i = start; i < name.length; i++) {
        if (name.start[i] < '0' || name.start[i] > '9') {
            return SN_NONE;
        }
        number = number * 10 + (uint32_t)(name.start[i] - '0');
    }
    return number;
}

// The model's UV set that this attribute fills, or SN_NONE.
static uint32_t get_uv_set(const vertex_reader* reader, sn_text name) {
    uint32_t number = get_set_number(name, "TEXCOORD_");
    for (uint32_t set = 0; number != SN_NONE && set < SN_UV_SET_COUNT; set++) {
        if (reader->uv_sources.sets[set] == number) {
            return set;
        }
    }
    return SN_NONE;
}

static sn_gltf_accessor* find_attribute(const vertex_reader* reader, const sn_json_value* attribute,
                                        const sn_gltf_use* use) {
    sn_gltf_accessor* accessor = sn_gltf_find_accessor(reader->gltf, attribute, use);
    if (accessor && accessor->count != reader->primitive->vertex_count) {
        sn_text name = sn_json_get_key(&reader->gltf->json, attribute);
        sn_gltf_fail(reader->gltf, attribute, SN_ERROR_COUNT_MISMATCH,
                     "%.*s has a count of %u, but the primitive has %u vertices", SN_GLTF_QUOTE(name),
                     accessor->count, reader->primitive->vertex_count);
        return NULL;
    }
    return accessor;
}

static const void* decode_attribute(const vertex_reader* reader, const sn_json_value* attribute,
                                    const sn_gltf_use* use) {
    return sn_gltf_decode(reader->gltf, find_attribute(reader, attribute, use), use);
}

// The same numbers as 16-bit integers, in scratch memory. NULL after any failure.
static sn_gltf_accessor* narrow_joints(sn_gltf* gltf, const sn_json_value* attribute,
                                       const sn_gltf_accessor* stored) {
    size_t total = (size_t)stored->count * INFLUENCES_PER_SET;
    float* numbers = sn_gltf_alloc_scratch(gltf, total, sizeof *numbers);
    uint16_t* joints = sn_gltf_alloc_scratch(gltf, total, sizeof *joints);
    sn_gltf_accessor* narrowed = sn_gltf_alloc_scratch(gltf, 1, sizeof *narrowed);
    if (!narrowed) {
        return NULL;
    }
    sn_gltf_decode_into(gltf, stored, &vec4_use, numbers, INFLUENCES_PER_SET);
    for (size_t i = 0; i < total; i++) {
        joints[i] = numbers[i] >= 0 && numbers[i] <= UINT16_MAX ? (uint16_t)numbers[i] : 0;
        if (joints[i] != numbers[i]) {
            sn_gltf_fail(gltf, attribute, SN_ERROR_INVALID_VALUE,
                         "vertex %zu has a joint that is not a whole number from 0 to 65535",
                         i / INFLUENCES_PER_SET);
            return NULL;
        }
    }
    sn_gltf_warn(gltf, attribute, SN_GLTF_JOINT_TYPE,
                 "the joints have component type %d, not unsigned bytes or shorts; they were converted",
                 (int)stored->component);
    *narrowed = (sn_gltf_accessor){.data = (const uint8_t*)joints,
                                   .count = stored->count,
                                   .element = SN_ELEMENT_VEC4,
                                   .component = SN_SCALAR_U16};
    return narrowed;
}

// Some exporters store joints as floats or as 32-bit integers.
static sn_gltf_accessor* find_joints(const vertex_reader* reader, const sn_json_value* attribute) {
    uint32_t index = sn_gltf_to_index(reader->gltf, attribute, SN_GLTF_ACCESSOR);
    sn_scalar component =
        index == SN_NONE ? SN_SCALAR_U8 : (sn_scalar)reader->gltf->accessors[index].component;
    if (component == SN_SCALAR_U8 || component == SN_SCALAR_U16) {
        return find_attribute(reader, attribute, &joint_use);
    }
    sn_gltf_accessor* stored = find_attribute(reader, attribute, &vec4_use);
    sn_gltf_details* details = stored ? sn_gltf_make_details(reader->gltf, stored) : NULL;
    if (details && !details->as_joints) {
        details->as_joints = narrow_joints(reader->gltf, attribute, stored);
    }
    return details ? details->as_joints : NULL;
}

static const sn_gltf_influences* merge_influences(const vertex_reader* reader, const influence_set* sets,
                                                  uint32_t set_count) {
    sn_gltf* gltf = reader->gltf;
    const sn_gltf_influences* last = gltf->last_influences;
    if (last && last->set_count == set_count && memcmp(last->sets, sets, set_count * sizeof *sets) == 0) {
        return last;
    }
    size_t stride = (size_t)set_count * INFLUENCES_PER_SET, total = stride * reader->primitive->vertex_count;
    uint16_t* joints = sn_gltf_alloc(gltf, total, sizeof *joints);
    float* weights = sn_gltf_alloc(gltf, total, sizeof *weights);
    sn_gltf_influences* merged = sn_gltf_alloc_scratch(gltf, 1, sizeof *merged);
    if (!merged) {
        return NULL;
    }
    for (size_t i = 0; i < set_count; i++) {
        sn_gltf_decode_into(gltf, sets[i].joints, &joint_use, joints + i * INFLUENCES_PER_SET, stride);
        sn_gltf_decode_into(gltf, sets[i].weights, &weight_use, weights + i * INFLUENCES_PER_SET, stride);
    }
    *merged = (sn_gltf_influences){sets, set_count, joints, weights};
    gltf->last_influences = merged;
    return merged;
}

// Takes the sets from 0 up to the first that lacks its joints or its weights.
static void read_influences(const vertex_reader* reader, const sn_json_value* attributes,
                            uint32_t attribute_count) {
    sn_gltf* gltf = reader->gltf;
    sn_primitive* primitive = reader->primitive;
    influence_set* sets = sn_gltf_alloc_scratch(gltf, attribute_count, sizeof *sets);
    if (!sets) {
        return;
    }
    SN_JSON_FOR_EACH (attribute, attributes) {
        sn_text name = sn_json_get_key(&gltf->json, attribute);
        uint32_t joint_set = get_set_number(name, "JOINTS_"), weight_set = get_set_number(name, "WEIGHTS_");
        if (joint_set < attribute_count) {
            sets[joint_set].joints = find_joints(reader, attribute);
        } else if (weight_set < attribute_count) {
            sets[weight_set].weights = find_attribute(reader, attribute, &weight_use);
        }
    }
    uint32_t set_count = 0;
    while (set_count < attribute_count && sets[set_count].joints && sets[set_count].weights) {
        set_count++;
    }
    if (2 * set_count < attribute_count) {
        sn_gltf_warn(gltf, attributes, SN_GLTF_UNPAIRED_INFLUENCES,
                     "JOINTS_%u and WEIGHTS_%u are not both present; they and later sets were ignored",
                     set_count, set_count);
    }
    primitive->influence_count = set_count * INFLUENCES_PER_SET;
    const sn_gltf_influences* merged = set_count > 1 ? merge_influences(reader, sets, set_count) : NULL;
    primitive->joints = merged           ? merged->joints
                        : set_count == 1 ? sn_gltf_decode(gltf, sets->joints, &joint_use)
                                         : NULL;
    primitive->weights = merged           ? merged->weights
                         : set_count == 1 ? sn_gltf_decode(gltf, sets->weights, &weight_use)
                                          : NULL;
}

// Sets the array that the attribute fills. False if the primitive has none for it, or it must be kept by name
// too.
static bool read_drawn_attribute(const vertex_reader* reader, const sn_json_value* attribute, sn_text name) {
    sn_primitive* primitive = reader->primitive;
    uint32_t uv_set = get_uv_set(reader, name);
    if (uv_set != SN_NONE) {
        primitive->uvs[uv_set] = decode_attribute(reader, attribute, &vec2_use);
        return reader->uv_sources.sets[uv_set] == uv_set;
    }
    if (sn_text_equals(name, "NORMAL")) {
        primitive->normals = decode_attribute(reader, attribute, &vec3_use);
    } else if (sn_text_equals(name, "TANGENT")) {
        primitive->tangents = decode_attribute(reader, attribute, &vec4_use);
    } else if (sn_text_equals(name, "COLOR_0")) {
        primitive->colors = decode_attribute(reader, attribute, &color_use);
    } else {
        return sn_text_equals(name, "POSITION");
    }
    return true;
}

static sn_attribute read_named_attribute(const vertex_reader* reader, const sn_json_value* attribute,
                                         sn_text name) {
    sn_gltf_accessor* accessor = find_attribute(reader, attribute, &any_use);
    return (sn_attribute){sn_gltf_keep_text(reader->gltf, name),
                          accessor ? sn_element_get_width(accessor->element) : 0,
                          sn_gltf_decode(reader->gltf, accessor, &any_use)};
}

static void read_attributes(const vertex_reader* reader, const sn_json_value* attributes) {
    sn_primitive* primitive = reader->primitive;
    sn_attribute* named = NULL;
    uint32_t influence_attribute_count = 0;
    SN_JSON_FOR_EACH (attribute, attributes) {
        sn_text name = sn_json_get_key(&reader->gltf->json, attribute);
        if (get_set_number(name, "JOINTS_") != SN_NONE || get_set_number(name, "WEIGHTS_") != SN_NONE) {
            influence_attribute_count++;
        } else if (!read_drawn_attribute(reader, attribute, name)) {
            named = named ? named
                          : sn_gltf_alloc(reader->gltf, sn_json_count_children(attributes), sizeof *named);
            if (!named) {
                return;
            }
            named[primitive->attribute_count++] = read_named_attribute(reader, attribute, name);
        }
    }
    primitive->attributes = named;
    if (influence_attribute_count > 0) {
        read_influences(reader, attributes, influence_attribute_count);
    }
}

static sn_morph_target read_target(const vertex_reader* reader, const sn_json_value* object) {
    sn_morph_target target = {0};
    SN_JSON_FOR_EACH (attribute, object) {
        sn_text name = sn_json_get_key(&reader->gltf->json, attribute);
        uint32_t uv_set = get_uv_set(reader, name);
        if (uv_set != SN_NONE) {
            target.uvs[uv_set] = decode_attribute(reader, attribute, &vec2_use);
        } else if (sn_text_equals(name, "POSITION")) {
            target.positions = decode_attribute(reader, attribute, &vec3_use);
        } else if (sn_text_equals(name, "NORMAL")) {
            target.normals = decode_attribute(reader, attribute, &vec3_use);
        } else if (sn_text_equals(name, "TANGENT")) {
            target.tangents = decode_attribute(reader, attribute, &vec3_use);
        } else if (sn_text_equals(name, "COLOR_0")) {
            target.colors = decode_attribute(reader, attribute, &color_offset_use);
        } else {
            sn_gltf_to_index(reader->gltf, attribute, SN_GLTF_ACCESSOR);
        }
    }
    return target;
}

static void read_targets(const vertex_reader* reader, const sn_json_value* array) {
    uint32_t count = sn_gltf_count_objects(reader->gltf, array, SN_MAX_MORPH_TARGETS);
    sn_morph_target* targets = count > 0 ? sn_gltf_alloc(reader->gltf, count, sizeof *targets) : NULL;
    if (targets) {
        reader->primitive->targets = targets;
        reader->primitive->target_count = count;
        SN_GLTF_FOR_EACH_IN (reader->gltf, object, array) {
            *targets++ = read_target(reader, object);
        }
    }
}

void sn_gltf_read_vertices(sn_gltf* gltf, const sn_json_value* object, sn_primitive* primitive) {
    vertex_reader reader = {gltf, primitive, {{0, 1}}};
    if (primitive->material.index != SN_NONE) {
        reader.uv_sources = gltf->material_uv_sources[primitive->material.index];
    }
    const sn_json_value* attributes = sn_gltf_require(gltf, object, "attributes", SN_JSON_OBJECT);
    sn_gltf_accessor* positions =
        sn_gltf_find_accessor(gltf, sn_gltf_find(gltf, attributes, "POSITION", SN_JSON_NUMBER), &vec3_use);
    if (positions) {
        primitive->vertex_count = positions->count;
        primitive->positions = sn_gltf_decode(gltf, positions, &vec3_use);
        read_attributes(&reader, attributes);
        read_targets(&reader, sn_gltf_find(gltf, object, "targets", SN_JSON_ARRAY));
    }
}
