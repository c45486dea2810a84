// Lays the parts out in the texture, and finds the place on the surface that each texel shows.
#include "atlas.h"
#include "paint.h"

typedef struct tile {
    int x, y, width, height;
    int margin; // continues the paint round the sheet, so that filtering shows no seam
} tile;

// In texels, margin included. Together they cover the texture. Thin parts of one colour use only a few
// texels, or they would read mip levels so small that other parts' colours are mixed in.
static const tile tiles[PART_COUNT] = {
    [PART_HEAD] = {0, 0, 768, 384, 8},           [PART_EAR] = {768, 0, 256, 192, 8},
    [PART_LEFT_EYE] = {768, 192, 256, 96, 8},    [PART_RIGHT_EYE] = {768, 288, 256, 96, 8},
    [PART_TORSO] = {0, 384, 512, 256, 8},        [PART_TAIL] = {512, 384, 384, 384, 8},
    [PART_MOUTH] = {896, 384, 128, 128, 24},     [PART_LASH] = {896, 512, 64, 64, 31},
    [PART_NOSE] = {960, 512, 64, 64, 31},        [PART_THUMB] = {896, 576, 128, 64, 28},
    [PART_FORELOCK] = {896, 640, 128, 64, 28},   [PART_CHEEK_TUFT] = {896, 704, 128, 64, 28},
    [PART_ARM] = {0, 640, 256, 384, 8},          [PART_LEG] = {256, 640, 256, 384, 8},
    [PART_SCARF] = {512, 768, 384, 256, 8},      [PART_KNOT] = {896, 768, 128, 64, 24},
    [PART_SCARF_END] = {896, 832, 128, 192, 40},
};

sn_vec2 sn_atlas_get_uv(const sheet* grid, corner at) {
    tile area = tiles[grid->part];
    float x = (float)(area.x + area.margin) +
              (float)(area.width - 2 * area.margin) * ratio(at.column, grid->columns);
    float y = (float)(area.y + area.margin) +
              (float)(area.height - 2 * area.margin) * ratio(at.row, grid->rows - 1);
    return (sn_vec2){x / ATLAS_SIZE, y / ATLAS_SIZE};
}

// Interpolates over the triangle that is drawn there, so that outlines come out unbent.
static spot find_spot(const figure* shape, const sheet* grid, float along, float around) {
    float rows = along * (float)(grid->rows - 1);
    float columns = around * (float)grid->columns;
    corner start = {(int)fminf(rows, (float)(grid->rows - 2)), (int)columns};
    float down = rows - (float)start.row;
    float right = columns - (float)start.column;
    const corner corners[3] = {
        start,
        down > right ? (corner){start.row + 1, start.column} : (corner){start.row, start.column + 1},
        {start.row + 1, start.column + 1},
    };
    const float shares[3] = {1 - fmaxf(down, right), fabsf(down - right), fminf(down, right)};

    spot found = {.along = along, .around = around};
    for (int i = 0; i < 3; i++) {
        const point* source = &shape->points[point_at(grid, corners[i])];
        found.position = move_along(found.position, source->position, shares[i]);
        found.occlusion += source->occlusion * shares[i];
    }
    return found;
}

static void paint_tile(const figure* shape, const sheet* grid, sn_image* image) {
    tile area = tiles[grid->part];
    for (int y = 0; y < area.height; y++) {
        float along = saturate(ratio(2 * (y - area.margin) + 1, 2 * (area.height - 2 * area.margin)));
        for (int x = 0; x < area.width; x++) {
            float around = fraction(ratio(2 * (x - area.margin) + 1, 2 * (area.width - 2 * area.margin)));
            spot at = find_spot(shape, grid, along, around);
            sn_vec3 color = sn_paint_spot(grid->part, &at);
            uint8_t* texel = (uint8_t*)image->pixels + 4 * ((area.y + y) * ATLAS_SIZE + area.x + x);
            texel[0] = (uint8_t)lrintf(color.x);
            texel[1] = (uint8_t)lrintf(color.y);
            texel[2] = (uint8_t)lrintf(color.z);
            texel[3] = 255;
        }
    }
}

void sn_atlas_paint(const figure* shape, sn_image* image) {
    bool is_painted[PART_COUNT] = {0};
    for (const sheet* grid = shape->sheets; grid < shape->sheets + shape->sheet_count; grid++) {
        if (!is_painted[grid->part]) {
            paint_tile(shape, grid, image);
            is_painted[grid->part] = true;
        }
    }
}
