// Equirectangular images made from other things: a cube's faces, or three colours.
#include "base/diagnostic.h"
#include "base/memory.h"
#include "image/levels.h"

#include <math.h>

enum {
    FACE_COUNT = 6,
    SMALLEST_HEIGHT = 256, // keeps the edges of tiny faces straight
    LARGEST_HEIGHT = 4096,
    GRADIENT_HEIGHT = 512,
    ROWS_PER_RANGE = 16,
    EDGE_SAMPLES = 8, // each way, in a pixel where two faces meet
};

// The ground takes over from the horizon within this angle below it, in radians.
#define GROUND_FADE 0.12f

static const char* const face_names[FACE_COUNT] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};

typedef struct unfolding {
    const sn_image* faces;
    sn_image* panorama;
    float linear[256]; // for each level of sRGB
} unfolding;

static bool is_square_of(const sn_image* face, uint32_t side) {
    return face->width == side && face->height == side;
}

// The odd face out is the bad one, even if it is the first.
static const sn_image* find_typical_face(const sn_image faces[FACE_COUNT]) {
    const sn_image* typical = faces;
    for (int i = 0, most = 0; i < FACE_COUNT; i++) {
        int count = 0;
        for (int other = 0; other < FACE_COUNT; other++) {
            count += is_square_of(&faces[other], faces[i].width);
        }
        if (count > most && is_square_of(&faces[i], faces[i].width)) {
            typical = &faces[i];
            most = count;
        }
    }
    return typical;
}

static sn_status check_face(const sn_image faces[FACE_COUNT], int index, sn_diagnostic* error) {
    const sn_image *face = &faces[index], *typical = find_typical_face(faces);
    if (!face->pixels || face->width == 0 ||
        (face->format != SN_PIXEL_RGBA8 && face->format != SN_PIXEL_RGBA32F)) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the cube's %s face is not an RGBA8 or RGBA32F image",
                       face_names[index]);
    }
    if (face->width != face->height) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the cube's %s face is %ux%u, and must be square",
                       face_names[index], face->width, face->height);
    }
    if (face->width != typical->width) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the cube's %s face is %ux%u, but its %s face is %ux%u",
                       face_names[index], face->width, face->height, face_names[typical - faces],
                       typical->width, typical->height);
    }
    return SN_OK;
}

static sn_vec3 read_texel(const unfolding* job, const sn_image* face, size_t column, size_t row) {
    size_t at = 4 * (row * face->width + column);
    if (face->format == SN_PIXEL_RGBA32F) {
        const float* light = (const float*)face->pixels + at;
        return (sn_vec3){light[0], light[1], light[2]};
    }
    const uint8_t* levels = (const uint8_t*)face->pixels + at;
    return (sn_vec3){job->linear[levels[0]], job->linear[levels[1]], job->linear[levels[2]]};
}

// Both coordinates run from -1 to 1: to the right, and down.
static sn_vec3 read_face(const unfolding* job, int index, float across, float down) {
    const sn_image* face = &job->faces[index];
    float last = (float)(face->width - 1), half = (float)face->width / 2;
    float x = SN_MIN(SN_MAX((across + 1) * half - 0.5f, 0), last),
          y = SN_MIN(SN_MAX((down + 1) * half - 0.5f, 0), last);
    size_t left = (size_t)x, right = SN_MIN(left + 1, face->width - 1);
    size_t top = (size_t)y, bottom = SN_MIN(top + 1, face->width - 1);
    float share = x - (float)left;
    return sn_vec3_lerp(
        sn_vec3_lerp(read_texel(job, face, left, top), read_texel(job, face, right, top), share),
        sn_vec3_lerp(read_texel(job, face, left, bottom), read_texel(job, face, right, bottom), share),
        y - (float)top);
}

static sn_vec3 read_cube(const unfolding* job, sn_vec3 to) {
    sn_vec3 size = {fabsf(to.x), fabsf(to.y), fabsf(to.z)};
    if (size.x >= size.y && size.x >= size.z) {
        return read_face(job, to.x > 0 ? 0 : 1, -to.z / to.x, -to.y / size.x);
    }
    if (size.y >= size.z) {
        return read_face(job, to.y > 0 ? 2 : 3, to.x / size.y, to.z / to.y);
    }
    return read_face(job, to.z > 0 ? 4 : 5, to.x / to.z, -to.y / size.z);
}

// The angle from straight up.
static float get_tilt(const sn_image* panorama, uint32_t row) {
    return SN_PI * ((float)row + 0.5f) / (float)panorama->height;
}

// Whether another face begins within about this angle.
static bool is_near_edge(sn_vec3 to, float angle) {
    float x = fabsf(to.x), y = fabsf(to.y), z = fabsf(to.z);
    float largest = SN_MAX(SN_MAX(x, y), z), middle = SN_MAX(SN_MIN(x, y), SN_MIN(SN_MAX(x, y), z));
    return largest - middle < angle;
}

// The mean over a pixel that is `angle` wide. Faces that do not match would otherwise meet in steps.
static sn_vec3 read_edge(const unfolding* job, float tilt, float turn, float angle) {
    sn_vec3 sum = {0, 0, 0};
    for (int row = 0; row < EDGE_SAMPLES; row++) {
        float down = tilt + angle * (((float)row + 0.5f) / EDGE_SAMPLES - 0.5f);
        for (int column = 0; column < EDGE_SAMPLES; column++) {
            float around = turn + angle * (((float)column + 0.5f) / EDGE_SAMPLES - 0.5f);
            sn_vec3 to = {sinf(down) * cosf(around), cosf(down), sinf(down) * sinf(around)};
            sum = sn_vec3_add(sum, read_cube(job, to));
        }
    }
    return sn_vec3_scale(sum, 1.0f / (EDGE_SAMPLES * EDGE_SAMPLES));
}

static void set_pixel(sn_image* panorama, size_t column, size_t row, sn_vec3 light) {
    ((sn_vec4*)panorama->pixels)[row * panorama->width + column] = (sn_vec4){light.x, light.y, light.z, 1};
}

static void unfold_rows(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const unfolding* job = data;
    sn_image* panorama = job->panorama;
    float pixel_angle = SN_PI / (float)panorama->height;
    for (uint32_t row = begin; row < end; row++) {
        float tilt = get_tilt(panorama, row), outward = sinf(tilt), upward = cosf(tilt);
        for (uint32_t column = 0; column < panorama->width; column++) {
            float turn = 2 * SN_PI * (((float)column + 0.5f) / (float)panorama->width - 0.5f);
            sn_vec3 to = {outward * cosf(turn), upward, outward * sinf(turn)};
            set_pixel(panorama, column, row,
                      is_near_edge(to, pixel_angle) ? read_edge(job, tilt, turn, pixel_angle)
                                                    : read_cube(job, to));
        }
    }
}

static sn_status unfold(sn_context* context, const sn_image faces[FACE_COUNT], const char* const* paths,
                        sn_image* panorama, sn_diagnostic* error) {
    *panorama = (sn_image){0};
    for (int i = 0; i < FACE_COUNT; i++) {
        if (check_face(faces, i, error) != SN_OK) {
            sn_diagnostic_set_file(error, paths ? paths[i] : "");
            return SN_ERROR_BAD_IMAGE;
        }
    }
    uint32_t height = SN_MAX(2 * SN_MIN(faces[0].width, LARGEST_HEIGHT / 2), SMALLEST_HEIGHT);
    sn_status status = sn_image_allocate(context, SN_PIXEL_RGBA32F, 2 * height, height, panorama, error);
    if (status != SN_OK) {
        return status;
    }
    unfolding job = {.faces = faces, .panorama = panorama};
    for (size_t i = 0; i < SN_COUNT_OF(job.linear); i++) {
        job.linear[i] = (float)sn_decode_srgb((double)i / 255);
    }
    sn_context_parallel_for(context, height, ROWS_PER_RANGE, unfold_rows, &job);
    return SN_OK;
}

sn_status sn_image_unfold_cube(sn_context* context, const sn_image faces[6], sn_image* panorama,
                               sn_diagnostic* error) {
    return unfold(context, faces, NULL, panorama, error);
}

sn_status sn_image_load_cube(sn_context* context, const char* const paths[6], sn_image* panorama,
                             sn_diagnostic* error) {
    *panorama = (sn_image){0};
    sn_image faces[FACE_COUNT] = {0};
    sn_status status = SN_OK;
    for (int i = 0; status == SN_OK && i < FACE_COUNT; i++) {
        status = sn_image_load(context, paths[i], &faces[i], error);
    }
    status = status == SN_OK ? unfold(context, faces, paths, panorama, error) : status;
    for (int i = 0; i < FACE_COUNT; i++) {
        sn_image_free(context, &faces[i]);
    }
    return status;
}

sn_status sn_image_paint_sky(sn_context* context, sn_vec3 zenith, sn_vec3 horizon, sn_vec3 ground,
                             sn_image* panorama, sn_diagnostic* error) {
    sn_status status = sn_image_allocate(context, SN_PIXEL_RGBA32F, 1, GRADIENT_HEIGHT, panorama, error);
    for (uint32_t row = 0; status == SN_OK && row < GRADIENT_HEIGHT; row++) {
        float rise = SN_PI / 2 - get_tilt(panorama, row);
        // As in a real sky, most of the change is near the horizon.
        float left = rise > 0 ? 1 - sinf(rise) : fmaxf(1 + rise / GROUND_FADE, 0);
        set_pixel(panorama, 0, row, sn_vec3_lerp(rise > 0 ? zenith : ground, horizon, left * left * left));
    }
    return status;
}
