// A user's own component, as `sinew edit --components` loads it.
#include <sinew/component.h>

typedef struct spinner {
    float speed;
} spinner;

static void spin(const sn_visit* visit, const sn_step* step) {
    const spinner* value = visit->value;
    sn_quat turn = sn_quat_from_axis_angle(sn_vec3_make(0, 1, 0), value->speed * (float)step->seconds);
    visit->transform->rotation = sn_quat_mul(turn, visit->transform->rotation);
}

SN_API sn_status sinew_add_components(sn_world* world, sn_diagnostic* error);

sn_status sinew_add_components(sn_world* world, sn_diagnostic* error) {
    static const sn_field fields[] = {{SN_FIELD(spinner, speed, ANGLE), .help = "Turn a second."}};
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "spinner";
    type.layout = (sn_layout){sizeof(spinner), NULL, 1, fields};
    sn_system system = SN_SYSTEM_INIT;
    system.visit = spin;
    system.moves = true;
    sn_status status = sn_world_add_type(world, &type, &system.component, error);
    return status == SN_OK ? sn_world_add_system(world, &system, error) : status;
}
