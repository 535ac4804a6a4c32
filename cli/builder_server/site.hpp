/// What the builder's server answers. See docs/builder.md.
#pragma once

#include <filesystem>

namespace httplib {
struct Request;
struct Response;
}  // namespace httplib

namespace octavo::cli {

/// Answers with a file of the built site in `folder`, or of a model, or with a refusal.
void answer(const std::filesystem::path& folder, const httplib::Request& request,
            httplib::Response& response);

}  // namespace octavo::cli
