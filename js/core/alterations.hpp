/// Changes to what a stage does, by which a pool of workers gives the rows that one run would.
#pragma once

#include "octavo/spec.hpp"

namespace octavo::js {

/// Makes the stage fail where it once brought a worker down. A null page stands for every page.
Behaviour with_faults(Behaviour behaviour, const List& faults);

/// Adds to `recorded` what each call gives, as plain data that can pass to another worker.
///
/// A stage that needs a whole file must have its pages in one worker, because Images are lazy and
/// cannot travel. So the pool first reads the pages apart, recording, and then replays to it.
Behaviour recording(Behaviour behaviour, int index, List& recorded);

/// Answers each call that was `recorded` at once. The rest, which make Images, run again.
Behaviour replaying(Behaviour behaviour, const List& recorded);

}  // namespace octavo::js
