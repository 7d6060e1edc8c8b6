// Runs each file under tests/files through the C API. See the README there.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "driver/arguments.h"
#include "file_runner/expectations.h"
#include "support/file_io.h"

namespace osmia::file_test {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  Arena arena;
  const std::span<char> text = read_file(path, arena);
  return {text.begin(), text.end()};
}

class FileTest : public testing::Test {
 public:
  explicit FileTest(fs::path path) : path_(std::move(path)) {}

  void TestBody() override {
    const Expectations all = parse(contents_of(path_));
    ASSERT_FALSE(all.runs.empty()) << path_ << " has no RUN line";
    for (const file_test::Run& run : all.runs) check(run, for_tag(all, run.tag));
  }

 private:
  void check(const file_test::Run& run, const Expectations& expected) {
    SCOPED_TRACE(format("in tests/files: osmia {} {}", run.arguments, path_.string()));
    const std::vector<std::string> words = driver::split_response_file(run.arguments);
    std::vector<const char*> arguments{"-ferror-limit=0", "-fdebug-compilation-dir=."};
    for (const std::string& word : words) arguments.push_back(word.c_str());
    arguments.insert(arguments.end(), {path_.c_str(), nullptr});
    const osmia_request request{.size = sizeof request, .arguments = arguments.data()};
    const std::unique_ptr<const osmia_result, void (*)(const osmia_result*)> result(
        osmia_compile(&request), osmia_free);

    std::string text(result->output, result->output_size);
    if (text.starts_with("\177ELF")) text.clear();
    for (const osmia_file& file : std::span(result->files, result->file_count))
      text += file.contents;
    text += result->messages;

    const std::string failures = check_diagnostics(expected.diagnostics, *result, path_.string()) +
                                 check_text(expected.checks, text);
    if (!failures.empty()) ADD_FAILURE() << failures << "---- output ----\n" << text;
    compare_with_expected_file(run, text);
  }

  void compare_with_expected_file(const file_test::Run& run, const std::string& text) const {
    const fs::path path =
        fs::path(path_).replace_extension(run.tag.empty() ? "expected" : run.tag + ".expected");
    if (!fs::exists(path)) return;
    if (std::getenv("OSMIA_UPDATE")) write_file(path, text);
    EXPECT_EQ(contents_of(path), text) << "OSMIA_UPDATE=1 rewrites " << path;
  }

  fs::path path_;
};

bool is_test(const fs::path& path) {
  const fs::path extension = path.extension();
  return *path.begin() != "run" && std::find(path.begin(), path.end(), "inputs") == path.end() &&
         (extension == ".c" || extension == ".i" || extension == ".ir" || extension == ".s" ||
          extension == ".S");
}

// tests/files/AREA/a/b.c is the test AREA.a/b.c.
void register_tests() {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(".")) {
    const fs::path path = entry.path().lexically_normal();
    if (is_test(path)) paths.push_back(path);
  }
  std::sort(paths.begin(), paths.end());
  for (const fs::path& path : paths) {
    const fs::path area = *path.begin();
    testing::RegisterTest(area.c_str(), path.lexically_relative(area).c_str(), nullptr, nullptr,
                          path.c_str(), 1,
                          [path]() -> testing::Test* { return new FileTest(path); });
  }
}

}  // namespace
}  // namespace osmia::file_test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  std::filesystem::current_path(OSMIA_TEST_FILES);
  osmia::file_test::register_tests();
  return RUN_ALL_TESTS();
}
