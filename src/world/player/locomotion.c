// The animation controller: what passes between characters and the animators at or below them.
#include "world/player/character.h"

#include <math.h>

// NULL unless the entity's animator is running, and it has a character.
static sn_animator* find_pair(const sn_world* world, sn_entity entity, sn_entity* character) {
    *character = sn_world_find_character(world, entity);
    return character->generation ? sn_scene_get_animator(world->scene, entity) : NULL;
}

void sn_world_take_root_motion(sn_world* world) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_ANIMATOR);
    const sn_animator_component* values = all.values;
    for (uint32_t i = 0; i < all.count; i++) {
        sn_entity character;
        sn_animator* animator = values[i].root_motion ? find_pair(world, all.entities[i], &character) : NULL;
        if (animator) {
            sn_motion motion = sn_animator_take_motion(animator);
            sn_character_state* state = sn_world_get_state(world, character, SN_COMPONENT_CHARACTER);
            const sn_mat4* matrix = sn_world_get_matrix(world, all.entities[i]);
            state->root =
                (sn_motor_place){sn_mat4_transform_direction(matrix, motion.translation), motion.yaw};
            state->has_root = true;
        }
    }
}

// A graph that lacks one of the parameters does without it.
void sn_world_tell_animators(sn_world* world) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_ANIMATOR);
    const sn_animator_component* values = all.values;
    for (uint32_t i = 0; i < all.count; i++) {
        sn_entity owner;
        sn_animator* animator = find_pair(world, all.entities[i], &owner);
        if (!animator) {
            continue;
        }
        // With root motion the speed follows from the clips, so it cannot also choose them.
        const sn_character_component* character = sn_world_get(world, owner, SN_COMPONENT_CHARACTER);
        sn_vec3 velocity = values[i].root_motion ? sn_character_get_wish(character) : character->velocity;
        float scale = sn_mat4_get_magnification(sn_world_get_matrix(world, all.entities[i]));
        sn_animator_set(animator, "speed", scale > 0 ? hypotf(velocity.x, velocity.z) / scale : 0, NULL);
        sn_animator_set(animator, "grounded", character->grounded, NULL);
        sn_animator_set(animator, "jump", character->jumped, NULL);
    }
}
