// A table as the user gets it.
#pragma once

#include <string>

#include "analysis/report/views.h"
#include "analysis/view/render.h"
#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {

inline View AsJson(const Table& table) { return ParseView(RenderJson(table)); }
inline std::string AsText(const Table& table) { return RenderText(table, {}); }

}  // namespace sampler::test
