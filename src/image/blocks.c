// Whole images to and from blocks.
#include "base/diagnostic.h"
#include "base/memory.h"
#include "image/bc7.h"
#include "image/levels.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    BLOCKS_PER_JOB = 1024,
};

// One level in both forms.
typedef struct level_job {
    sn_image plain, packed;
    const sn_bc7_encoder* encoder;
    bool measures;
    atomic_uint_least64_t squares;
    atomic_uint largest;
    atomic_bool has_alpha;
} level_job;

static sn_block_decoder* get_decoder(sn_pixel_format format) {
    return format == SN_PIXEL_BC7 ? sn_bc7_decode_block : sn_bc5_decode_block;
}

static uint8_t* get_pixel(const sn_image* level, size_t x, size_t y) {
    return (uint8_t*)level->pixels + 4 * (y * level->width + x);
}

static uint8_t* get_block(const sn_image* level, size_t column, size_t row) {
    return (uint8_t*)level->pixels + SN_BLOCK_BYTES * (row * sn_count_blocks(level->width) + column);
}

void sn_blocks_decode(const uint8_t* blocks, sn_block_decoder* decode, const sn_image* level) {
    for (size_t top = 0; top < level->height; top += SN_BLOCK_SIDE) {
        size_t height = SN_MIN(level->height - top, SN_BLOCK_SIDE);
        for (size_t left = 0; left < level->width; left += SN_BLOCK_SIDE, blocks += SN_BLOCK_BYTES) {
            sn_block block;
            decode(blocks, &block);
            for (size_t y = 0; y < height; y++) {
                memcpy(get_pixel(level, left, top + y), block.texels[SN_BLOCK_SIDE * y],
                       4 * SN_MIN(level->width - left, SN_BLOCK_SIDE));
            }
        }
    }
}

void sn_image_read_texel(const sn_image* image, size_t x, size_t y, uint8_t texel[4]) {
    if (!sn_pixel_format_has_blocks(image->format)) {
        memcpy(texel, get_pixel(image, x, y), 4);
        return;
    }
    sn_block block;
    get_decoder(image->format)(get_block(image, x / SN_BLOCK_SIDE, y / SN_BLOCK_SIDE), &block);
    memcpy(texel, block.texels[y % SN_BLOCK_SIDE * SN_BLOCK_SIDE + x % SN_BLOCK_SIDE], 4);
}

static void decode_rows(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const level_job* job = data;
    sn_image band = job->plain;
    band.pixels = get_pixel(&job->plain, 0, (size_t)SN_BLOCK_SIDE * begin);
    band.height = SN_MIN(SN_BLOCK_SIDE * end, band.height) - SN_BLOCK_SIDE * begin;
    sn_blocks_decode(get_block(&job->packed, 0, begin), get_decoder(job->packed.format), &band);
}

// Beyond the level's edges, its last texels repeat.
static sn_block gather_block(const sn_image* level, size_t left, size_t top) {
    sn_block block;
    for (size_t y = 0; y < SN_BLOCK_SIDE; y++) {
        size_t row = SN_MIN(top + y, level->height - 1);
        if (left + SN_BLOCK_SIDE <= level->width) {
            memcpy(&block.texels[SN_BLOCK_SIDE * y], get_pixel(level, left, row), 4 * SN_BLOCK_SIDE);
            continue;
        }
        for (size_t x = 0; x < SN_BLOCK_SIDE; x++) {
            memcpy(block.texels[SN_BLOCK_SIDE * y + x],
                   get_pixel(level, SN_MIN(left + x, level->width - 1), row), 4);
        }
    }
    return block;
}

typedef struct block_loss {
    uint32_t squares;
    uint8_t largest, least_alpha;
} block_loss;

static block_loss measure_block(sn_block source, const uint8_t* bytes, sn_pixel_format format) {
    sn_block decoded;
    get_decoder(format)(bytes, &decoded);
    block_loss loss = {.least_alpha = UINT8_MAX};
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        if (format == SN_PIXEL_BC5) {
            memcpy(&source.texels[i][2], &decoded.texels[i][2], 2);
        }
        loss.least_alpha = SN_MIN(loss.least_alpha, source.texels[i][3]);
    }
    const uint8_t *wanted = (const uint8_t*)&source, *got = (const uint8_t*)&decoded;
    for (size_t i = 0; i < sizeof source; i++) {
        uint8_t miss = (uint8_t)abs(wanted[i] - got[i]);
        loss.squares += (uint32_t)(miss * miss);
        loss.largest = SN_MAX(loss.largest, miss);
    }
    return loss;
}

static void encode_row(level_job* job, size_t row) {
    uint64_t squares = 0;
    uint32_t largest = 0, least_alpha = UINT8_MAX;
    sn_block before = {0};
    block_loss loss = {0};
    for (size_t column = 0; column < sn_count_blocks(job->plain.width); column++) {
        sn_block block = gather_block(&job->plain, SN_BLOCK_SIDE * column, SN_BLOCK_SIDE * row);
        uint8_t* bytes = get_block(&job->packed, column, row);
        if (column > 0 && memcmp(&block, &before, sizeof block) == 0) {
            memcpy(bytes, bytes - SN_BLOCK_BYTES, SN_BLOCK_BYTES);
            squares += loss.squares;
            continue;
        }
        if (job->packed.format == SN_PIXEL_BC7) {
            sn_bc7_encode_block(job->encoder, &block, bytes);
        } else {
            sn_bc5_encode_block(&block, bytes);
        }
        before = block;
        if (job->measures) {
            loss = measure_block(block, bytes, job->packed.format);
            squares += loss.squares;
            largest = SN_MAX(largest, loss.largest);
            least_alpha = SN_MIN(least_alpha, loss.least_alpha);
        }
    }
    atomic_fetch_add(&job->squares, squares);
    if (least_alpha < UINT8_MAX) {
        atomic_store(&job->has_alpha, true);
    }
    for (uint32_t known = 0;
         known < largest && !atomic_compare_exchange_weak(&job->largest, &known, largest);) {
    }
}

static void encode_rows(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    for (uint32_t row = begin; row < end; row++) {
        encode_row(data, row);
    }
}

static void run_rows(sn_context* context, sn_task* task, level_job* job) {
    sn_context_parallel_for(context, sn_count_blocks(job->plain.height),
                            BLOCKS_PER_JOB / sn_count_blocks(job->plain.width), task, job);
}

sn_status sn_image_compress(sn_context* context, const sn_image* image, sn_pixel_format format,
                            sn_image* compressed, sn_image_loss* loss, sn_diagnostic* error) {
    sn_image shape = {format, image->width, image->height, NULL, SN_MAX(image->level_count, 1)};
    sn_status status = sn_image_allocate_like(context, shape, compressed, error);
    sn_bc7_encoder encoder;
    sn_bc7_encoder_init(&encoder);
    for (uint32_t i = 0; status == SN_OK && i < shape.level_count; i++) {
        level_job job = {.plain = sn_image_get_level(image, i),
                         .packed = sn_image_get_level(compressed, i),
                         .encoder = &encoder,
                         .measures = i == 0};
        run_rows(context, encode_rows, &job);
        if (job.measures) {
            size_t channels = format == SN_PIXEL_BC5 ? 2 : job.has_alpha ? 4 : 3;
            size_t texels = sn_image_get_byte_count(&job.packed) / SN_BLOCK_BYTES * SN_BLOCK_TEXELS;
            *loss = (sn_image_loss){(double)job.squares / (double)(channels * texels), job.largest};
        }
    }
    return status;
}

sn_status sn_image_decompress(sn_context* context, const sn_image* image, sn_image* plain,
                              sn_diagnostic* error) {
    *plain = (sn_image){0};
    if (!image->pixels || !sn_image_is_texture(image) || !sn_pixel_format_has_blocks(image->format)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "only a BC7 or BC5 image can be decompressed");
    }
    sn_image shape = {SN_PIXEL_RGBA8, image->width, image->height, NULL, SN_MAX(image->level_count, 1)};
    sn_status status = sn_image_allocate_like(context, shape, plain, error);
    for (uint32_t i = 0; status == SN_OK && i < shape.level_count; i++) {
        run_rows(context, decode_rows,
                 &(level_job){.plain = sn_image_get_level(plain, i), .packed = sn_image_get_level(image, i)});
    }
    return status;
}
