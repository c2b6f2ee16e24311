// A sheet as the user gets it.
#pragma once

#include <string>

#include "analysis/render/render.h"
#include "analysis/views/run/views.h"
#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {

inline View AsJson(const Sheet& sheet) { return ParseView(RenderJson(sheet)); }
inline std::string AsText(const Sheet& sheet) { return RenderText(sheet, {}); }

}  // namespace sampler::test
