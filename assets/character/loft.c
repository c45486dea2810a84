// Sweeps an ellipse along a Catmull-Rom spline.
#include "loft.h"

static section mix_sections(section a, section b, float t) {
    return (section){sn_vec3_lerp(a.center, b.center, t), mix(a.width, b.width, t), mix(a.depth, b.depth, t),
                     mix(a.link, b.link, t)};
}

// Also the sections that the spline needs beyond each end. Beyond a dome, the tube comes back inside out.
static section get_section(const loft* tube, int index) {
    int last = tube->section_count - 1;
    if (index >= 0 && index <= last) {
        return tube->sections[index];
    }
    section end = tube->sections[index < 0 ? 0 : last];
    section inner = tube->sections[index < 0 ? 1 : last - 1];
    section beyond = mix_sections(inner, end, 2);
    if (end.width == 0 && !(tube->is_pointed && index > last)) {
        beyond.center = inner.center;
    }
    return beyond;
}

// Barry and Goldman's form of the spline, which needs only linear mixes.
static section interpolate(const loft* tube, float place) {
    int index = (int)fminf(place, (float)(tube->section_count - 2));
    float t = place - (float)index;
    section lines[3];
    for (int i = 0; i < 3; i++) {
        lines[i] =
            mix_sections(get_section(tube, index + i - 1), get_section(tube, index + i), t + (float)(1 - i));
    }
    section result = mix_sections(mix_sections(lines[0], lines[1], (t + 1) / 2),
                                  mix_sections(lines[1], lines[2], t / 2), t);
    result.link = lines[1].link; // the spline would overshoot the chain
    return result;
}

static sn_vec3 get_course(const loft* tube, float place) {
    if (sn_vec3_length(tube->axis) > 0) {
        return unit(tube->axis);
    }
    section behind = interpolate(tube, fmaxf(place - 0.5f, 0));
    section ahead = interpolate(tube, fminf(place + 0.5f, (float)(tube->section_count - 1)));
    return unit(sn_vec3_sub(ahead.center, behind.center));
}

static int add_skinned_point(figure* shape, const loft* tube, body_side side, sn_vec3 position, float link) {
    int first = (int)link;
    int index = sn_figure_add_point(shape, point_on(side, position), joint_on(side, tube->chain[first]));
    if (fraction(link) > 0) {
        shape->points[index].weights[joint_on(side, tube->chain[first])] = 1 - fraction(link);
        shape->points[index].weights[joint_on(side, tube->chain[first + 1])] = fraction(link);
    }
    return index;
}

sheet* sn_figure_add_loft(figure* shape, const loft* tube, body_side side) {
    int rows = (tube->section_count - 1) * tube->steps + 1;
    sheet* grid = sn_figure_add_sheet(shape, tube->part, side, rows, tube->columns);
    sn_vec3 front = tube->front;
    for (int row = 0; row < rows; row++) {
        float place = ratio(row, tube->steps);
        section ring = interpolate(tube, place);
        sn_vec3 course = get_course(tube, place);
        front = perpendicular(front, course);
        sn_vec3 across = sn_vec3_cross(course, front);

        bool is_closed = ring.width < 1e-5f;
        for (int column = 0; column < (is_closed ? 1 : tube->columns); column++) {
            float angle = TAU * ratio(column, tube->columns);
            float forward = -ring.depth * cosf(angle) - tube->cup * ring.width * square(cosf(angle));
            sn_vec3 position =
                move_along(move_along(ring.center, across, ring.width * sinf(angle)), front, forward);
            grid->points[row][column] = add_skinned_point(shape, tube, side, position, ring.link);
        }
        if (is_closed) {
            sn_sheet_close_row(grid, row);
        }
    }
    return grid;
}

void sn_figure_graft(const figure* shape, sheet* grid, const int* loop) {
    int least_twisted = 0;
    float shortest = INFINITY;
    for (int shift = 0; shift < grid->columns; shift++) {
        float total = 0;
        for (int column = 0; column < grid->columns; column++) {
            sn_vec3 gap = sn_vec3_sub(shape->points[loop[(column + shift) % grid->columns]].position,
                                      shape->points[grid->points[1][column]].position);
            total += sn_vec3_dot(gap, gap);
        }
        if (total < shortest) {
            shortest = total;
            least_twisted = shift;
        }
    }
    for (int column = 0; column < grid->columns; column++) {
        grid->points[0][column] = loop[(column + least_twisted) % grid->columns];
    }
}
