// Effects of the user's own: taking their SPIR-V, and checking that it fits the chain.
#include "render/renderer.h"

#include <string.h>

// The SPIR-V specification's numbers.
#define SPIRV_MAGIC 0x07230203u
enum {
    HEADER_WORDS = 5,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CONSTANT = 43,
    OP_FUNCTION_END = 56,
    OP_EXECUTION_MODE_ID = 331,
    MODEL_COMPUTE = 5,
    MODE_LOCAL_SIZE = 17,
    MODE_LOCAL_SIZE_ID = 38,
};

static bool is_spirv(const void* bytes, size_t size) {
    return size >= sizeof(uint32_t) && memcmp(bytes, &(uint32_t){SPIRV_MAGIC}, sizeof(uint32_t)) == 0;
}

static uint32_t get_opcode(const uint32_t* instruction) {
    return instruction[0] & 0xffff;
}

static uint32_t get_length(const uint32_t* instruction) {
    return instruction[0] >> 16;
}

static bool is_whole(sn_gpu_shader shader) {
    size_t count = shader.size / sizeof(uint32_t), at = HEADER_WORDS;
    uint32_t last_opcode = 0;
    for (; at < count && get_length(&shader.words[at]) > 0; at += get_length(&shader.words[at])) {
        last_opcode = get_opcode(&shader.words[at]);
    }
    return at * sizeof(uint32_t) == shader.size && last_opcode == OP_FUNCTION_END;
}

// The first instruction of at least that length with that word in that place, or NULL. The shader is whole.
static const uint32_t* find(sn_gpu_shader shader, uint32_t opcode, uint32_t length, uint32_t place,
                            uint32_t word) {
    const uint32_t* end = shader.words + shader.size / sizeof(uint32_t);
    for (const uint32_t* at = shader.words + HEADER_WORDS; at < end; at += get_length(at)) {
        if (get_opcode(at) == opcode && get_length(at) >= length && at[place] == word) {
            return at;
        }
    }
    return NULL;
}

// Sides are given as numbers, or as the ids of constants. 0 if neither is.
static uint32_t get_group_side(sn_gpu_shader shader, uint32_t axis) {
    const uint32_t* numbers = find(shader, OP_EXECUTION_MODE, 6, 2, MODE_LOCAL_SIZE);
    const uint32_t* ids = find(shader, OP_EXECUTION_MODE_ID, 6, 2, MODE_LOCAL_SIZE_ID);
    const uint32_t* constant = ids ? find(shader, OP_CONSTANT, 4, 2, ids[3 + axis]) : NULL;
    return numbers ? numbers[3 + axis] : constant ? constant[3] : 0;
}

static const char* find_module_fault(sn_gpu_shader shader) {
    if (!is_whole(shader)) {
        return "is cut off";
    }
    const uint32_t* entry = find(shader, OP_ENTRY_POINT, 5, 1, MODEL_COMPUTE);
    if (!entry || memcmp(&entry[3], "main", sizeof "main") != 0) {
        return "is not a compute shader with the entry point main";
    }
    bool fits = get_group_side(shader, 0) == GROUP_SIDE && get_group_side(shader, 1) == GROUP_SIDE &&
                get_group_side(shader, 2) == 1;
    return fits ? NULL : "does not have workgroups of 8x8";
}

static sn_status check_shader(sn_gpu_shader shader, sn_diagnostic* error) {
    const char* fault = find_module_fault(shader);
    if (fault) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE, "the effect's SPIR-V %s", fault);
    }
    sn_gpu_slots slots = {0};
    sn_status status = sn_gpu_shader_add_slots(shader, &slots, error);
    uint64_t foreign =
        slots.uniform_buffers | slots.storage_buffers |
        (slots.images & ~SN_GPU_SLOT_BIT(SLOT_EFFECT_RESULT)) |
        (slots.textures & ~(SN_GPU_SLOT_BIT(SLOT_EFFECT_SOURCE) | SN_GPU_SLOT_BIT(SLOT_EFFECT_DEPTHS)));
    if (status == SN_OK && foreign) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE,
                       "the effect has a binding %d of its own, and may use only those of sinew/effect.glsl",
                       __builtin_ctzll(foreign));
    }
    if (status == SN_OK && !slots.images) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE,
                       "the effect writes no colours: include sinew/effect.glsl");
    }
    return status;
}

static sn_status add_spirv(sn_renderer* renderer, const void* bytes, size_t size, sn_shader* shader,
                           sn_diagnostic* error) {
    sn_post_state* post = &renderer->post;
    bool has_room = SN_ARRAY_RESERVE(renderer->context, post->shaders, (size_t)post->shaders.count + 1);
    sn_user_shader* made = has_room ? sn_alloc(renderer->context, 1, sizeof *made + size) : NULL;
    if (!made) {
        return sn_fail_memory(error);
    }
    made->program = (sn_program){.compute = {memcpy(made->words, bytes, size), size, NULL}};
    sn_gpu_pipeline* pipeline;
    sn_status status = sn_renderer_get_variant(renderer, check_shader(made->program.compute, error),
                                               &made->program, 0, &pipeline, error);
    if (status != SN_OK) {
        sn_free(renderer->context, made);
        return status;
    }
    post->shaders.items[post->shaders.count++] = made;
    shader->id = post->shaders.count;
    return SN_OK;
}

sn_status sn_renderer_add_shader(sn_renderer* renderer, const void* bytes, size_t byte_count,
                                 sn_shader* shader, sn_diagnostic* error) {
    *shader = (sn_shader){0};
    if (is_spirv(bytes, byte_count)) {
        return add_spirv(renderer, bytes, byte_count, shader, error);
    }
    if (byte_count == 0 || memchr(bytes, 0, byte_count)) {
        return SN_FAIL(error, SN_ERROR_UNKNOWN_FORMAT, "the effect is %s",
                       byte_count == 0 ? "empty" : "neither GLSL text nor SPIR-V");
    }
    sn_file spirv;
    sn_status status = sn_effect_compile_glsl(renderer->context, bytes, byte_count, &spirv, error);
    if (status == SN_OK) {
        status = add_spirv(renderer, spirv.bytes, spirv.size, shader, error);
    }
    sn_free(renderer->context, spirv.bytes);
    return status;
}

sn_status sn_renderer_load_shader(sn_renderer* renderer, const char* path, sn_shader* shader,
                                  sn_diagnostic* error) {
    *shader = (sn_shader){0};
    sn_file file;
    sn_status status = sn_file_read(renderer->context, path, &file, error);
    if (status != SN_OK) {
        return status;
    }
    status = sn_renderer_add_shader(renderer, file.bytes, file.size, shader, error);
    sn_free(renderer->context, file.bytes);
    if (status != SN_OK) {
        sn_diagnostic_set_file(error, path);
    }
    return status;
}

void sn_renderer_free_shaders(sn_renderer* renderer) {
    for (uint32_t i = 0; i < renderer->post.shaders.count; i++) {
        sn_free(renderer->context, renderer->post.shaders.items[i]);
    }
    sn_free(renderer->context, renderer->post.shaders.items);
}
