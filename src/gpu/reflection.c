// Finds a shader's slots in its SPIR-V. The numbers are the SPIR-V specification's.
#include "gpu/backend.h"

#define MAGIC 0x07230203u

enum {
    HEADER_WORDS = 5,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_FUNCTION = 54,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
    DECORATION_BUFFER_BLOCK = 3,
    DECORATION_BINDING = 33,
    DECORATION_SET = 34,
    CLASS_STORAGE_BUFFER = 12,
    IMAGE_IS_STORAGE = 2,
};

// The instructions before the first function. None is empty or reaches past the end.
typedef struct declarations {
    const uint32_t *begin, *end;
} declarations;

static uint32_t get_opcode(const uint32_t* instruction) {
    return instruction[0] & 0xffff;
}

static uint32_t get_length(const uint32_t* instruction) {
    return instruction[0] >> 16;
}

// 0, which is no id, if there is no such word.
static uint32_t get_word(const uint32_t* instruction, uint32_t index) {
    return instruction && index < get_length(instruction) ? instruction[index] : 0;
}

static bool find_declarations(sn_gpu_shader shader, declarations* found) {
    size_t count = shader.size / sizeof(uint32_t);
    if (count < HEADER_WORDS || shader.words[0] != MAGIC) {
        return false;
    }
    const uint32_t* end = shader.words + count;
    const uint32_t* at = shader.words + HEADER_WORDS;
    for (; at < end && get_opcode(at) != OP_FUNCTION; at += get_length(at)) {
        if (get_length(at) == 0 || get_length(at) > (size_t)(end - at)) {
            return false;
        }
    }
    *found = (declarations){shader.words + HEADER_WORDS, at};
    return true;
}

// The instruction that defines this type or variable, or NULL.
static const uint32_t* find_definition(declarations all, uint32_t opcode, uint32_t id) {
    for (const uint32_t* at = all.begin; at < all.end; at += get_length(at)) {
        if (get_opcode(at) == opcode && get_word(at, opcode == OP_VARIABLE ? 2 : 1) == id) {
            return at;
        }
    }
    return NULL;
}

static bool is_decoration(const uint32_t* instruction, uint32_t decoration) {
    return get_opcode(instruction) == OP_DECORATE && get_word(instruction, 2) == decoration;
}

// Before version 1.3, this is what told a storage buffer from uniforms.
static bool is_buffer_block(declarations all, uint32_t type) {
    for (const uint32_t* at = all.begin; at < all.end; at += get_length(at)) {
        if (is_decoration(at, DECORATION_BUFFER_BLOCK) && get_word(at, 1) == type) {
            return true;
        }
    }
    return false;
}

// NULL if the variable is of a kind that no slot holds.
static uint64_t* choose_mask(declarations all, uint32_t id, sn_gpu_slots* slots) {
    const uint32_t* variable = find_definition(all, OP_VARIABLE, id);
    uint32_t type = get_word(find_definition(all, OP_TYPE_POINTER, get_word(variable, 1)), 3);
    if (find_definition(all, OP_TYPE_STRUCT, type)) {
        bool is_storage = get_word(variable, 3) == CLASS_STORAGE_BUFFER || is_buffer_block(all, type);
        return is_storage ? &slots->storage_buffers : &slots->uniform_buffers;
    }
    if (find_definition(all, OP_TYPE_SAMPLED_IMAGE, type)) {
        return &slots->textures;
    }
    return get_word(find_definition(all, OP_TYPE_IMAGE, type), 7) == IMAGE_IS_STORAGE ? &slots->images : NULL;
}

sn_status sn_gpu_shader_add_slots(sn_gpu_shader shader, sn_gpu_slots* slots, sn_diagnostic* error) {
    declarations all;
    if (!find_declarations(shader, &all)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a shader is not SPIR-V, or is cut off");
    }
    for (const uint32_t* at = all.begin; at < all.end; at += get_length(at)) {
        uint32_t number = get_word(at, 3);
        if (is_decoration(at, DECORATION_SET) && number != 0) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a shader uses set %u, and there is only set 0",
                           number);
        }
        if (!is_decoration(at, DECORATION_BINDING)) {
            continue;
        }
        uint64_t* mask = choose_mask(all, get_word(at, 1), slots);
        if (!mask || number == 0 || number >= SN_GPU_SLOT_COUNT) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                           "a shader's binding %u is not one buffer, sampler or image, numbered from 1 to %d",
                           number, SN_GPU_SLOT_COUNT - 1);
        }
        *mask |= SN_GPU_SLOT_BIT(number);
    }
    return SN_OK;
}
