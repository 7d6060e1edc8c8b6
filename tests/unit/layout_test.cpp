// The source tree keeps the shape that docs/architecture.md describes.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include "support/text.h"
#include "support/warning_groups.h"

namespace osmia {
namespace {

namespace fs = std::filesystem;

fs::path source_folder() { return fs::path(OSMIA_SOURCE_DIR) / "src"; }

std::string contents_of(const fs::path& path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// By path from src/.
std::map<std::string, std::string> sources() {
  std::map<std::string, std::string> texts;
  for (const fs::path& path : fs::recursive_directory_iterator(source_folder())) {
    if (path.extension() != ".cpp" && path.extension() != ".h") continue;
    texts[path.lexically_relative(source_folder())] = contents_of(path);
  }
  return texts;
}

// What stands between each `start` and the next `end`.
std::vector<std::string> find_all(std::string_view text, std::string_view start, char end) {
  std::vector<std::string> found;
  for (std::size_t at = text.find(start); at != std::string_view::npos; at = text.find(start)) {
    text.remove_prefix(at + start.size());
    found.emplace_back(consume_until(text, end));
  }
  return found;
}

// Each stage, in the order of src/CMakeLists.txt, followed by those that it may include.
std::vector<std::vector<std::string>> declared_stages() {
  std::vector<std::vector<std::string>> stages;
  for (const std::string& call :
       find_all(contents_of(source_folder() / "CMakeLists.txt"), "\nosmia_stage(", ')')) {
    std::istringstream words(call);
    stages.emplace_back(std::istream_iterator<std::string>(words),
                        std::istream_iterator<std::string>());
  }
  return stages;
}

TEST(Layout, AStageDependsOnlyOnEarlierOnes) {
  std::set<std::string> earlier;
  for (const std::vector<std::string>& stage : declared_stages()) {
    earlier.insert(stage[0]);
    for (const std::string& name : stage)
      EXPECT_TRUE(earlier.contains(name)) << stage[0] << " uses " << name;
  }
  EXPECT_TRUE(earlier.contains("driver"));
}

TEST(Layout, AFolderIncludesOnlyWhatItDeclares) {
  std::map<std::string, std::set<std::string>> allowed{
      {"cli", {"cli"}}, {"fields", {"fields", "profile", "support"}}};
  for (const std::vector<std::string>& stage : declared_stages()) {
    allowed[stage[0]].insert(stage.begin(), stage.end());
  }
  for (const auto& [path, text] : sources()) {
    const std::string folder = path.substr(0, path.find('/'));
    for (const std::string& header : find_all(text, "\n#include \"", '"')) {
      const std::size_t slash = header.find('/');
      EXPECT_TRUE(slash == std::string::npos || allowed[folder].contains(header.substr(0, slash)))
          << path << " includes " << header;
    }
  }
}

TEST(Layout, NoFileIsOver800Lines) {
  for (const auto& [path, text] : sources()) {
    EXPECT_LE(std::count(text.begin(), text.end(), '\n'), 800) << path;
  }
}

TEST(Layout, EveryWarningGroupIsListed) {
  for (const auto& [path, text] : sources()) {
    if (path.starts_with("support/")) continue;
    for (std::string_view declaration : find_all(text, "constexpr Warning<", ';')) {
      consume_until(declaration, '"');
      const std::string_view group = consume_until(declaration, '"');
      EXPECT_TRUE(warning_groups::find(group)) << path << " has -W" << group;
    }
  }
}

}  // namespace
}  // namespace osmia
