#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "octavo/spec.hpp"
#include "stages/checkpoint.hpp"
#include "text/tagging.hpp"

namespace octavo {

/// The parameters of the stages that run a token-classification model.
struct TaggerModel : EncoderSettings {
  std::string model = "dslim/bert-base-NER";

  static void params(auto& describe) {
    describe.param("model", &TaggerModel::model,
                   "A BERT, DistilBERT, RoBERTa or XLM-RoBERTa model: its repository or folder.",
                   {.required = true});
    EncoderSettings::params(describe);
  }

  /// The model's mentions, in the order of the text.
  std::vector<Mention> tag(const Call& call, std::string_view text) const;
};

}  // namespace octavo
