// Which node of the source each node of the target follows: by name, by its part in a humanoid, or as told.
#include "anim/retarget/retarget.h"

#include "base/diagnostic.h"
#include "base/table.h"

// Two skeletons are one if their bones agree to this share of their length, and to about as many radians.
#define SAME_TOLERANCE 0.01f

// A loose name has no namespace, as in "mixamorig:Hips", and no case.
static uint64_t hash_name(const char* name, bool is_loose) {
    uint64_t hash = 0;
    for (; *name; name++) {
        char letter = (char)(is_loose && *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        hash = is_loose && (letter == ':' || letter == '|') ? 0 : sn_hash(&letter, 1, hash);
    }
    return hash;
}

// Nodes that share a name are matched in their order, joints before the rest: a mesh often has its joint's
// name.
static bool match_names_once(sn_retarget* retarget, sn_table* names, bool is_loose) {
    sn_table_clear(names);
    for (uint32_t pass = 0; pass < 4; pass++) {
        const sn_body* body = pass < 2 ? &retarget->source : &retarget->target;
        for (uint32_t node = 0; node < body->model->nodes.count; node++) {
            const char* name = body->model->nodes.items[node].name;
            if (body->is_joint[node] != (pass % 2 == 0) || !name[0]) {
                continue;
            }
            // The table counts each body's uses of a name, and has the source's node for each of its uses.
            uint64_t counter[2] = {hash_name(name, is_loose), UINT64_MAX - pass / 2};
            uint32_t use = sn_table_find(names, counter) + 1;
            uint64_t key[2] = {counter[0], use};
            if (!sn_table_put(names, counter, use) || (pass < 2 && !sn_table_put(names, key, node))) {
                return false;
            }
            if (pass >= 2 && retarget->links[node].source == SN_NONE) {
                retarget->links[node].source = sn_table_find(names, key);
            }
        }
    }
    return true;
}

static bool have_same_tree(const sn_model* a, const sn_model* b) {
    bool same = a->nodes.count == b->nodes.count;
    for (uint32_t node = 0; same && node < a->nodes.count; node++) {
        same = a->nodes.items[node].parent.index == b->nodes.items[node].parent.index &&
               strcmp(a->nodes.items[node].name, b->nodes.items[node].name) == 0;
    }
    return same;
}

// In two copies of one tree, even nodes with no name have their match.
static bool match_names(sn_retarget* retarget) {
    bool same = have_same_tree(retarget->source.model, retarget->target.model);
    for (uint32_t node = 0; node < retarget->target.model->nodes.count; node++) {
        retarget->links[node] = (sn_link){.source = same ? node : SN_NONE};
    }
    sn_table names = {.context = retarget->arena.context, .key_size = 2 * sizeof(uint64_t)};
    bool done =
        same || (match_names_once(retarget, &names, false) && match_names_once(retarget, &names, true));
    sn_table_free(&names);
    return done;
}

// A joint, before any other node of that name.
static uint32_t find_node(const sn_body* body, const char* name) {
    for (uint32_t node = 0; name && node < body->model->nodes.count; node++) {
        if (body->is_joint[node] && strcmp(body->model->nodes.items[node].name, name) == 0) {
            return node;
        }
    }
    return sn_model_find_node(body->model, name).index;
}

static sn_status check_pairs(const sn_retarget* retarget, const sn_retarget_options* options,
                             sn_diagnostic* error) {
    for (uint32_t i = 0; i < options->pair_count; i++) {
        if (!options->pairs || !options->pairs[i].target) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "pair %u of joints has no target", i);
        }
        sn_joint_pair pair = options->pairs[i];
        if (find_node(&retarget->target, pair.target) == SN_NONE) {
            return SN_FAIL(error, SN_ERROR_BAD_REFERENCE,
                           "the model that is to play the clips has no node \"%s\"", pair.target);
        }
        if (pair.source && find_node(&retarget->source, pair.source) == SN_NONE) {
            return SN_FAIL(error, SN_ERROR_BAD_REFERENCE, "the model that has the clips has no node \"%s\"",
                           pair.source);
        }
    }
    return SN_OK;
}

// Gives a node of one body the role that a node of the other has, if it has one.
static bool pass_role(const sn_humanoid* from, uint32_t from_node, sn_humanoid* to, uint32_t to_node) {
    for (uint32_t i = 0; from_node != SN_NONE && to_node != SN_NONE && i < SN_SIDE_COUNT * SN_ROLE_COUNT;
         i++) {
        if (from->limbs[i / SN_ROLE_COUNT][i % SN_ROLE_COUNT] == from_node) {
            to->limbs[i / SN_ROLE_COUNT][i % SN_ROLE_COUNT] = to_node;
            return true;
        }
    }
    return false;
}

static void learn_roles(sn_retarget* retarget, const sn_retarget_options* options) {
    sn_humanoid *source = &retarget->source.joints, *target = &retarget->target.joints;
    for (uint32_t i = 0; i < options->pair_count; i++) {
        uint32_t source_node = find_node(&retarget->source, options->pairs[i].source);
        uint32_t target_node = find_node(&retarget->target, options->pairs[i].target);
        if (!pass_role(source, source_node, target, target_node)) {
            pass_role(target, target_node, source, source_node);
        }
    }
}

static bool is_near(sn_quad a, sn_quad b) {
    return sn_quad_length(a - b) <= SAME_TOLERANCE * sn_quad_length(a);
}

// A file of clips alone often rests in its first frame, so only the lengths of its bones are compared.
static bool is_same_bone(const sn_retarget* retarget, uint32_t node) {
    const sn_body *source = &retarget->source, *target = &retarget->target;
    uint32_t match = retarget->links[node].source;
    if (match == SN_NONE ||
        retarget->links[sn_body_get_parent(target, node)].source != sn_body_get_parent(source, match)) {
        return false;
    }
    sn_quad turn = sn_turn_from_quat(target->stance[node].rotation),
            other = sn_turn_from_quat(source->stance[match].rotation);
    return is_near(sn_quad_from_vec3(target->stance[node].translation),
                   sn_quad_from_vec3(source->stance[match].translation)) &&
           (source->model->meshes.count == 0 || is_near(turn, other) || is_near(turn, -other));
}

static bool have_same_skeleton(const sn_retarget* retarget) {
    const sn_body *source = &retarget->source, *target = &retarget->target;
    uint32_t hips = target->joints.hips;
    sn_basis outer = sn_body_get_outer_space(target, hips),
             other = sn_body_get_outer_space(source, source->joints.hips);
    bool same = retarget->links[hips].source == source->joints.hips && is_near(outer.x, other.x) &&
                is_near(outer.y, other.y) && is_near(outer.z, other.z);
    for (uint32_t i = 0; same && i < SN_SIDE_COUNT * SN_ROLE_THUMB; i++) {
        uint32_t node = target->joints.limbs[i / SN_ROLE_THUMB][i % SN_ROLE_THUMB];
        for (; same && node != SN_NONE && node != hips && sn_body_get_parent(target, node) != SN_NONE;
             node = sn_body_get_parent(target, node)) {
            same = is_same_bone(retarget, node);
        }
    }
    return same;
}

static void match_role(sn_retarget* retarget, uint32_t node, uint32_t source) {
    if (node != SN_NONE) {
        retarget->links[node] = (sn_link){.source = source, .has_role = true};
    }
}

static uint32_t count_chain(const sn_body* body, uint32_t last, uint32_t above) {
    uint32_t count = 0;
    for (; last != above; last = sn_body_get_parent(body, last)) {
        count++;
    }
    return count;
}

// Two chains of any lengths, each from `last` up to below `above`. Their ends meet, and the rest go in
// proportion.
static void match_chains(sn_retarget* retarget, uint32_t last, uint32_t above, uint32_t source_last,
                         uint32_t source_above) {
    uint64_t count = count_chain(&retarget->target, last, above);
    uint64_t source_count = count_chain(&retarget->source, source_last, source_above);
    for (uint64_t step = 0, source_step = 0; step < count; step++) {
        for (; source_step < step * source_count / count; source_step++) {
            source_last = sn_body_get_parent(&retarget->source, source_last);
        }
        match_role(retarget, last, source_count > 0 ? source_last : SN_NONE);
        last = sn_body_get_parent(&retarget->target, last);
    }
}

static void match_roles(sn_retarget* retarget) {
    const sn_humanoid *source = &retarget->source.joints, *target = &retarget->target.joints;
    for (uint32_t side = 0; side < SN_SIDE_COUNT; side++) {
        for (sn_role role = 0; role < SN_ROLE_COUNT; role++) {
            match_role(retarget, target->limbs[side][role], source->limbs[side][role]);
        }
    }
    match_role(retarget, target->hips, source->hips);
    match_chains(retarget, target->chest, target->hips, source->chest, source->hips);
    match_role(retarget, target->head, source->head);
    if (target->head != SN_NONE && source->head != SN_NONE) {
        match_chains(retarget, sn_body_get_parent(&retarget->target, target->head), target->chest,
                     sn_body_get_parent(&retarget->source, source->head), source->chest);
    }
}

static sn_retarget_method choose_method(const sn_retarget* retarget, const sn_retarget_options* options) {
    if (options->method != SN_RETARGET_AUTO) {
        return options->method;
    }
    bool differ = retarget->is_humanoid ? !retarget->is_same : options->pair_count > 0;
    return differ ? SN_RETARGET_ADAPT : SN_RETARGET_COPY;
}

sn_status sn_retarget_match(sn_retarget* retarget, const sn_retarget_options* options, sn_diagnostic* error) {
    sn_status status = check_pairs(retarget, options, error);
    if (status != SN_OK) {
        return status;
    }
    learn_roles(retarget, options);
    if (!match_names(retarget) || !sn_body_study(&retarget->source, &retarget->arena) ||
        !sn_body_study(&retarget->target, &retarget->arena)) {
        return sn_fail_memory(error);
    }
    retarget->is_humanoid = retarget->source.is_humanoid && retarget->target.is_humanoid;
    retarget->is_same = retarget->is_humanoid && have_same_skeleton(retarget);
    retarget->method = choose_method(retarget, options);
    if (retarget->is_humanoid && retarget->method == SN_RETARGET_ADAPT) {
        match_roles(retarget);
    }
    for (uint32_t i = 0; i < options->pair_count; i++) {
        retarget->links[find_node(&retarget->target, options->pairs[i].target)].source =
            find_node(&retarget->source, options->pairs[i].source);
    }
    for (uint32_t node = 0; node < retarget->target.model->nodes.count; node++) {
        if (retarget->links[node].source != SN_NONE) {
            return SN_OK;
        }
    }
    return SN_FAIL(
        error, SN_ERROR_BAD_REFERENCE,
        "no joint has a match: the models share no node's name, and %s not a humanoid with known names; "
        "pair their joints explicitly",
        retarget->source.is_humanoid   ? "the one that is to play the clips is"
        : retarget->target.is_humanoid ? "the one that has the clips is"
                                       : "each is");
}

uint32_t sn_retarget_match_morph(const sn_retarget* retarget, uint32_t node, uint32_t morph) {
    const sn_model *source = retarget->source.model, *target = retarget->target.model;
    const sn_mesh* mesh = sn_model_get_mesh(target, target->nodes.items[node].mesh);
    const sn_mesh* other = sn_model_get_mesh(source, source->nodes.items[retarget->links[node].source].mesh);
    if (!other || !other->target_names || !mesh->target_names) {
        return other && morph < other->target_count ? morph : SN_NONE;
    }
    // The search starts at the same place, where it usually ends.
    for (uint32_t i = 0; i < other->target_count; i++) {
        uint32_t candidate = (morph + i) % other->target_count;
        if (strcmp(other->target_names[candidate], mesh->target_names[morph]) == 0) {
            return candidate;
        }
    }
    return SN_NONE;
}
