/// Stages from the descriptors of js/src/worker/protocol.ts.
#pragma once

#include <functional>

#include "octavo/stage.hpp"

namespace octavo::js {

/// Replaces what a stage does, and nothing else about it.
using Alteration = std::function<Behaviour(Behaviour)>;

/// A registered stage or, if `descriptor` is marked `user`, one that calls the TypeScript stage at
/// `index`. Throws ConfigError.
Stage make_stage(const Value& descriptor, int index, const Alteration& alter = {});

/// For a stage that is at fault: one that reads nothing and writes what that would have written,
/// so that the stages after it can still be checked.
Stage stand_in_for(const Value& descriptor);

}  // namespace octavo::js
