#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/id.h"
#include "support/location.h"
#include "support/name.h"

namespace osmia {

using FileId = Id<struct FileTag>;

// What a person is told about a location. Lines and columns (in bytes) start at 1.
struct Position {
  std::string_view file;  // as it was opened, or as #line names it; empty for "nowhere"
  uint32_t line = 0;
  uint32_t column = 0;
  std::string_view line_text;  // without its line ending
};

// Replaces the start of a path, as -ffile-prefix-map asks. Later entries win.
class PrefixMap {
 public:
  void add(std::string from, std::string to) {
    entries_.push_back({std::move(from), std::move(to)});
  }
  std::string apply(std::string_view path) const;

 private:
  struct Entry {
    std::string from, to;
  };
  std::vector<Entry> entries_;
};

// Gives locations their meaning.
//
// A location in a file counts the bytes that the compilation had read before it, so the text is a
// sequence of segments: a new one starts at each #include, return from one, and #line. A token of
// a macro's body gets a location in that expansion's own range. A macro's argument keeps the
// location where it was written, with a mark.
//
// Queries fill caches: call them from one thread at a time. They are cheapest in source order.
class Sources {
 public:
  // How the text from some point of a file onwards came to be read.
  struct Segment {
    enum class Cause : uint8_t { entered, returned, renamed };

    FileId file;
    uint32_t offset = 0;     // of the segment's first byte in the file
    std::string_view name;   // the file's, unless #line changed it
    int64_t line_shift = 0;  // what #line adds to the real line number
    Location included_from;  // the #include directive
    bool is_system = false;
    Cause cause = Cause::entered;
  };

  struct MacroBody {
    Name macro;
    const Location* spellings;  // where each token is written
    uint32_t size;
  };

  // One step outwards from a location in a macro's body.
  struct MacroUse {
    Name macro;
    Location spelling;  // the token in the #define
    Location use;       // the macro's name where it was invoked; may be in another macro
  };

  // `name` and `text` must outlive the compilation.
  FileId add_file(std::string_view name, std::string_view text);
  // Adds a file that is read straight through: byte `i` is at `Location{result.raw + i}`.
  Location add_text(std::string_view name, std::string_view text);
  // Returns the location of the segment's first byte. Nothing after `previous_end` in the segment
  // that was being read will be named, so its remaining locations are reused.
  Location begin_segment(const Segment& segment, Location previous_end);
  // Body token `i` is at `Location{result.raw + i}`. The invocation runs from `use` to `use_end`.
  Location add_expansion(const MacroBody& body, Location use, Location use_end);
  static Location as_macro_argument(Location at) { return {at.raw | argument_bit}; }

  // The token was in a macro's body, or was passed to a macro.
  static bool is_from_macro(Location at) { return at.raw >= argument_bit; }
  static bool is_in_macro_body(Location at) { return at.raw >= body_bit; }
  static bool is_macro_argument(Location at) { return (at.raw & argument_bit) != 0; }

  // The place in a file that led to `at`: itself, or the name of the outermost macro around it.
  Location outermost(Location at) const { return walk_outwards(at, first); }
  // Likewise, but the last token of that macro's invocation.
  Location outermost_end(Location at) const { return walk_outwards(at, last); }
  // The place in a file where the token was written.
  Location spelling(Location at) const;
  std::optional<MacroUse> macro_use(Location at) const;

  // The position of `outermost(at)`.
  Position position(Location at) const;
  // The segment that holds `outermost(at)`, which must be somewhere.
  const Segment& segment(Location at) const { return segments_[segment_index(outermost(at))]; }
  const std::vector<Segment>& segments() const { return segments_; }
  Position start_of(const Segment& segment) const { return position_in(segment, segment.offset); }

  // Whether `outermost(at)` is in a system header.
  bool is_in_system_header(Location at) const;
  // Whether the token was written in the body of a macro that a system header defines.
  bool is_in_system_macro(Location at) const;
  // Whether `outermost(at)` is in a file that no other includes.
  bool is_in_main_file(Location at) const;
  // Orders the outermost places as the compiler read them.
  bool is_before(Location a, Location b) const { return outermost(a).raw < outermost(b).raw; }

  // The path to record in debug information for a Position's file: made absolute, then mapped.
  std::string debug_path(std::string_view file) const;
  void set_debug_paths(std::string compilation_directory, PrefixMap map);

 private:
  static constexpr uint32_t body_bit = 1U << 31;
  static constexpr uint32_t argument_bit = 1U << 30;

  struct File {
    std::string_view name;
    std::string_view text;
    // Offsets of line starts, found only as far as a query has needed.
    mutable std::vector<uint32_t> line_starts;
    mutable uint32_t last_line = 0;
  };
  enum Side : uint8_t { first, last };
  struct Expansion {
    const MacroBody* body;
    uint32_t start;
    Location use;
    // Each end of this invocation, or of one further out.
    mutable Location outwards[2];
  };

  Location walk_outwards(Location at, Side side) const;
  Position position_in(const Segment& segment, uint32_t offset) const;
  std::size_t segment_index(Location in_file) const;
  const Expansion& expansion(Location in_body) const;

  IdVector<FileId, File> files_;
  std::vector<uint32_t> segment_starts_;
  std::vector<Segment> segments_;
  std::vector<Expansion> expansions_;
  uint32_t next_in_file_ = 1;
  uint32_t next_in_body_ = 0;
  mutable std::size_t last_segment_ = 0;
  std::string compilation_directory_;
  PrefixMap debug_prefixes_;
};

}  // namespace osmia
