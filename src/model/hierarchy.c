// Ordering the node tree, without recursion, and listing the nodes of each scene.
#include "model/finish.h"

// Scenes may share subtrees, so their lists can add up to far more than the file holds.
#define MAX_SCENE_NODE_TOTAL (1u << 28)

// Scratch, by node index.
typedef struct tree_link {
    uint32_t parent, first_child, next_sibling;
    uint32_t listed_in; // the last scene whose roots included this node
    uint32_t subtree_size;
} tree_link;

static void link_children(const sn_model* model, tree_link* links) {
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        links[i] = (tree_link){model->nodes.items[i].parent.index, SN_NONE, SN_NONE, SN_NONE, 1};
    }
    for (uint32_t i = model->nodes.count; i-- > 0;) {
        uint32_t parent = links[i].parent;
        if (parent != SN_NONE) {
            links[i].next_sibling = links[parent].first_child;
            links[parent].first_child = i;
        }
    }
}

// Appends all that lies below the first `count` nodes, level by level, and returns the new count.
static uint32_t append_descendants(const tree_link* links, sn_node_id* nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t child = links[nodes[i].index].first_child; child != SN_NONE;
             child = links[child].next_sibling) {
            nodes[count++].index = child;
        }
    }
    return count;
}

// Some nodes were not reached from a root. Their parents lead into a cycle, and then round it.
static sn_status refuse_cycle(const sn_model* model, tree_link* links, const sn_node_id* reached,
                              uint32_t reached_count, sn_diagnostic* error) {
    for (uint32_t i = 0; i < reached_count; i++) {
        links[reached[i].index].subtree_size = 0;
    }
    uint32_t node = 0;
    while (links[node].subtree_size == 0) {
        node++;
    }
    for (uint32_t step = 0; step < model->nodes.count; step++) {
        node = model->nodes.items[node].parent.index;
    }
    sn_diagnostic_set(error, SN_ERROR_BAD_HIERARCHY, "node %u is its own ancestor: the nodes form a cycle",
                      node);
    sn_diagnostic_set_pointer(error, "/nodes/%u", node);
    return SN_ERROR_BAD_HIERARCHY;
}

static sn_status order_nodes(sn_model* model, tree_link* links, uint32_t* root_count, sn_diagnostic* error) {
    sn_node_id* order = sn_arena_alloc(&model->arena, model->nodes.count, sizeof *order);
    if (!order) {
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        if (links[i].parent == SN_NONE) {
            order[(*root_count)++].index = i;
        }
    }
    uint32_t reached_count = append_descendants(links, order, *root_count);
    if (reached_count < model->nodes.count) {
        return refuse_cycle(model, links, order, reached_count, error);
    }
    for (uint32_t i = model->nodes.count; i-- > *root_count;) {
        links[links[order[i].index].parent].subtree_size += links[order[i].index].subtree_size;
    }
    model->nodes_by_depth = order;
    return SN_OK;
}

static bool has_listed_ancestor(const sn_model* model, const tree_link* links, uint32_t node, uint32_t scene,
                                uint64_t* work) {
    for (uint32_t above = model->nodes.items[node].parent.index;
         above != SN_NONE && ++*work <= MAX_SCENE_NODE_TOTAL;
         above = model->nodes.items[above].parent.index) {
        if (links[above].listed_in == scene) {
            return true;
        }
    }
    return false;
}

// Some exporters list every node in a scene, or one twice. Each is drawn once all the same.
static uint32_t drop_repeated_roots(sn_builder* builder, tree_link* links, uint32_t index, uint64_t* work) {
    sn_model_scene* scene = &builder->model->scenes.items[index];
    sn_node_id* roots = (sn_node_id*)scene->roots;
    uint32_t distinct_count = 0;
    for (uint32_t i = 0; i < scene->root_count; i++) {
        if (links[roots[i].index].listed_in != index) {
            links[roots[i].index].listed_in = index;
            roots[distinct_count++] = roots[i];
        }
    }
    uint32_t kept_count = 0, node_count = 0;
    for (uint32_t i = 0; i < distinct_count; i++) {
        if (!has_listed_ancestor(builder->model, links, roots[i].index, index, work)) {
            node_count += links[roots[i].index].subtree_size;
            roots[kept_count++] = roots[i];
        }
    }
    if (kept_count < scene->root_count) {
        sn_builder_warn(builder, SN_WARNING_CONTENT_IGNORED, sn_pointer_make("/scenes/%u/nodes", index).text,
                        "the scene lists a node that it already contains; it is used once");
    }
    scene->root_count = kept_count;
    return node_count;
}

static sn_status list_scene_nodes(sn_builder* builder, tree_link* links, sn_diagnostic* error) {
    sn_model* model = builder->model;
    uint64_t work = 0;
    for (uint32_t i = 0; i < model->scenes.count; i++) {
        sn_model_scene* scene = &model->scenes.items[i];
        scene->node_count = drop_repeated_roots(builder, links, i, &work);
        work += scene->node_count;
        if (work > MAX_SCENE_NODE_TOTAL) {
            sn_diagnostic_set(error, SN_ERROR_LIMIT,
                              "the scenes together hold more than the limit of %u nodes",
                              MAX_SCENE_NODE_TOTAL);
            sn_diagnostic_set_pointer(error, "/scenes/%u", i);
            return SN_ERROR_LIMIT;
        }
        sn_node_id* nodes = sn_arena_alloc(&model->arena, scene->node_count, sizeof *nodes);
        if (!nodes) {
            return sn_fail_memory(error);
        }
        for (uint32_t root = 0; root < scene->root_count; root++) {
            nodes[root] = scene->roots[root];
        }
        append_descendants(links, nodes, scene->root_count);
        scene->nodes = nodes;
    }
    return SN_OK;
}

static bool add_scene_of_all_roots(sn_model* model, uint32_t root_count) {
    sn_model_scene scene = SN_MODEL_SCENE_INIT;
    scene.name = "";
    scene.root_count = root_count;
    scene.roots = model->nodes_by_depth;
    return SN_ARRAY_PUSH(model->context, model->scenes, scene);
}

sn_status sn_builder_finish_hierarchy(sn_builder* builder, sn_diagnostic* error) {
    sn_model* model = builder->model;
    tree_link* links = sn_alloc(model->context, model->nodes.count, sizeof *links);
    if (!links) {
        return sn_fail_memory(error);
    }
    link_children(model, links);
    uint32_t root_count = 0;
    sn_status status = order_nodes(model, links, &root_count, error);
    if (status == SN_OK && model->scenes.count == 0 && !add_scene_of_all_roots(model, root_count)) {
        status = sn_fail_memory(error);
    }
    if (status == SN_OK) {
        status = list_scene_nodes(builder, links, error);
    }
    if (model->asset.default_scene.index == SN_NONE) {
        model->asset.default_scene.index = 0;
    }
    sn_free(model->context, links);
    return status;
}
