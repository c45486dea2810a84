// sinew pose: world matrices and posed bounds.
#include "commands/commands.h"

#include "base/json_writer.h"
#include "subject.h"

static void write_point(sn_json_writer* json, const char* key, sn_vec3 point) {
    sn_json_write_floats(json, key, (const float[]){point.x, point.y, point.z}, 3);
}

void write_bounds(sn_json_writer* json, sn_box bounds) {
    if (sn_box_is_empty(bounds)) {
        sn_json_write_null(json, "bounds");
        return;
    }
    sn_json_begin_object(json, "bounds");
    write_point(json, "min", bounds.min);
    write_point(json, "max", bounds.max);
    sn_json_end_object(json);
}

void print_bounds(sn_box bounds) {
    if (sn_box_is_empty(bounds)) {
        printf("bounds     nothing is drawn\n");
    } else {
        printf("bounds     (%g, %g, %g) to (%g, %g, %g)\n", bounds.min.x, bounds.min.y, bounds.min.z,
               bounds.max.x, bounds.max.y, bounds.max.z);
    }
}

static void write_pose(const subject* s, const sn_measure* measure) {
    const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
    const sn_mat4* world = sn_scene_get_node_matrices(s->scene, s->entity);
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_begin_array(&json, "nodes");
    for (uint32_t i = 0; i < scene->node_count; i++) {
        sn_node_id node = scene->nodes[i];
        sn_json_begin_object(&json, NULL);
        sn_json_write_integer(&json, "index", node.index);
        sn_json_write_string(&json, "name", sn_model_get_node(s->model, node)->name);
        sn_json_write_floats(&json, "world", world[node.index].m, 16);
        sn_json_end_object(&json);
    }
    sn_json_end_array(&json);
    write_bounds(&json, measure->bounds);
    sn_json_write_double(&json, "area", measure->area);
    if (measure->area > 0) {
        write_point(&json, "centroid", measure->centroid);
    } else {
        sn_json_write_null(&json, "centroid");
    }
    sn_json_end_object(&json);
}

static void print_pose(const subject* s, const sn_measure* measure) {
    const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
    const sn_mat4* world = sn_scene_get_node_matrices(s->scene, s->entity);
    printf("%5s  %-32s  %-31s  %-23s  %s\n", "node", "world position", "world rotation (x y z w)",
           "world scale", "name");
    for (uint32_t i = 0; i < scene->node_count; i++) {
        sn_node_id node = scene->nodes[i];
        sn_transform t;
        sn_mat4_decompose(&world[node.index], &t);
        printf("%5u  %10.4f %10.4f %10.4f  %7.4f %7.4f %7.4f %7.4f  %7.4g %7.4g %7.4g  %s\n", node.index,
               t.translation.x, t.translation.y, t.translation.z, t.rotation.x, t.rotation.y, t.rotation.z,
               t.rotation.w, t.scale.x, t.scale.y, t.scale.z,
               make_safe(sn_model_get_node(s->model, node)->name).text);
    }
    printf("\n");
    print_bounds(measure->bounds);
    printf("area       %g\n", measure->area);
    if (measure->area > 0) {
        printf("centroid   (%g, %g, %g)\n", measure->centroid.x, measure->centroid.y, measure->centroid.z);
    }
}

static void show_pose(const subject* s, const sn_measure* measure, bool as_json) {
    (as_json ? write_pose : print_pose)(s, measure);
}

exit_status run_pose(int argc, char** argv) {
    cli line = {
        .command = "pose",
        .operands = "FILE",
        .about = "Prints where each node of the scene is, parents first, and the bounds, area and centroid "
                 "of what is\n"
                 "drawn. Without --clip it shows the rest pose. Needs no GPU.",
        .examples = "sinew pose Fox.gltf --clip Run --time 0.4\n"
                    "sinew pose Fox.gltf --json",
        .needs_file = true,
    };
    return subject_inspect(&line, argc, argv, show_pose);
}
