// osmia-fields: reads and explains the counters of programs compiled with -fprofile-fields.
#include <fnmatch.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <ctime>
#include <optional>
#include <stdexcept>

#include "fields/live.h"
#include "fields/reports/reports.h"
#include "profile/encoding.h"
#include "support/file_io.h"
#include "support/format.h"
#include "support/text.h"

namespace osmia::fields {
namespace {

constexpr std::string_view usage = R"(usage: osmia-fields COMMAND [OPTION...] [PROFILE...]

Shows how often programs compiled with 'osmia -fprofile-fields' use each field.

Commands:
  list                      the loaded programs that have counters
  report                    the counts of each record's fields
  suggest                   better orders for the program's own records, as C
  record -o FILE            save the counts as a profile
  merge -o FILE PROFILE...  add profiles up
  diff BEFORE AFTER         compare two profiles

Counts come from the PROFILE files and from these; without any, from every loaded program:
  --id PROGRAM_ID           the object that this program was loaded from
  --name NAME               those of the programs with this name
  --pinned PATH             a pinned program or link, or a directory of them
  --duration SECONDS        count only the coming interval; Ctrl-C ends it early

Output:
  -o, --output FILE         write to FILE
  --record GLOB             show only the records whose names match
  --json, --html, --prometheus
                            the format of 'report'
  -h, --help, --version
)";

constexpr double max_duration = 1e9;

struct Options {
  std::string command;
  std::vector<std::string> files;
  std::vector<uint32_t> ids;
  std::vector<std::string> names;
  std::vector<std::string> pins;
  std::vector<std::string> globs;
  std::optional<double> duration;
  std::optional<std::string> output;
  std::string (*render)(Records) = nullptr;

  bool selects_programs() const { return !ids.empty() || !names.empty() || !pins.empty(); }
};

void require(bool holds, const std::string& complaint) {
  if (!holds) throw std::runtime_error(complaint + "; see 'osmia-fields --help'");
}

uint32_t parse_id(std::string_view text) {
  const std::optional<uint64_t> id = parse_decimal(text);
  require(id && *id <= UINT32_MAX, format("'{}' is not a program id", text));
  return *id;
}

double parse_duration(std::string_view text) {
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  require(error == std::errc() && end == text.end() && seconds > 0 && seconds < max_duration,
          format("'{}' is not a positive number of seconds", text));
  return seconds;
}

Options parse_options(int argc, char** argv) {
  constexpr option known[] = {
      {"id", 1, nullptr, 'i'},       {"name", 1, nullptr, 'n'},    {"pinned", 1, nullptr, 'p'},
      {"duration", 1, nullptr, 'd'}, {"output", 1, nullptr, 'o'},  {"record", 1, nullptr, 'r'},
      {"json", 0, nullptr, 'J'},     {"html", 0, nullptr, 'H'},    {"prometheus", 0, nullptr, 'P'},
      {"help", 0, nullptr, 'h'},     {"version", 0, nullptr, 'V'}, {}};
  Options options;
  const auto choose_format = [&](std::string (*render)(Records)) {
    require(!options.render, "choose one of --json, --html and --prometheus");
    options.render = render;
  };
  for (int letter = 0; (letter = getopt_long(argc, argv, ":o:h", known, nullptr)) != -1;) {
    switch (letter) {
      case 'i': options.ids.push_back(parse_id(optarg)); break;
      case 'n': options.names.emplace_back(optarg); break;
      case 'p': options.pins.emplace_back(optarg); break;
      case 'r': options.globs.emplace_back(optarg); break;
      case 'd': options.duration = parse_duration(optarg); break;
      case 'o': options.output = optarg; break;
      case 'J': choose_format(json_report); break;
      case 'H': choose_format(html_report); break;
      case 'P': choose_format(prometheus_report); break;
      case 'h': return {"help"};
      case 'V': return {"version"};
      case ':': require(false, format("option '{}' needs a value", argv[optind - 1])); break;
      default: require(false, format("unknown option '{}'", argv[optind - 1]));
    }
  }
  require(optind < argc, "no command");
  options.command = argv[optind];
  options.files.assign(argv + optind + 1, argv + argc);
  return options;
}

profile::Profile load(const std::string& path) {
  Arena arena;
  const std::span<char> bytes = read_file(path, arena);
  try {
    return profile::decode_profile({bytes.data(), bytes.size()});
  } catch (const profile::FormatError& error) {
    throw std::runtime_error(format("{}: {}", path, error.what()));
  }
}

void wait_for(double seconds) {
  const auto previous = std::signal(SIGINT, [](int) {});
  const auto whole = static_cast<time_t>(seconds);
  const timespec interval{whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)};
  nanosleep(&interval, nullptr);
  std::signal(SIGINT, previous);
}

profile::Profile read_live(const Options& options) {
  LiveCounters counters;
  for (const uint32_t id : options.ids) counters.add_id(id);
  for (const std::string& name : options.names) counters.add_name(name);
  for (const std::string& path : options.pins) counters.add_pinned(path);
  if (!options.selects_programs()) counters.add_all();
  profile::Profile start = counters.read();
  if (!options.duration) return start;

  wait_for(*options.duration);
  profile::Profile end = counters.read();
  for (std::size_t unit = 0; unit < end.size(); ++unit) {
    std::vector<uint64_t>& counts = end[unit].counts;
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] -= start.at(unit).counts.at(i);
  }
  return end;
}

profile::Profile gather(const Options& options) {
  const bool is_live = options.selects_programs() || options.files.empty();
  require(is_live || !options.duration, "--duration applies only to loaded programs");
  profile::Profile total;
  for (const std::string& path : options.files) merge(total, load(path));
  if (is_live) merge(total, read_live(options));
  return total;
}

std::vector<profile::RecordUsage> select_records(const Options& options,
                                                 const profile::Profile& profile) {
  std::vector<profile::RecordUsage> records = summarize(profile);
  if (options.globs.empty()) return records;
  std::erase_if(records, [&](const profile::RecordUsage& usage) {
    return std::none_of(options.globs.begin(), options.globs.end(), [&](const std::string& glob) {
      return fnmatch(glob.c_str(), usage.record.name.c_str(), 0) == 0;
    });
  });
  if (records.empty()) throw std::runtime_error("no record in the profile matches --record");
  return records;
}

std::string list_programs() {
  const std::vector<LoadedProgram> programs = find_instrumented_programs();
  if (programs.empty()) return "No loaded program has field counters.\n";
  std::string out = format("{:>8}  {:<16} {:<20} {:>8}\n", "id", "name", "type", "map id");
  for (const LoadedProgram& program : programs) {
    out += format("{:>8}  {:<16} {:<20} {:>8}\n", program.id, program.name, program.type,
                  program.map_id);
  }
  return out;
}

std::string run_command(const Options& options) {
  const std::string& command = options.command;
  const bool has_live_options = options.selects_programs() || options.duration;
  require(!options.render || command == "report", "only 'report' has other formats");
  if (command == "help") return std::string(usage);
  if (command == "version") return "osmia-fields " OSMIA_VERSION "\n";
  if (command == "list") {
    require(options.files.empty() && options.globs.empty() && !has_live_options,
            "'list' selects nothing");
    return list_programs();
  }
  if (command == "report") {
    return (options.render ? options.render
                           : text_report)(select_records(options, gather(options)));
  }
  if (command == "suggest") return suggestions(select_records(options, gather(options)));
  if (command == "diff") {
    require(options.files.size() == 2 && !has_live_options, "'diff' takes two profiles");
    return difference(select_records(options, load(options.files[0])),
                      select_records(options, load(options.files[1])));
  }
  require(command == "record" || command == "merge", format("unknown command '{}'", command));
  require(options.output.has_value(), format("'{}' needs -o FILE", command));
  require(options.globs.empty(), "a profile holds every record, so --record does not apply");
  require(command == "record" || !options.files.empty(), "'merge' needs profiles");
  return encode_profile(gather(options));
}

// Merging into one of the inputs is how profiles accumulate; a report would destroy it.
void protect_inputs(const Options& options) {
  if (!options.output || options.command == "merge" || options.command == "record") return;
  const std::optional<FileIdentity> output = identify_regular_file(*options.output);
  for (const std::string& path : options.files) {
    if (output && output == identify_regular_file(path)) {
      throw std::runtime_error(format("the output would overwrite the profile '{}'", path));
    }
  }
}

}  // namespace
}  // namespace osmia::fields

int main(int argc, char** argv) {
  using namespace osmia;
  try {
    const fields::Options options = fields::parse_options(argc, argv);
    fields::protect_inputs(options);
    write_file(options.output.value_or("-"), fields::run_command(options));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "osmia-fields: error: {}\n", error.what());
    return 1;
  }
}
