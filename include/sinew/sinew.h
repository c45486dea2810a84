// All of Sinew. base.h has the conventions of the API.
//
// - sinew::core needs no GPU, window or display: images, models, animation, cooking, scenes and frames.
// - sinew::render adds render.h, readback.h, target.h and window.h.
// - sinew::world adds audio.h, assets.h, world.h and the headers that include those.
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include <sinew/accessor.h>
#include <sinew/anim.h>
#include <sinew/animator.h>
#include <sinew/assets.h>
#include <sinew/audio.h>
#include <sinew/base.h>
#include <sinew/builder.h>
#include <sinew/builtin.h>
#include <sinew/collider.h>
#include <sinew/component.h>
#include <sinew/cook.h>
#include <sinew/crowd.h>
#include <sinew/deform.h>
#include <sinew/effect.h>
#include <sinew/forge.h>
#include <sinew/frame.h>
#include <sinew/graph.h>
#include <sinew/ik.h>
#include <sinew/image.h>
#include <sinew/layers.h>
#include <sinew/light.h>
#include <sinew/load.h>
#include <sinew/loop.h>
#include <sinew/material.h>
#include <sinew/math.h>
#include <sinew/model.h>
#include <sinew/motion.h>
#include <sinew/overlay.h>
#include <sinew/pick.h>
#include <sinew/player.h>
#include <sinew/readback.h>
#include <sinew/render.h>
#include <sinew/retarget.h>
#include <sinew/scene.h>
#include <sinew/script.h>
#include <sinew/settings.h>
#include <sinew/sound.h>
#include <sinew/surface.h>
#include <sinew/target.h>
#include <sinew/window.h>
#include <sinew/world.h>
#include <sinew/world_file.h>

#endif
