// Stops the build when a struct of the model gains a member that the cooked format does not know.
//
// If that has brought you here: pass the member in sections.c or bulk.c, as sections.h explains, unless
// finishing a model works it out again. A new array of vertices also belongs in model/vertex_arrays.c and
// model/weld.c. Then add it here.
#include "formats/cooked/sections.h"
#include "model/detail.h"

#pragma GCC diagnostic error "-Wmissing-field-initializers"

// Takes a zero for each member.
#define KNOWN(type, ...) __attribute__((unused)) static const type known_##type = {__VA_ARGS__}

// clang-format off
KNOWN(sn_model_asset, 0, "", "", "", {0});
KNOWN(sn_image, 0, 0, 0, NULL, 0);
KNOWN(sn_model_image, 0, "", "", {0});
KNOWN(sn_texture, 0, "", "", {0}, {0}, 0, NULL);
KNOWN(sn_material, 0, "", "", 0, 0, 0, false, 0, SN_MATERIAL_VALUES_INIT, {{{0}, 0}});
KNOWN(sn_variant, 0, "", "");
KNOWN(sn_variant_material, {0}, {0});
KNOWN(sn_morph_target, NULL, NULL, NULL, {NULL, NULL}, NULL);
KNOWN(sn_attribute, "", 0, NULL);
KNOWN(sn_primitive, 0, "", 0, {0}, 0, 0, NULL, NULL, NULL, NULL, {NULL, NULL}, NULL, 0, NULL, NULL, 0, NULL, 0, NULL,
      0, NULL);
KNOWN(sn_cluster, 0, 0, 0, 0);
KNOWN(sn_level, 0, 0, NULL, NULL, NULL, 0, NULL, 0, 0, NULL, NULL, NULL);
KNOWN(sn_mesh, 0, "", "", 0, NULL, 0, NULL, NULL);
KNOWN(sn_skin, 0, "", "", 0, NULL, NULL);
KNOWN(sn_camera, 0, "", "", 0, 0, 0, {0, 0}, 0, 0);
KNOWN(sn_light, 0, "", "", 0, {0, 0, 0}, 0, 0, 0, 0);
KNOWN(sn_node, 0, "", "", {0}, SN_TRANSFORM_IDENTITY, NULL, {0}, {0}, {0}, NULL, {0}, false, 0, NULL);
KNOWN(sn_model_scene, 0, "", "", 0, NULL, 0, NULL);
KNOWN(sn_channel, {0}, 0, 0, 0, NULL, 0, NULL, 0, 0);
KNOWN(sn_clip, 0, "", "", 0, NULL, 0, NULL, 0);
KNOWN(sn_packet_field, "", "");
KNOWN(sn_packet, 0, "", 0, NULL, 0, NULL);
KNOWN(sn_model, NULL, 0, 0, {0}, NULL, {{0}, false}, SN_MODEL_ASSET_INIT, SN_MATERIAL_INIT, {0},
      /* the arrays */ {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0},
      NULL, NULL, NULL);
// clang-format on

_Static_assert(SN_UV_SET_COUNT == 2, "the cooked format stores two UV sets");
