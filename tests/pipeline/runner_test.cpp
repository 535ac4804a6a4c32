#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <random>
#include <thread>

#include "octavo/json.hpp"
#include "pipeline/stages.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Runner, AFailureIsARowAndCostsNoOtherPage) {
  const auto rows = Pipeline{Split{}, copy()}.transform(files({"a,?,c", "!", "d"}));
  EXPECT_THAT(texts(rows, "out"), ElementsAre("a", "Split: Cannot read it.", "c",
                                              "Split: Cannot open it. No page was read.", "d"));
  EXPECT_EQ(rows[1].get<std::int64_t>("page"), 1);
  EXPECT_EQ(rows[3].get<Document>("out").path, "1");
  EXPECT_EQ(rows[3].failure(), "Split: Cannot open it. No page was read.");
}

TEST(Runner, AFailureInAnyInputPassesDownstream) {
  const Stage broken = custom([](const Call&) -> Value { throw std::runtime_error("No."); });
  const auto rows =
      Pipeline{Split{}, broken,
               copy({{"inputCols", List{"text", "out", "text"}}, {"outputCol", "last"}})}
          .transform(files({"a"}));
  EXPECT_THAT(texts(rows, "last"), ElementsAre("Custom: No."));
}

TEST(Runner, AFieldOfAFailedRecordIsAFailure) {
  const auto rows = Pipeline{Split{}, copy({{"inputCol", "text.text"}})}.transform(files({"a,?"}));
  EXPECT_THAT(texts(rows, "out"), ElementsAre("a", "Split: Cannot read it."));
}

TEST(Runner, PropagateErrorThrowsWithThePlace) {
  const Pipeline pipeline{Stage(Split{}, {{"propagateError", true}})};
  EXPECT_THAT([&] { pipeline.transform(files({"a", "b,?"})); },
              ThrowsMessage<Error>("1, page 2: Split: Cannot read it."));
}

TEST(Runner, ChoosesPages) {
  const auto read = [](const Row& options) {
    return texts(Pipeline{Stage(Split{}, options)}.transform(files({"a,b,c,d,e"})));
  };
  EXPECT_THAT(read({{"pageLimit", 2}}), ElementsAre("a", "b"));
  EXPECT_THAT(read({{"pages", "4-, 2"}}), ElementsAre("b", "d", "e"));
  EXPECT_THAT(read({{"pages", "2-4"}, {"pageLimit", 2}}), ElementsAre("b", "c"));
  EXPECT_THAT(read({{"pages", "9"}}), ElementsAre(HasSubstr("None of the file's 5 pages")));
  for (const char* wrong : {"0", "3-1", "a", "1,,2", "1-2-3", "99999999999"}) {
    EXPECT_THROW(read({{"pages", wrong}}), ConfigError) << wrong;
  }
}

TEST(Runner, ChainedReadersDoNotMultiplyRows) {
  const auto rows =
      Pipeline{Split{}, Stage(Split{}, {{"outputCol", "again"}})}.transform(files({"a,b"}));
  EXPECT_THAT(texts(rows, "again"), ElementsAre("a", "b"));
}

TEST(Runner, RowsThatNameTheirPagesOpenTheirFileOnce) {
  int opened = 0;
  StageSpec spec = Split::describe().spec();
  spec.bind = [&](const Row&) {
    return Behaviour{.pages = [&](const Call& call) { return ++opened, Split{}.pages(call); }};
  };
  const auto page = [](const char* file, int number) {
    return Row{{"content", Bytes(file)}, {"page", number}};
  };
  const auto rows = Pipeline{Stage(completed(spec), {}, Dialect::python)}.transform(
      {page("a,b", 0), page("a,b", 1), page("c,d", 1)}, {.threads = 1});
  EXPECT_THAT(texts(rows), ElementsAre("a", "b", "d"));
  EXPECT_EQ(opened, 2);
}

TEST(Runner, RowsThatNameTheirPagesRegroupByPath) {
  const auto page = [](const char* path, int number, const char* text) {
    return Row{{"path", path}, {"page", number}, {"text", text}};
  };
  const auto rows =
      Pipeline{Join{}}.transform({page("x", 0, "a"), page("x", 1, "b"), page("y", 0, "c")});
  EXPECT_THAT(texts(rows), ElementsAre("a+b", "c"));
}

TEST(Runner, FilesWithOneNameStayApart) {
  const auto rows = Pipeline{Split{}, Join{}}.transform(
      std::vector{Row{{"content", Bytes("a,b")}}, Row{{"content", Bytes("c")}}});
  EXPECT_THAT(texts(rows), ElementsAre("a+b", "c"));
  EXPECT_EQ(rows[0].get<Document>("text").path, "memory");
}

TEST(Runner, WhenAndEnabledPassRowsBy) {
  const Stage some = copy({{"keepInputData", true}})
                         .with({.when = parse_json(R"({"path": "text.text", "ne": "b"})")});
  const Stage never = custom([](const Call&) { return Value("x"); }).with({.enabled = false});
  const auto rows = Pipeline{Split{}, some, never}.transform(files({"a,b,c"}));
  EXPECT_THAT(texts(rows, "out"), ElementsAre("a", "-", "c"));
}

TEST(Runner, ABarrierStartsAfterEveryPage) {
  std::atomic<int> arrived = 0;
  const Stage before = custom([&](const Call& call) { return ++arrived, call.inputs()[0]; });
  const Stage after =
      custom([&](const Call&) { return Document{.text = std::to_string(arrived)}; });
  const auto rows = Pipeline{Split{}, before, after.with({.barrier = true})}.transform(
      files(std::vector<std::string>(50, "a,b")), {.threads = 3});
  EXPECT_EQ(texts(rows, "out"), std::vector<std::string>(100, "100"));
}

TEST(Runner, ResultsDoNotDependOnThreadsOrTiming) {
  std::mt19937 random(7);
  const Stage uneven = custom(
      [](const Call& call) {
        const std::size_t hash = std::hash<std::string>()(call.input<Document>().text);
        std::this_thread::sleep_for(std::chrono::microseconds(hash % 200));
        return call.inputs()[0];
      },
      {{"outputCol", "text"}});
  for (int round = 0; round < 30; ++round) {
    std::vector<std::string> contents(random() % 12);
    std::vector<std::string> pages;
    std::vector<std::string> joined;
    for (std::string& content : contents) {
      for (auto left = 1 + random() % 40; left > 0; --left) {
        content += pages.emplace_back(std::to_string(random())) + (left > 1 ? "," : "");
      }
      std::ranges::replace(joined.emplace_back(content), ',', '+');
    }
    const RunOptions options{.threads = 1 + round % 5};
    const Stage maybe_barrier = uneven.with({.barrier = round % 3 == 0});
    EXPECT_EQ(texts(Pipeline{Split{}, maybe_barrier}.transform(files(contents), options)), pages);
    EXPECT_EQ(texts(Pipeline{Split{}, uneven, Join{}, maybe_barrier, Join{}}.transform(
                  files(contents), options)),
              joined);
  }
}

TEST(Runner, StaysAWindowAheadOfASlowReader) {
  std::atomic<int> started = 0;
  const Stage counting = custom([&](const Call& call) { return ++started, call.inputs()[0]; });
  int taken = 0;
  Stream stream = Pipeline{Split{}, counting}.stream(
      [&] { return ++taken, files({std::string(1000, ',')})[0]; }, {.threads = 2});
  for (int row = 0; row < 5; ++row) ASSERT_TRUE(stream.next());
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_LE(started, 5 + 16);
  EXPECT_LE(taken, 16);
}

TEST(Runner, ALonePageSharesItsLoopWithIdleWorkers) {
  const Stage meeting = custom([](const Call& call) {
    std::latch all(3);  // Opens only if three threads are in the loop at once.
    parallel_for(3, [&](std::size_t) { all.arrive_and_wait(); });
    return call.inputs()[0];
  });
  EXPECT_THAT(texts(Pipeline{Split{}, meeting}.transform(files({"a"}), {.threads = 3}), "out"),
              ElementsAre("a"));
}

TEST(Runner, ALoopGivesTheFailureOfItsLowestIndex) {
  const Stage failing = custom([](const Call&) {
    parallel_for(100, [](std::size_t index) {
      if (index >= 40) throw Error(std::to_string(index));
    });
    return Value();
  });
  EXPECT_THAT(texts(Pipeline{Split{}, failing}.transform(files({"a"}), {.threads = 4}), "out"),
              ElementsAre("Custom: 40"));
}

TEST(Runner, CancellingStopsAStageThatChecks) {
  const Stage endless = custom([](const Call&) -> Value {
    for (;;) check_cancelled();
  });
  Stream stream = Pipeline{Split{}, endless}.stream(files({"a,b,c"}));
  const std::jthread canceller([&] { stream.cancel(); });
  EXPECT_THROW(stream.next(), Cancelled);

  const RunOptions interrupted{
      .on_progress = [](const Progress&) { throw std::logic_error("Stop."); }};
  EXPECT_THROW((Pipeline{Split{}, endless}.transform(files({"a"}), interrupted)), std::logic_error);
}

TEST(Runner, AModelLoadsOnceAndAFailureOnceARun) {
  std::atomic<int> loads = 0;
  bool available = false;
  const Pipeline pipeline{Split{}, custom([&](const Call& call) {
                            return Document{.text = *call.model<std::string>("runner test", [&] {
                              ++loads;
                              if (!available) throw Error("No model.");
                              return std::make_shared<std::string>("m");
                            })};
                          })};
  EXPECT_THAT(texts(pipeline.transform(files({"a,b"})), "out"),
              ElementsAre("Custom: No model.", "Custom: No model."));
  EXPECT_EQ(loads, 1);
  available = true;
  EXPECT_THAT(texts(pipeline.transform(files({"a,b"})), "out"), ElementsAre("m", "m"));
  pipeline.transform(files({"a"}));
  EXPECT_EQ(loads, 2);
}

TEST(Runner, ReportsProgressAndTimes) {
  Progress last;
  const auto rows = Pipeline{Split{}, copy(), copy()}.transform(
      files({"a,b", "!"}),
      {.timing = true, .on_progress = [&](const Progress& now) { last = now; }});
  EXPECT_EQ(last.inputs_opened, 2);
  EXPECT_EQ(last.pages_found, 3);
  EXPECT_EQ(last.pages_done, 3);
  EXPECT_THAT(names(rows[0].at_path("row_time.stages").get<Row>()), ElementsAre("Split", "Custom"));
  EXPECT_THAT(names(rows[0].at_path("execution_time.stages").get<Row>()),
              ElementsAre("Split", "Custom", "Custom#2"));
  EXPECT_GT(rows[0].at_path("row_time.total").number(), 0);
}

TEST(Runner, ReadsPlainRecordsAsSchemas) {
  const Row row = parse_json(R"({"text": {"text": "😀 Zoë", "bboxes": [{"text": "Zoë", "x": 1.6}]},
      "ner": {"entities": [{"word": "Zoë", "start": 2, "end": 5, "source": "model"}]}})")
                      .get<Row>();
  const auto rows =
      Pipeline{copy({{"keepInputData", true}}), copy({{"inputCol", "ner"}, {"outputCol", "found"}})}
          .transform({row});
  EXPECT_EQ(rows[0].get<Document>("out").bboxes.at(0).x, 2);
  EXPECT_EQ(rows[0].get<NerOutput>("found").entities.at(0).start, 5);
  EXPECT_EQ(rows[0].get<NerOutput>("found").entities.at(0).end, 9);

  const Row wrong = parse_json(R"({"text": {"text": "a", "bboxes": [{"x": "left"}]}})").get<Row>();
  EXPECT_THAT(Pipeline{copy()}.transform({wrong})[0].failure(),
              HasSubstr("`bboxes`: `x`: Expected number"));
}

}  // namespace
}  // namespace octavo::test
