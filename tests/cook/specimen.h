// A model with something of every kind, and comparing models.
#pragma once

#include "support/test.h"

#include "cook/cook.h"

#include <sinew/builder.h>
#include <sinew/load.h>

// Its images and primitives.
enum {
    SPECIMEN_COLOR_IMAGE,
    SPECIMEN_NORMAL_IMAGE,
    SPECIMEN_LAYER_IMAGE, // used only as a second layer of the normals
    SPECIMEN_IMAGE_COUNT,
};

enum {
    SPECIMEN_HILL,  // unindexed, skinned and morphed, and large enough for coarser levels
    SPECIMEN_PANES, // blended, with two vertices that differ only in a custom attribute
    SPECIMEN_LINES,
};

// No member has its default, and neighbours differ. It gives one warning. version1.sinew was cooked from
// this, so it must not change: a test of something newer builds a model of its own.
sn_model* specimen_build(test_fixture* fixture);

// Free the file's bytes with sn_free.
sn_file cook_to_memory(test_fixture* fixture, const sn_model* model, bool lossless);

// It must load.
sn_model* load_from_memory(test_fixture* fixture, sn_file file);

// The two must be the same but for the order of vertices and triangles, and the mip levels. With `is_lossy`,
// pixels and poses need only be near.
void check_same_model(test_fixture* fixture, const sn_model* actual, const sn_model* expected, bool is_lossy);

// Parts of that. The tolerance is for any element of a node's world matrix, and any morph weight.
void check_same_triangles(const sn_primitive* actual, const sn_primitive* expected);
void check_same_poses(test_fixture* fixture, const sn_model* actual, const sn_model* expected,
                      double tolerance);
