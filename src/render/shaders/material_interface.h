// Numbers that C and GLSL must agree on for materials.
#ifndef SN_SHADER_MATERIAL_INTERFACE_H
#define SN_SHADER_MATERIAL_INTERFACE_H

#include "interface.h"

#define SLOT_BACKDROP (SLOT_FIRST_MATERIAL + 0)
#define SLOT_VEIL (SLOT_FIRST_MATERIAL + 1)

// A bit for each sn_map that the material reads, apart from the base colour's.
#define CONSTANT_MAPS (CONSTANT_FIRST_MATERIAL + 0)

// What the material has beyond the plain model. Most are the twins of sn_material_feature.
#define CONSTANT_EXTENSIONS (CONSTANT_FIRST_MATERIAL + 1)
#define EXTENSION_SPECULAR 0x2u
#define EXTENSION_CLEARCOAT 0x4u
#define EXTENSION_SHEEN 0x8u
#define EXTENSION_TRANSMISSION 0x10u
#define EXTENSION_VOLUME 0x20u
#define EXTENSION_DISPERSION 0x40u
#define EXTENSION_IRIDESCENCE 0x80u
#define EXTENSION_ANISOTROPY 0x100u
#define EXTENSION_DIFFUSE_TRANSMISSION 0x200u
#define EXTENSION_GLOSSINESS 0x10000u // the inputs of specular-glossiness

// The buffer at SLOT_VALUES holds cells of four floats. It starts with these for each set of values.
#define CELL_BASE_COLOR 0
#define CELL_EMISSIVE 1 // and metallic
#define CELL_FINISH 2   // roughness, normal scale, occlusion strength, alpha cutoff
#define CELL_LINKS 3    // whole numbers: where its other cells start, and its texture layer
#define CORE_CELLS 4

// If a material of the frame has extensions, every set also has these.
#define CELL_SPECULAR 0             // colour, strength
#define CELL_REFRACTION 1           // index, transmission, thickness, dispersion
#define CELL_ABSORPTION 2           // for a unit of distance; glossiness
#define CELL_CLEARCOAT 3            // strength, roughness, normal scale
#define CELL_SHEEN 4                // colour, roughness
#define CELL_IRIDESCENCE 5          // strength, index, least and greatest thickness
#define CELL_ANISOTROPY 6           // cosine and sine of the rotation, strength
#define CELL_DIFFUSE_TRANSMISSION 7 // colour, share
#define EXTENSION_CELLS 8

// And if one has UV transforms, for each map a 2x2 matrix and an offset.
#define CELLS_PER_UV_TRANSFORM 2

// An instance's `values` is the index of a set, under the instance's own texture layer.
#define TEXTURE_LAYER_SHIFT 24

#endif
