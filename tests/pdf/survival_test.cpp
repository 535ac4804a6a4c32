/// The worker processes: crashes, time limits, cancellation and forks.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "octavo/describe.hpp"
#include "octavo/pipeline.hpp"
#include "pdf/open.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/pdfs.hpp"

namespace octavo {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::Pdf;
using testing::HasSubstr;

/// The PDF workers of `parent` that have not ended.
std::vector<pid_t> workers(pid_t parent = getpid()) {
  std::vector<pid_t> found;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    pid_t pid = 0;
    pid_t its_parent = 0;
    std::string name;
    char state = 0;
    std::ifstream(entry.path() / "stat") >> pid >> name >> state >> its_parent;
    if (name == "(octavo-pdf)" && its_parent == parent && state != 'Z') found.push_back(pid);
  }
  return found;
}

bool has_ended(pid_t pid) {
  std::string field;
  char state = 'Z';
  std::ifstream(fmt::format("/proc/{}/stat", pid)) >> field >> field >> state;
  return state == 'Z';
}

void kill_workers() {
  for (const pid_t pid : workers()) kill(pid, SIGKILL);
}

bool eventually(auto&& condition) {
  for (int i = 0; i < 3000 && !condition(); ++i) std::this_thread::sleep_for(10ms);
  return condition();
}

struct Draw {
  static auto describe() {
    return Describe<Draw>("Draw", Group::transform, "")
        .reads<Image>("image")
        .writes<Document>("text");
  }
  static Document apply(const Call& call) {
    return {.text = std::to_string(*call.input<Image>().pixels(Channels::grey).row(0))};
  }
};

/// Its second page loads at once, and would take many minutes to draw.
Row endless() {
  std::string fills = "/G gs ";
  for (int i = 0; i < 20'000; ++i) fills += "0 0 2000 2000 re f ";
  return Pdf()
      .page("")
      .page(fills, "/MediaBox[0 0 2000 2000]", "/ExtGState<</G<</ca 0.5/BM/Difference>>>>")
      .page("")
      .row();
}

Stream draw_endless(RunOptions options = {}) {
  options.threads = 1;
  return Pipeline{Stage("PdfToImage", {{"resolution", 72}}), Draw{}}.stream({endless()},
                                                                            std::move(options));
}

TEST(PdfWorkers, KillingThemMidRunLosesAndDoublesNothing) {
  Pdf pdf;
  for (int i = 0; i < 400; ++i) pdf.page(test::text_at(9, 9, std::to_string(i)));
  Stream stream = Pipeline{Stage("PdfDataToText", {})}.stream({pdf.row()}, {.threads = 3});
  for (int i = 0; i < 400; ++i) {
    if (i % 100 == 50) kill_workers();
    ASSERT_EQ(stream.next().value().get<Document>("document").text, std::to_string(i));
  }
  EXPECT_FALSE(stream.next());
}

TEST(PdfWorkers, APageThatKeepsKillingThemIsAnErrorRow) {
  // The run's thread is held at the end of the page until the killer has stopped.
  std::jthread killer;
  Stream stream = draw_endless({.on_stage = [&](const StageEvent& event) {
    if (event.stage != "Draw" || event.page != 1) return;
    killer = event.phase != StageEvent::Phase::start
                 ? std::jthread()
                 : std::jthread([](const std::stop_token& stop) {
                     for (; !stop.stop_requested(); std::this_thread::sleep_for(20ms))
                       kill_workers();
                   });
  }});
  EXPECT_EQ(stream.next()->get<Document>("text").text, "255");
  EXPECT_THAT(std::string(stream.next()->failure()), HasSubstr("PDFium crashed (signal 9)"));
  EXPECT_EQ(stream.next()->get<Document>("text").text, "255");
}

TEST(PdfWorkers, APagePastTheTimeLimitIsAnErrorRow) {
  test::Environment environment;
  environment.set("OCTAVO_PDF_TIME_LIMIT", "2");
  Stream stream = draw_endless();
  EXPECT_EQ(stream.next()->get<Document>("text").text, "255");
  EXPECT_THAT(std::string(stream.next()->failure()), HasSubstr("time limit of 2 seconds"));
  EXPECT_EQ(stream.next()->get<Document>("text").text, "255");
}

TEST(PdfWorkers, CancellingStopsAPageThatIsBeingDrawn) {
  std::atomic<bool> drawing = false;
  std::vector<pid_t> before;
  {
    test::Environment environment;
    environment.set("OCTAVO_PDF_TIME_LIMIT", "1e9");
    Stream stream = draw_endless({.on_stage = [&](const StageEvent& event) {
      if (event.stage == "Draw" && event.page == 1) drawing = true;
    }});
    stream.next();
    ASSERT_TRUE(eventually([&] { return drawing.load(); }));
    std::this_thread::sleep_for(50ms);
    before = workers();
    stream.cancel();
    EXPECT_THROW(stream.next(), Cancelled);
  }
  EXPECT_EQ(std::ranges::count_if(before, has_ended), 1);
}

TEST(PdfWorkers, AForkedCopyHasItsOwnWhichDieWithIt) {
  const auto pdf = open_pdf(endless().get<Bytes>("content"), "");
  const pid_t copy = fork();
  if (copy == 0) {
    pdf->render(1, {.page = {2000, 2000}});
    _exit(0);
  }
  ASSERT_TRUE(eventually([&] { return !workers(copy).empty(); }));
  const pid_t worker = workers(copy)[0];
  // It maps memory for pixels just before it starts to draw.
  EXPECT_TRUE(eventually([&] {
    std::string maps;
    std::getline(std::ifstream(fmt::format("/proc/{}/maps", worker)), maps, '\0');
    return maps.find("memfd:octavo") != std::string::npos;
  }));
  EXPECT_EQ(pdf->page(0).width, 300);
  kill(copy, SIGKILL);
  waitpid(copy, nullptr, 0);
  EXPECT_TRUE(eventually([&] { return has_ended(worker); }));
}

TEST(PdfWorkers, HoldNoFileOnceItsRowsAreGone) {
  const test::TempFolder folder;
  const auto held = [&] {
    int count = 0;
    std::vector<pid_t> processes = workers();
    processes.push_back(getpid());
    for (const pid_t pid : processes) {
      for (const auto& entry : fs::directory_iterator(fmt::format("/proc/{}/fd", pid))) {
        std::error_code closed;
        count += fs::read_symlink(entry, closed).parent_path() == folder.path() ? 1 : 0;
      }
    }
    return count;
  };
  std::vector<PdfFilePtr> files;
  files.reserve(40);
  for (int i = 0; i < 40; ++i) {
    files.push_back(
        open_pdf(Bytes::from_file(folder.write(std::to_string(i), Pdf().page("").bytes())), ""));
  }
  EXPECT_LT(held(), 12);
  EXPECT_EQ(files[0]->page(0).width, 300);
  folder.write("1", Pdf().page("").page("").bytes());
  EXPECT_THAT([&] { files[1]->page(0); }, testing::ThrowsMessage<Error>(HasSubstr("changed")));
  files.clear();
  EXPECT_TRUE(eventually([&] { return held() == 0; }));
}

TEST(PdfLimits, ReadFormsUpToTheDeepestAndRefuseDeeperOnes) {
  const auto nested = [](int depth) {
    Pdf pdf;
    std::string form = pdf.stream("/Subtype/Form/BBox[0 0 99 99]", test::text_at(9, 9, "deep"));
    for (int i = 1; i < depth; ++i) {
      form = pdf.stream(
          fmt::format("/Subtype/Form/BBox[0 0 99 99]/Resources<</XObject<</X {}>>>>", form),
          "/X Do");
    }
    pdf.page("/X Do", "", "/XObject<</X " + form + ">>");
    return Pipeline{Stage("PdfDataToText", {})}.transform({pdf.row()})[0].get<Document>("document");
  };
  EXPECT_EQ(nested(32).text, "deep");
  EXPECT_THAT(nested(500).exception, HasSubstr("limit of 32"));
}

TEST(PdfLimits, RefuseTooManyPagesAndTooLargeAFile) {
  const test::TempFolder folder;
  const std::string huge = folder.write("huge.pdf", "%PDF-1.7");
  fs::resize_file(huge, 4'000'000'001);
  std::string many = Pdf().page("").bytes();
  many.replace(many.find("/MediaBox[0 0 300 200]/Count 1"), 30,
               fmt::format("{:30}", "/Count 100001"));
  const auto rows = Pipeline{Stage("PdfToImage", {})}.transform(
      {Row::from_file(huge), {{"content", Bytes(many)}}});
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows[0].failure(), HasSubstr("limit of 4 GB"));
  EXPECT_THAT(rows[1].failure(), HasSubstr("limit of 100000 pages"));
}

}  // namespace
}  // namespace octavo
