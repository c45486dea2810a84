// Numbers that C and GLSL must agree on. The structs that they share are each declared once in both, and
// name their twin.
#ifndef SN_SHADER_INTERFACE_H
#define SN_SHADER_INTERFACE_H

// Binding slots. A stage may use up to 32 samplers and 16 storage buffers.
#define SLOT_GEOMETRY 1
#define SLOT_INSTANCES 2
#define SLOT_TRANSFORMS 3
#define SLOT_VALUES 4
#define SLOT_MORPHS 5
#define SLOT_SPECULAR_LIGHT 6
#define SLOT_DIFFUSE_LIGHT 7
#define SLOT_REFLECTANCE 8
#define SLOT_PANORAMA 9
#define SLOT_SOURCE 10
#define SLOT_RESULT 11
#define SLOT_VISIBLE_MEMBERS 12
#define SLOT_MEMBER_STATES 13
#define SLOT_RIG 14
#define SLOT_POSE_SCRATCH 15
#define SLOT_VIEW 16
#define SLOT_DRAWS 17
#define SLOT_PARTS 18
#define SLOT_GROUPS 19
#define SLOT_CLUSTERS 20
#define SLOT_QUEUE 21
#define SLOT_VISIBILITY 22
#define SLOT_SAMPLE_LIGHT 23
#define SLOT_BINS 24
#define SLOT_PIXELS 25
#define SLOT_TOTALS SLOT_SOURCE            // no program has both
#define SLOT_MEMBER_TRANSFORMS SLOT_RESULT // likewise

// Ranges of slots, which each topic deals out in an interface header of its own.
#define SLOT_FIRST_MATERIAL 26 // 4, for what materials read besides their maps
#define SLOT_FIRST_POST 30     // 2. Programs that shade no surface may also borrow those of the maps
#define SLOT_FIRST_LIGHT 32    // 8, for lights and shadows
#define SLOT_FIRST_MAP 40      // 24, one for each sn_map

// Specialization constants. A program that neither poses nor shades may use all but the sample count freely.
#define CONSTANT_VARIANT 0 // for one that does, the FEATURE bits
#define CONSTANT_SAMPLE_COUNT 1
#define CONSTANT_FIRST_MATERIAL 2 // 3
#define CONSTANT_FIRST_LIGHT 5    // 2
#define CONSTANT_DEBUG_VIEW 7

// What a pipeline that poses or shades is specialised for.
#define FEATURE_SKIN 0x1u
#define FEATURE_MANY_INFLUENCES 0x2u // more than four
#define FEATURE_MORPH 0x4u
#define FEATURE_NORMALS 0x8u
#define FEATURE_TANGENTS 0x10u
#define FEATURE_COLORS 0x20u
#define FEATURE_SECOND_UV 0x40u
#define FEATURE_POINTS 0x80u
#define FEATURE_UNLIT 0x100u
#define FEATURE_ALPHA_MASK 0x200u
#define FEATURE_ALPHA_BLEND 0x400u
#define FEATURE_OWN_ANISOTROPY 0x800u // the device has none
#define FEATURE_TINT 0x1000u
#define FEATURE_UV_TRANSFORMS 0x2000u
#define FEATURE_NO_EMISSION 0x4000u
#define FEATURE_TEXTURE_LAYERS 0x8000u
#define FEATURE_BLINN_PHONG 0x10000u

// The attributes that a primitive's morph targets move, in the order of their cells.
#define MORPHS_POSITION 0x1u
#define MORPHS_NORMAL 0x2u
#define MORPHS_TANGENT 0x4u
#define MORPHS_UVS 0x8u
#define MORPHS_COLOR 0x10u

// The side of a compute workgroup, in pixels.
#define GROUP_SIDE 8

// Threads in a workgroup that goes through a list, and the side of one that sorts pixels into bins.
#define LIST_GROUP_SIZE 256
#define BIN_GROUP_SIDE 16

// A draw's tag is its bin, shifted, with these flags.
#define TAG_MIRRORED 0x1u
#define TAG_DOUBLE_SIDED 0x2u
#define TAG_OVERFLOWED 0x4u // of one cluster: its large triangles did not fit into the queue
#define TAG_BIN_SHIFT 3

// A triangle's number is its cluster's position in the list, shifted, plus its own position in the cluster.
#define TRIANGLE_BITS 7

// An item to shade is a pixel's index, under a bit for each of its samples that one triangle holds.
#define SAMPLE_MASK_SHIFT 28

// A large triangle is shared among workgroups of about this many pixels, but no more workgroups than this.
#define PIXELS_PER_SHARE 2048
#define MAX_SHARES 256

// Of the specular cube: level 0 is a mirror, and the last is fully rough.
#define SPECULAR_LEVELS 5

#endif
