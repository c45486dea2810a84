// The picture between the panels: picking, the gizmo, and the marks of what has no shape.
#include "editor/editor.h"

#include <sinew/overlay.h>

#include <math.h>

#define HIGHLIGHT UI_RGBA(255, 220, 90, 255)
#define SHADE UI_RGBA(20, 22, 26, 200)

enum {
    MAX_MARKS = 500, // of one type
    GRID_CELLS = 20,
};

static const struct {
    sn_component component;
    ui_color color;
} marks[] = {{SN_COMPONENT_LIGHT, UI_WARNING},
             {SN_COMPONENT_CAMERA, UI_ACCENT},
             {SN_COMPONENT_AUDIO_SOURCE, UI_PLAIN}};

sn_vec2 viewport_get_center(const viewport* v) {
    return (sn_vec2){v->place.x + v->place.width / 2, v->place.y + v->place.height / 2};
}

static float tidy(float metres) {
    return roundf(metres * 100) / 100 + 0.0f; // the sum turns -0 into 0
}

sn_vec3 viewport_find_spot(editor* e, sn_vec2 pixel) {
    const viewport* v = &e->viewport;
    sn_ray ray = sn_view_get_ray(&v->view, pixel.x, pixel.y);
    sn_vec3 way = ray.direction;
    sn_vec3_normalize(&way);
    float ahead = sn_vec3_length(sn_vec3_sub(v->camera.target, v->camera.eye)),
          ground = -ray.origin.y / way.y;
    sn_vec3 spot =
        sn_vec3_add(ray.origin, sn_vec3_scale(way, ground > 0 && ground < 10 * ahead ? ground : ahead));
    sn_scene_hit hit;
    if (sn_scene_cast_ray(sn_world_get_scene(e->world), &ray, (sn_entity){0}, &hit) &&
        hit.hit.normal.y > 0.5f) {
        spot = hit.hit.point;
    }
    return (sn_vec3){tidy(spot.x), tidy(spot.y), tidy(spot.z)};
}

static sn_vec3 locate(editor* e, sn_entity entity, float ahead) {
    const sn_mat4* matrix = sn_world_get_matrix(e->world, entity);
    return sn_mat4_transform_point(matrix, (sn_vec3){0, 0, -ahead});
}

// Returns the entity whose mark is under the cursor.
static sn_entity show_marks(editor* e, sn_vec2 cursor) {
    const sn_view* view = &e->viewport.view;
    sn_entity found = {0};
    float radius = ui_em(0.45f);
    for (size_t type = 0; type < SN_COUNT_OF(marks) && !e->viewport.uses_world_camera; type++) {
        sn_components all = sn_world_get_all(e->world, marks[type].component);
        for (uint32_t i = 0; i < SN_MIN(all.count, (uint32_t)MAX_MARKS); i++) {
            sn_vec3 place = locate(e, all.entities[i], 0);
            sn_vec2 at, tip;
            if (!view_project(view, place, &at)) {
                continue;
            }
            const sn_light_component* light = sn_world_get(e->world, all.entities[i], SN_COMPONENT_LIGHT);
            bool aims =
                marks[type].component == SN_COMPONENT_CAMERA || (light && light->type != SN_LIGHT_POINT);
            if (aims &&
                view_project(view, locate(e, all.entities[i], view_get_span(view, place) / 20), &tip)) {
                ui_draw_line(at, tip, marks[type].color, ui_em(0.12f));
            }
            ui_draw_circle(at, radius, SHADE, 0);
            ui_draw_circle(at, radius * 0.65f, marks[type].color, 0);
            found = hypotf(cursor.x - at.x, cursor.y - at.y) < 1.5f * radius ? all.entities[i] : found;
        }
    }
    return found;
}

// ---- The gizmo

static bool place_gizmo(editor* e, gizmo* g) {
    const viewport* v = &e->viewport;
    sn_entity entity = editor_get_selected(e);
    if (!entity.generation || (v->uses_world_camera && e->document.is_running)) {
        return false;
    }
    *g = (gizmo){.mode = v->mode,
                 .is_local = v->is_local,
                 .view = v->view,
                 .pixels = ui_em(6),
                 .transform = *sn_world_get_transform(e->world, entity)};
    sn_mat4 space = sn_world_get_parent_space(e->world, entity);
    return gizmo_place(g, &space);
}

static void draw_tip(gizmo_mode mode, sn_vec2 from, sn_vec2 tip, ui_color color) {
    float size = ui_em(0.35f), length = fmaxf(hypotf(tip.x - from.x, tip.y - from.y), 1);
    sn_vec2 way = {(tip.x - from.x) * size / length, (tip.y - from.y) * size / length};
    if (mode == GIZMO_SCALE) {
        ui_draw_rect((ui_rect){tip.x - size, tip.y - size, 2 * size, 2 * size}, color, 0);
        return;
    }
    sn_vec2 corners[] = {{tip.x + 2 * way.x, tip.y + 2 * way.y},
                         {tip.x - way.x - way.y, tip.y - way.y + way.x},
                         {tip.x - way.x + way.y, tip.y - way.y - way.x}};
    ui_draw_polygon(corners, 3, color);
}

static void draw_gizmo(const gizmo* g, uint32_t lit) {
    static const ui_color colors[] = {UI_RGBA(240, 85, 85, 255), UI_RGBA(120, 210, 90, 255),
                                      UI_RGBA(85, 145, 250, 255)};
    static const char* const names[] = {"gizmo/x",  "gizmo/y",  "gizmo/z", "gizmo/yz",
                                        "gizmo/zx", "gizmo/xy", "gizmo"};
    for (uint32_t handle = 0; handle < GIZMO_HANDLE_COUNT; handle++) {
        gizmo_shape shape = gizmo_get_shape(g, handle);
        ui_color color = handle == lit ? HIGHLIGHT : handle == GIZMO_CENTER ? UI_PLAIN : colors[handle % 3];
        if (shape.count == 0) {
            continue;
        }
        if (handle == GIZMO_CENTER) {
            ui_draw_circle(g->center, ui_em(0.45f), SHADE, ui_em(0.3f));
            ui_draw_circle(g->center, ui_em(0.45f), color, ui_em(0.12f));
        } else if (handle >= GIZMO_PLANE) {
            ui_draw_polygon(shape.points, shape.count, color & UI_RGBA(255, 255, 255, 127));
        } else {
            ui_draw_path(shape.points, shape.count, false, color, ui_em(0.18f));
        }
        if (shape.count == 2) {
            draw_tip(g->mode, shape.points[0], shape.points[1], color);
        }
        sn_vec2 grip = shape.points[shape.count > 4 ? shape.count / 8 : shape.count - 1];
        ui_note(names[handle], (ui_rect){grip.x - 1, grip.y - 1, 2, 2}, "%d", handle == lit);
    }
}

static void drag_handle(editor* e, const sn_input* input) {
    viewport* v = &e->viewport;
    bool cancels = input->pressed[SN_KEY_ESCAPE];
    if (cancels && v->has_dragged) {
        editor_check(e, document_undo(&e->document, &e->error));
    } else if (v->has_dragged) {
        float step = v->snaps != input->down[SN_KEY_CONTROL] ? v->steps[v->held.mode] : 0;
        sn_transform transform = gizmo_drag(&v->held, v->held_handle, v->pressed_at, input->cursor, step);
        cancels = !editor_check(e, document_move(&e->document, e->document.selected, &transform, &e->error));
    }
    if (cancels || !input->down[SN_KEY_MOUSE_LEFT]) {
        v->held_handle = SN_NONE;
        v->is_pressed = false;
    }
}

static void pick(editor* e, sn_vec2 cursor, sn_entity marked) {
    sn_ray ray = sn_view_get_ray(&e->viewport.view, cursor.x, cursor.y);
    sn_scene_hit hit = {.entity = marked};
    if (!marked.generation) {
        sn_scene_cast_ray(sn_world_get_scene(e->world), &ray, (sn_entity){0}, &hit);
    }
    e->document.selected = hit.entity;
}

void viewport_update(editor* e, const sn_input* input) {
    viewport* v = &e->viewport;
    sn_vec2 cursor = input->cursor;
    if (v->is_pressed && !input->pressed[SN_KEY_ESCAPE]) {
        v->has_dragged |= hypotf(cursor.x - v->pressed_at.x, cursor.y - v->pressed_at.y) > ui_em(0.25f);
    }
    bool orbits = v->is_pressed ? v->has_dragged : !input->down[SN_KEY_MOUSE_LEFT];
    camera_update(e, input, orbits && v->held_handle == SN_NONE);
    if (v->held_handle != SN_NONE) {
        drag_handle(e, input);
    }
    sn_entity marked = show_marks(e, cursor);
    gizmo g = {0};
    uint32_t hovered = SN_NONE;
    if (place_gizmo(e, &g)) {
        hovered = v->is_pressed || v->is_flying ? v->held_handle : gizmo_find_handle(&g, cursor);
        draw_gizmo(&g, hovered);
    }
    if (input->pressed[SN_KEY_MOUSE_LEFT]) {
        document_settle(&e->document);
        v->is_pressed = true;
        v->has_dragged = false;
        v->pressed_at = cursor;
        v->held = g;
        v->held_handle = hovered;
    } else if (v->is_pressed && !input->down[SN_KEY_MOUSE_LEFT]) {
        v->is_pressed = false;
        if (!v->has_dragged) {
            pick(e, cursor, marked);
        }
    }
    ui_note("viewport", v->place, "%.3f %.3f %.3f", v->view.eye.x, v->view.eye.y, v->view.eye.z);
}

sn_status viewport_add_lines(editor* e, sn_frame* frame, sn_diagnostic* error) {
    const viewport* v = &e->viewport;
    if (v->uses_world_camera) {
        return SN_OK;
    }
    sn_line_style style = SN_LINE_STYLE_INIT;
    style.color = (sn_vec4){1, 0.65f, 0.2f, 1};
    sn_box bounds = sn_scene_get_bounds(sn_world_get_scene(e->world), e->document.selected);
    sn_status status = sn_frame_add_box(frame, bounds, &style, error);
    if (status != SN_OK || v->hides_grid) {
        return status;
    }
    // Its cells are a power of ten that suits the distance.
    float distance = sn_vec3_length(sn_vec3_sub(v->camera.target, v->camera.eye));
    float cell = powf(10, floorf(log10f(fmaxf(distance / 5, 0.01f))));
    sn_vec3 center = {roundf(v->camera.target.x / cell) * cell, 0, roundf(v->camera.target.z / cell) * cell};
    style.color = (sn_vec4){0.5f, 0.52f, 0.56f, 0.35f};
    style.width = 1;
    return sn_frame_add_grid(frame, center, cell, GRID_CELLS, &style, error);
}
