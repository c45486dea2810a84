// Models that differ from another only in their clips.
#include "model/derive.h"

#include "base/diagnostic.h"

#include <string.h>

sn_status sn_model_derive(const sn_model* base, sn_model** model, sn_diagnostic* error) {
    sn_context* context = base->context;
    sn_model* made = sn_alloc(context, 1, sizeof *made);
    *model = NULL;
    if (!made) {
        return sn_fail_memory(error);
    }
    // Other threads may be counting references to the base, so the copy starts after its counters.
    size_t first = offsetof(sn_model, arena);
    memcpy((char*)made + first, (const char*)base + first, sizeof *made - first);
    made->context = context;
    atomic_init(&made->references, 1);
    atomic_init(&made->watchers, 1);
    made->arena = (sn_arena){.context = context};
    made->base = base;
    sn_model_retain(base);
    memset(&made->clips, 0, sizeof made->clips);
    memset(&made->warnings, 0, sizeof made->warnings);
    made->counts.clips = made->counts.warnings = 0;
    for (uint32_t i = 0; i < base->warnings.count; i++) {
        if (!sn_derived_add_warning(made, &base->warnings.items[i])) {
            sn_model_release(made);
            return sn_fail_memory(error);
        }
    }
    *model = made;
    return SN_OK;
}

bool sn_derived_add_clip(sn_model* model, const sn_clip* clip) {
    bool added = SN_ARRAY_PUSH(model->context, model->clips, *clip);
    model->counts.clips = model->clips.count;
    return added;
}

bool sn_derived_add_warning(sn_model* model, const sn_diagnostic* warning) {
    bool added = SN_ARRAY_PUSH(model->context, model->warnings, *warning);
    model->counts.warnings = model->warnings.count;
    return added;
}
