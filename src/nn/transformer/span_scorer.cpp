#include "nn/transformer/span_scorer.hpp"

#include <algorithm>
#include <numeric>

#include "octavo/call.hpp"

namespace octavo {

SpanScorer::SpanScorer(const Value& config, const Weights& weights, Arithmetic arithmetic)
    : arithmetic_(arithmetic),
      encoder_(Architecture::of_deberta(config, weights, "token_rep_layer.bert_layer.model."),
               weights, arithmetic) {
  const auto whole = [&](const std::string& name, int inputs) {
    return Linear(weights, name, inputs, weights.size(name + ".bias", 0), arithmetic);
  };
  int width = weights.size(kLandmark, 1);
  if (weights.has("token_rep_layer.projection.bias")) {
    resize_ = whole("token_rep_layer.projection", width);
    width = resize_->outputs();
  }
  if (weights.has("lstm.inputs")) lstm_.emplace(weights, width, arithmetic);

  const auto projection = [&](const std::string& name) {
    Projection both{whole(name + ".0", width)};
    both.second = {weights, name + ".3", both.first.outputs(), width, arithmetic};
    return both;
  };
  const std::string span = "span_rep_layer.span_rep_layer.";
  label_ = projection("prompt_rep_layer");
  ends_ = {projection(span + "project_start"), projection(span + "project_end")};

  const int wide = weights.size(span + "out_project.0.bias", 0);
  const Matrix first = weights.matrix(span + "out_project.0.weight", wide, 2 * width);
  halves_ = {
      Linear(first.strip(0, width), weights.vector(span + "out_project.0.bias", wide), arithmetic),
      Linear(first.strip(width, width), {}, arithmetic)};
  backwards_ = {
      weights.matrix(span + "out_project.3.weight", width, wide).transposed(), {}, arithmetic};
  last_bias_ = weights.vector(span + "out_project.3.bias", width);
}

Matrix SpanScorer::project(const Projection& projection, const Matrix& x) const {
  return projection.second(activated(projection.first(x), engine::Activation::relu, arithmetic_));
}

Tensor SpanScorer::run(std::span<const std::int64_t> ids, std::span<const int> places, int labels,
                       int span_words) const {
  Matrix states = encoder_.run(ids, places);
  if (resize_) states = (*resize_)(states);

  const Matrix meanings = project(label_, states.band(0, labels));
  std::vector<float> bias(labels);
  for (int i = 0; i < labels; ++i) {
    bias[i] = std::inner_product(last_bias_.begin(), last_bias_.end(), meanings[i].begin(), 0.0F);
  }
  const Linear to_logits(backwards_(meanings), bias, arithmetic_);

  Matrix words = states.band(labels, states.rows());
  if (lstm_) words = (*lstm_)(words);
  std::array<Matrix, 2> shares;
  parallel_for(2, [&](std::size_t end) {
    shares[end] =
        halves_[end](activated(project(ends_[end], words), engine::Activation::relu, arithmetic_));
  });

  Tensor logits = Tensor::allocate(Element::float32, {1, words.rows(), span_words, labels});
  float* to = logits.values<float>().data();
  const Matrix spans(span_words, shares[0].columns());
  const Matrix scores(span_words, labels);
  for (int first = 0; first < words.rows(); ++first) {
    for (int more = 0; more < span_words; ++more) {
      const int last = std::min(first + more, words.rows() - 1);
      arithmetic_.kernels->tokens.add_and_rectify(shares[0][first].data(), shares[1][last].data(),
                                                  spans.columns(), spans[more].data());
    }
    to_logits.apply(spans, scores);
    for (int more = 0; more < span_words; ++more) to = std::ranges::copy(scores[more], to).out;
  }
  return logits;
}

}  // namespace octavo
