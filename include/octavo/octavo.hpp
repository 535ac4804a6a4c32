/// The whole C++ API. See docs/cpp.md.
#pragma once

#include "octavo/describe.hpp"
#include "octavo/error.hpp"
#include "octavo/json.hpp"
#include "octavo/pipeline.hpp"
#include "octavo/stages.hpp"
