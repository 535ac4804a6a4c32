#pragma once

#include <fmt/core.h>

#include "octavo/call.hpp"
#include "pdf/open.hpp"
#include "pdf/page_image.hpp"
#include "pdf/text_layer.hpp"

namespace octavo {

/// The pages of the call's PDF, each as the Document that `read(content)` makes of it.
/// What is left of a damaged page is kept, beside an `exception` that names `stage`.
inline Pages page_contents(std::string_view stage, const Call& call, auto read) {
  const PdfFilePtr pdf = open_pdf(call.input<Bytes>(), call.password());
  return {pdf->page_count(), [=](int page, const Call&) -> Outputs {
            const PdfContent content = pdf->content(page);
            Document document = read(content);
            if (content.page.damaged)
              document.exception = fmt::format("{}: {}", stage, kDamagedContent);
            return {{std::move(document)}};
          }};
}

}  // namespace octavo
