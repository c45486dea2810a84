// Cooking: doing a model's preparation once, and writing the result as a file that loads at the speed of a
// read. sn_model_load takes such a file as it takes glTF. docs/cooking.md tells more.
#ifndef SINEW_COOK_H
#define SINEW_COOK_H

#include <sinew/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_cook_format {
    SN_COOK_SINEW = 0, ///< One file, with all that the model holds.
    /// forge-gpu's set of files, which are named as the path is without its extension. What they cannot hold
    /// is converted or left out with a warning in the log, or else refused.
    SN_COOK_FORGE = 1,
} sn_cook_format;

typedef struct sn_cook_options {
    size_t size;
    sn_cook_format format;
    bool lossless; ///< Compress nothing.
    /// Leave the output alone if it is undamaged and was cooked from the same content with the same options.
    bool skip_unchanged;
    /// How far compressing clips may move any vertex, as a share of the diagonal of the model at rest.
    float clip_bound;
} sn_cook_options;

/// Bytes, by what they hold.
typedef struct sn_cook_sizes {
    uint64_t geometry;
    uint64_t levels; ///< Levels of detail, and clusters.
    uint64_t images;
    uint64_t clips;
    uint64_t total;
} sn_cook_sizes;

/// What cooking did, with the errors that it measured.
typedef struct sn_cook_report {
    size_t size;
    bool skipped;         ///< The output was up to date, and the rest of this is zero.
    sn_cook_sizes source; ///< Of the model as it was given, with its images decoded.
    sn_cook_sizes cooked;
    uint64_t source_vertices, cooked_vertices;
    uint32_t most_levels; ///< That any primitive has, its full detail included.
    float level_error;    ///< The most that a level is off, as a share of its primitive's diagonal.
    uint32_t compressed_images;
    sn_image_id worst_image;   ///< The one with the least PSNR; none if no texel changed.
    float image_psnr;          ///< Its PSNR at full size, in decibels.
    uint32_t max_texel_error;  ///< The largest change to a byte of any image at full size.
    uint32_t compressed_clips; ///< The others are exact: they would not get smaller within the bound.
    float clip_error; ///< The farthest that a skinned vertex was found from its place, over that diagonal.
} sn_cook_report;

// clang-format off
#define SN_COOK_OPTIONS_INIT {sizeof(sn_cook_options), SN_COOK_SINEW, false, false, 0.0005f}
#define SN_COOK_REPORT_INIT {sizeof(sn_cook_report), false, {0, 0, 0, 0, 0}, {0, 0, 0, 0, 0}, 0, 0, 0, 0.0f, 0, \
    {SN_NONE}, 0.0f, 0, 0, 0.0f}
// clang-format on

/// Works on all of the context's threads. The same content and options give the same bytes, and a file
/// appears whole or not at all. Vertices and triangles are numbered anew; all else keeps its index. `report`
/// may be NULL.
SN_API sn_status sn_model_cook(const sn_model* model, const char* path, const sn_cook_options* options,
                               sn_cook_report* report, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
