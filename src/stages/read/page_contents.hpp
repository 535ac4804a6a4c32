#pragma once

#include "octavo/call.hpp"
#include "pdf/open.hpp"
#include "pdf/page_image.hpp"
#include "pdf/text_layer.hpp"

namespace octavo {

/// The pages of the call's PDF, each as the Document that `read(content)` makes of it.
inline Pages page_contents(const Call& call, auto read) {
  const PdfFilePtr pdf = open_pdf(call.input<Bytes>(), call.password());
  return {pdf->page_count(),
          [=](int page, const Call&) -> Outputs { return {{read(pdf->content(page))}}; }};
}

}  // namespace octavo
