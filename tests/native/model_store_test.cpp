#include "native/model_store.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "octavo/error.hpp"
#include "ports/models.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/http_server.hpp"

namespace octavo {
namespace {

namespace fs = std::filesystem;
using test::HttpServer;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

// By `git hash-object` and `sha256sum`.
constexpr const char* kConfigSum = "9e26dfeeb6e641a33dae4961196235bdb965b21b";
constexpr const char* kWeightsSum =
    "9a129038d9a00aed0cf6a7ea059ca50a813449061ab87848cf1a13eafdf33b2c";

std::string read(const Bytes& bytes) { return bytes.head(100); }

/// A hub with one model, acme/net, whose weights are on a second server.
class ModelStore : public testing::Test {
 protected:
  ModelStore() {
    for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN",
                             "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN"}) {
      environment.set(name, "");
    }
    environment.set("HF_HOME", home.path() / "hf");
    environment.set("HF_ENDPOINT", hub.url() + "/");
    environment.set("OCTAVO_MODELS", home.path() / "own");
  }

  HttpResponse serve_hub(const HttpServer::Request& request) const {
    if (request.path.starts_with("/acme/old/")) {
      return {307, {{"location", hub.url() + "/acme/net/" + request.path.substr(10)}}};
    }
    if (!request.path.starts_with("/acme/net/resolve/")) return {.status = 401};
    const fs::path path = request.path;
    const std::string revision = path.parent_path().filename();
    HttpResponse response{.status = 404};
    if (path.filename() == "config.json") {
      response = {200, {{"etag", std::string("W/\"") + kConfigSum + '"'}}, "{}"};
    } else if (path.filename() == "model.bin") {
      response = {302, {{"x-linked-etag", kWeightsSum}, {"location", files.url() + "/blob"}}};
    } else if (mirror) {
      return response;
    }
    response.headers["x-repo-commit"] = revision == "main" ? std::string(40, head) : revision;
    return response;
  }

  HttpResponse serve_file() const {
    if (fault == Fault::cut) return {200, {{"content-length", "7"}}, "wei"};
    return {200, {{"etag", "no-checksum"}}, fault == Fault::corrupt ? "weighty" : "weights"};
  }

  fs::path cached(const std::string& relative) const {
    return home.path() / "hf/hub/models--acme--net" / relative;
  }

  enum class Fault : std::uint8_t { none, cut, corrupt };
  std::atomic<Fault> fault = Fault::none;
  std::atomic<bool> mirror = false;  ///< It names no commit with a 404.
  std::atomic<char> head = 'a';
  test::TempFolder home;
  test::Environment environment;
  HttpServer files{[this](auto&) { return serve_file(); }};
  HttpServer hub{[this](auto& request) { return serve_hub(request); }};
};

TEST_F(ModelStore, DownloadsIntoTheHubsOwnLayout) {
  const Bytes weights = model_file("acme/net", "model.bin");
  EXPECT_EQ(read(weights), "weights");
  EXPECT_EQ(read(model_file("acme/net", "config.json")), "{}");
  EXPECT_EQ(weights.file(), cached("snapshots/" + std::string(40, 'a') + "/model.bin"));
  EXPECT_EQ(fs::read_symlink(weights.file()), fs::path("../../blobs") / kWeightsSum);
  EXPECT_EQ(read(Bytes::from_file(cached("refs/main"))), std::string(40, 'a'));
}

TEST_F(ModelStore, ACachedModelOpensNoConnectionAndWritesNothing) {
  mirror = true;
  const auto load = [] {
    EXPECT_FALSE(optional_model_file("acme/net", "absent.json"));
    EXPECT_EQ(read(model_file("acme/net", "model.bin")), "weights");
  };
  const auto times = [&] {
    std::map<fs::path, fs::file_time_type> found;
    for (const auto& entry : fs::recursive_directory_iterator(home.path())) {
      found[entry] = entry.last_write_time();
    }
    return found;
  };
  load();
  const auto requests = hub.requests().size();
  const auto before = times();
  load();
  EXPECT_EQ(hub.requests().size(), requests);
  EXPECT_TRUE(times() == before);
}

TEST_F(ModelStore, NeverKeepsAFaultyDownload) {
  fault = Fault::corrupt;
  EXPECT_THAT([] { model_file("acme/net", "model.bin"); },
              ThrowsMessage<Error>(HasSubstr("checksum")));
  fault = Fault::cut;
  EXPECT_THROW(model_file("acme/net", "model.bin"), Error);
  EXPECT_TRUE(fs::is_empty(cached("blobs")));

  fault = Fault::none;
  home.write(cached("blobs/").string() + kWeightsSum + ".incomplete", "left by a killed process");
  EXPECT_EQ(read(model_file("acme/net", "model.bin")), "weights");
}

TEST_F(ModelStore, TheTokenGoesToTheHubAlone) {
  environment.set("HF_TOKEN", "secret");
  model_file("acme/net", "model.bin");
  model_file(files.url() + "/model.onnx", "model.onnx");
  for (auto request : hub.requests()) EXPECT_EQ(request.headers["authorization"], "Bearer secret");
  ASSERT_EQ(files.requests().size(), 2);
  for (const auto& request : files.requests()) {
    EXPECT_FALSE(request.headers.contains("authorization"));
  }
}

TEST_F(ModelStore, KeepsTheTokenToItselfIfAsked) {
  environment.set("HF_TOKEN", "secret");
  environment.set("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  EXPECT_EQ(read(model_file("acme/net", "config.json")), "{}");
  for (const auto& request : hub.requests())
    EXPECT_FALSE(request.headers.contains("authorization"));
}

TEST_F(ModelStore, FollowsARepositoryThatWasRenamed) {
  EXPECT_EQ(read(model_file("acme/old", "model.bin")), "weights");
}

TEST_F(ModelStore, MendsALinkToNothing) {
  const fs::path link = model_file("acme/net", "config.json").file();
  fs::remove(link);
  fs::create_symlink("gone", link);
  EXPECT_EQ(read(model_file("acme/net", "config.json")), "{}");
}

TEST_F(ModelStore, NoFileLiesOutsideItsModel) {
  for (const char* file : {"../config.json", "a/../../config.json", "/config.json"}) {
    EXPECT_THAT([&] { optional_model_file("acme/net", file); },
                ThrowsMessage<Error>(HasSubstr("outside its folder")));
  }
  EXPECT_TRUE(hub.requests().empty());
}

TEST_F(ModelStore, ThoseWhoAskAtOnceShareOneDownload) {
  std::vector<std::future<Bytes>> results(4);
  for (auto& result : results) {
    result = std::async(std::launch::async, model_file, "acme/net", "model.bin");
  }
  for (auto& result : results) EXPECT_EQ(read(result.get()), "weights");
  EXPECT_EQ(files.requests().size(), 1);
}

TEST_F(ModelStore, TakesAllOfAModelFromOneCommit) {
  const fs::path first = model_file("acme/net", "config.json").file();
  head = 'b';
  EXPECT_EQ(fs::path(model_file("acme/net", "model.bin").file()).parent_path(),
            first.parent_path());
}

TEST_F(ModelStore, SaysWhereToPutWhatItCannotGet) {
  EXPECT_THAT([] { optional_model_file("acme/other", "config.json"); },
              ThrowsMessage<Error>(AllOf(HasSubstr("401"), HasSubstr("own/acme/other/"))));
  environment.set("HF_HUB_OFFLINE", "True");
  EXPECT_THAT([] { model_file("acme/net", "config.json"); },
              ThrowsMessage<Error>(AllOf(HasSubstr("HF_HUB_OFFLINE"), HasSubstr("own/acme/net/"))));
  EXPECT_EQ(hub.requests().size(), 1);
}

TEST_F(ModelStore, NamesACacheThatCannotBeWritten) {
  environment.set("HF_HUB_CACHE", home.write("a file", ""));
  EXPECT_THAT([] { model_file("acme/net", "config.json"); },
              ThrowsMessage<Error>(HasSubstr("a file")));
}

TEST_F(ModelStore, LocalModelsNeedNoHub) {
  const fs::path file = home.write("own/acme/net/model.bin", "mine");
  for (const std::string model : {fs::path("acme/net"), file, file.parent_path()}) {
    EXPECT_EQ(read(model_file(model, "model.bin")), "mine");
    EXPECT_FALSE(optional_model_file(model, "config.json"));
  }
  for (const char* mistyped : {"../net", "/no/such/folder", "models/det.onnx", ""}) {
    EXPECT_THAT([&] { model_file(mistyped, "model.bin"); },
                ThrowsMessage<Error>(HasSubstr("is not a file")));
  }
  EXPECT_TRUE(hub.requests().empty());
}

TEST_F(ModelStore, ReportsProgressAndListsWhatItHas) {
  std::vector<std::string> finished;
  on_download_progress([&](const DownloadProgress& progress) {
    EXPECT_EQ(progress.total, 7);
    if (progress.finished) finished.emplace_back(progress.name);
  });
  model_file("acme/net", "model.bin");
  for (int i = 0; i < 2; ++i) model_file(files.url() + "/det.onnx?key=1", "model.onnx");
  on_download_progress(nullptr);
  EXPECT_THAT(finished, testing::ElementsAre("acme/net/model.bin", "det.onnx"));

  home.write("own/me/mine/model.onnx", "abc");
  std::vector<std::string> listed;
  for (const StoredModel& model : stored_models()) {
    listed.push_back(model.name + ' ' + std::to_string(model.bytes));
  }
  EXPECT_THAT(listed, testing::ElementsAre("acme/net 7", "det.onnx 7", "me/mine 3"));
}

}  // namespace
}  // namespace octavo
