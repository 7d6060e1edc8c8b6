#include "driver/option_table.h"

#include <algorithm>

#include "driver/invocation.h"
#include "driver/make_rule.h"
#include "support/fatal.h"
#include "support/text.h"

namespace osmia::driver {
namespace {

using enum Option::Form;
using Value = std::string_view;

[[noreturn]] void refuse(Value value, std::string_view option) {
  throw Fatal({}, format("invalid value '{}' for '{}'", value, option));
}

template <class T>
T choose(Value value, std::string_view option, std::initializer_list<std::pair<Value, T>> choices) {
  for (const auto& [name, choice] : choices) {
    if (name == value) return choice;
  }
  std::string names;
  for (const auto& choice : choices) names += format(", {}", choice.first);
  throw Fatal(
      {}, format("invalid value '{}' for '{}'; expected one of{}", value, option, names.substr(1)));
}

unsigned number(Value value, std::string_view option) {
  const std::optional<uint64_t> parsed = parse_decimal(value);
  if (!parsed || *parsed > INT32_MAX) refuse(value, option);
  return *parsed;
}

bool is_on(Value toggle_value) { return toggle_value.empty(); }

void ignore(Invocation& /*invocation*/, Value /*value*/) {}

template <Stage stage>
void stop_after(Invocation& invocation, Value /*value*/) {
  invocation.stop_after(stage);
}

template <Query query>
void ask(Invocation& invocation, Value value) {
  invocation.query = query;
  invocation.queried_file = value;
}

template <bool lex::Language::* feature>
void set_language(Invocation& invocation, Value value) {
  invocation.language().*feature = is_on(value);
}

template <std::vector<std::string> SearchOptions::* list>
void add_directory(Invocation& invocation, Value value) {
  (invocation.search.*list).emplace_back(value);
}

template <bool lists_system_headers, bool also_compiles>
void want_dependencies(Invocation& invocation, Value /*value*/) {
  invocation.dependencies.is_wanted = true;
  invocation.dependencies.lists_system_headers = lists_system_headers;
  if (!also_compiles) invocation.stop_after(Stage::dependencies);
}

template <bool maps_debug_paths, bool maps_macros>
void map_prefix(Invocation& invocation, Value value) {
  if (value.find('=') == Value::npos) refuse(value, "-f...-prefix-map=OLD=NEW");
  const std::string from(consume_until(value, '='));
  if (maps_debug_paths) invocation.debug_prefixes.add(from, std::string(value));
  if (maps_macros) invocation.preprocessor.macro_prefixes.add(from, std::string(value));
}

template <RemarkKind kind>
void show_remarks(Invocation& invocation, Value value) {
  invocation.remark_patterns[static_cast<std::size_t>(kind)] = value.empty() ? ".*" : value;
}

void set_output(Invocation& invocation, Value value) { invocation.output = value; }

void set_input_kind(Invocation& invocation, Value value) {
  invocation.next_input_kind =
      choose<std::optional<InputKind>>(value, "-x",
                                       {{"c", InputKind::c},
                                        {"c-header", InputKind::c},
                                        {"cpp-output", InputKind::preprocessed_c},
                                        {"assembler", InputKind::assembly},
                                        {"assembler-with-cpp", InputKind::assembly_with_macros},
                                        {"osmia-ir", InputKind::ir},
                                        {"none", std::nullopt}});
}

void set_emit(Invocation& invocation, Value value) {
  invocation.stop_after(choose<Stage>(value, "--emit=",
                                      {{"lowered-ir", Stage::lowered_ir},
                                       {"ir", Stage::ir},
                                       {"asm", Stage::assembly},
                                       {"obj", Stage::object}}));
}

void set_triple(Invocation& invocation, Value value) { invocation.triple = value; }

void set_cpu(Invocation& invocation, Value value) {
  if (value == "help" || value == "?") return ask<Query::cpus>(invocation, {});
  using enum target::Cpu;
  invocation.target().cpu = choose<target::Cpu>(
      value,
      "-mcpu=", {{"v1", v1}, {"v2", v2}, {"v3", v3}, {"v4", v4}, {"generic", v1}, {"probe", v3}});
}

void set_llvm_option(Invocation& invocation, Value value) {
  const Value whole = value;
  while (consume_prefix(value, "-")) continue;
  if (consume_prefix(value, "bpf-stack-size=")) {
    invocation.target().stack_limit = number(value, "-bpf-stack-size=");
  } else if (value != "bpf-expand-memcpy-in-order") {
    throw Fatal({}, format("unsupported option '-mllvm {}'", whole));
  }
}

void set_level(Invocation& invocation, Value value) {
  using enum opt::Level;
  invocation.optimizer.level = choose<opt::Level>(value.empty() ? "1" : value, "-O",
                                                  {{"0", none},
                                                   {"1", standard},
                                                   {"2", standard},
                                                   {"3", aggressive},
                                                   {"4", aggressive},
                                                   {"fast", aggressive},
                                                   {"g", standard},
                                                   {"s", size},
                                                   {"z", size}});
}

void set_standard(Invocation& invocation, Value value) {
  lex::Language& language = invocation.language();
  Value year = value;
  language.gnu = consume_prefix(year, "gnu");
  if (!language.gnu && !consume_prefix(year, "c") && !consume_prefix(year, "iso9899:")) {
    refuse(value, "-std=");
  }
  constexpr std::string_view years[] = {"89 90 1990", "99 9x 1999", "11 1x 2011", "17 18 2017 2018",
                                        "23 2x 2y 2024"};
  for (std::size_t index = 0; index < std::size(years); ++index) {
    for (Value names = years[index]; !names.empty();) {
      if (consume_until(names, ' ') != year) continue;
      language.standard = static_cast<lex::Standard>(index);
      return;
    }
  }
  refuse(value, "-std=");
}

void define_macro(Invocation& invocation, Value value) {
  value = value.substr(0, value.find_first_of("\r\n"));
  const bool has_body = value.find('=') != Value::npos;
  const Value name = consume_until(value, '=');
  // The comment keeps a final backslash from joining the next line.
  invocation.preprocessor.command_line += format("#define {} {}{}\n", name, has_body ? value : "1",
                                                 value.ends_with('\\') ? "/**/" : "");
}

void undefine_macro(Invocation& invocation, Value value) {
  invocation.preprocessor.command_line += format("#undef {}\n", consume_until(value, '\n'));
}

void force_include(Invocation& invocation, Value value) {
  if (value.find_first_of("\"\n") != Value::npos) refuse(value, "-include");
  invocation.forced_includes += format("#include \"{}\"\n", value);
}

void profile_records(Invocation& invocation, Value globs) {
  if (globs.empty()) refuse(globs, "-fprofile-fields=");
  invocation.profiles_fields = true;
  while (!globs.empty()) invocation.profiled_records.emplace_back(consume_until(globs, ','));
}

constexpr std::string_view running_kernel_directory = "/sys/kernel/btf/";

void set_kernel_btf(Invocation& invocation, Value path) {
  std::vector<std::string>& paths = invocation.preprocessor.kernel_btf_paths;
  if (paths.empty()) paths.emplace_back();
  paths.front() = path.empty() ? format("{}vmlinux", running_kernel_directory) : path;
}

void add_module_btf(Invocation& invocation, Value module) {
  if (module.empty()) refuse(module, "--module-btf=");
  std::vector<std::string>& paths = invocation.preprocessor.kernel_btf_paths;
  if (paths.empty()) set_kernel_btf(invocation, "");
  const bool is_path = module.find_first_of("/.") != std::string_view::npos;
  paths.push_back(format("{}{}", is_path ? "" : running_kernel_directory, module));
}

void set_visibility(Invocation& invocation, Value value) {
  using enum syntax::Visibility;
  invocation.visibility = choose<syntax::Visibility>(
      value, "-fvisibility=",
      {{"default", default_}, {"hidden", hidden}, {"internal", hidden}, {"protected", protected_}});
}

void set_colour(Invocation& invocation, Value value) {
  invocation.style.colour =
      choose<bool>(value, "-fdiagnostics-color=",
                   {{"always", true}, {"never", false}, {"auto", invocation.style.colour}});
}

void set_compilation_directory(Invocation& invocation, Value value) {
  invocation.compilation_directory = value;
}

void set_local_initialization(Invocation& invocation, Value value) {
  invocation.zeroes_locals =
      choose<bool>(value, "-ftrivial-auto-var-init=", {{"zero", true}, {"uninitialized", false}});
}

void set_error_limit(Invocation& invocation, Value value) {
  invocation.error_limit = number(value, "-ferror-limit=");
}

void set_sysroot(Invocation& invocation, Value value) { invocation.search.sysroot = value; }

void keep_btf(Invocation& invocation, Value /*value*/) {
  invocation.has_btf = invocation.prints_ir_lines = true;
}

void be_pedantic(Invocation& invocation, Value /*value*/) {
  invocation.warning_options.emplace_back("pedantic");
}

// clang-format off
constexpr Option options[] = {
  {"What to produce", heading},
  {"-c", flag, stop_after<Stage::object>, "", "An object file (the default)"},
  {"-S", flag, stop_after<Stage::assembly>, "", "Assembly text"},
  {"-E", flag, stop_after<Stage::preprocess>, "", "Preprocessed source"},
  {"-fsyntax-only", flag, stop_after<Stage::syntax>, "", "Only diagnostics"},
  {"--emit=", joined, set_emit, "KIND", "lowered-ir, ir, asm or obj"},
  {"-emit-llvm", flag, [](Invocation& i, Value) { i.wraps_in_llvm_ir = true; },
   "", "Finished code in a wrapper that llc passes through"},
  {"-o", either, set_output, "FILE", "Write to FILE; - is standard output"},
  {"--output=", joined, set_output},
  {"-x", either, set_input_kind, "LANGUAGE", "c, cpp-output, assembler, assembler-with-cpp or osmia-ir"},

  {"Target", heading},
  {"-target", separate, set_triple, "TRIPLE", "bpf (the default), bpfel or bpfeb"},
  {"--target=", joined, set_triple, "TRIPLE", "The same"},
  {"-mcpu=", joined, set_cpu, "CPU", "v1, v2, v3 (the default) or v4"},
  {"-mlittle-endian", flag, [](Invocation& i, Value) { i.is_big_endian = false; }, "", "As bpfel"},
  {"-mbig-endian", flag, [](Invocation& i, Value) { i.is_big_endian = true; }, "", "As bpfeb"},
  {"-mextended-calls", toggle, [](Invocation& i, Value v) { i.target().has_extended_calls = is_on(v); },
   "", "The kernel takes over five arguments, and records as results"},
  {"-mllvm", separate, set_llvm_option, "-bpf-stack-size=N", "Allow N bytes of stack, not 512"},

  {"Language", heading},
  {"-std=", joined, set_standard, "STANDARD", "c89 to c23, or gnu89 to gnu23; the default is gnu17"},
  {"--std=", joined, set_standard},
  {"-ansi", flag, [](Invocation& i, Value) { set_standard(i, "c89"); }},
  {"-fms-extensions", toggle, set_language<&lex::Language::ms_extensions>,
   "", "Take Microsoft's extensions that vmlinux.h needs"},
  {"-fms-anonymous-structs", toggle, set_language<&lex::Language::anonymous_structs>,
   "", "Let 'struct tag;' declare an anonymous member"},
  {"-funsigned-char", toggle, set_language<&lex::Language::unsigned_char>, "", "Make char unsigned"},
  {"-fsigned-char", toggle, [](Invocation& i, Value v) { i.language().unsigned_char = !is_on(v); }},
  {"-fshort-enums", toggle, set_language<&lex::Language::short_enums>, "", "Pack every enum"},
  {"-fshort-wchar", toggle, set_language<&lex::Language::short_wchar>, "", "Make wchar_t 16 bits"},
  {"-ffreestanding", flag, set_language<&lex::Language::freestanding>, "", "Assume no C library"},
  {"-fhosted", flag, [](Invocation& i, Value) { i.language().freestanding = false; }},
  {"-fbuiltin", toggle, set_language<&lex::Language::builtins>},
  {"-fgnu89-inline", toggle, [](Invocation& i, Value v) { i.gnu89_inline = is_on(v); },
   "", "Give 'inline' its meaning from before C99"},
  {"-ftrigraphs", toggle, [](Invocation& i, Value v) { i.trigraphs = is_on(v); }},
  {"-trigraphs", flag, [](Invocation& i, Value) { i.trigraphs = true; }},
  {"-fvisibility=", joined, set_visibility, "KIND", "default, hidden or protected"},

  {"Preprocessor", heading},
  {"-D", either, define_macro, "NAME[=VALUE]", "Define a macro"},
  {"-U", either, undefine_macro, "NAME", "Undefine a macro"},
  {"-undef", flag, [](Invocation& i, Value) { i.preprocessor.predefines_macros = false; },
   "", "Predefine only the standard's macros"},
  {"-include", either, force_include, "FILE", "Read FILE before the source"},
  {"-I", either, add_directory<&SearchOptions::user>, "DIR", "Search DIR for headers"},
  {"-iquote", either, add_directory<&SearchOptions::quote>, "DIR", "Likewise, only for \"header\""},
  {"-isystem", either, add_directory<&SearchOptions::system>, "DIR", "Likewise, with no warnings from it"},
  {"-idirafter", either, add_directory<&SearchOptions::after>, "DIR", "Likewise, after all others"},
  {"--embed-dir=", joined, [](Invocation& i, Value v) { i.preprocessor.embed_directories.emplace_back(v); },
   "DIR", "Search DIR for #embed"},
  {"--sysroot=", joined, set_sysroot, "DIR", "Find /usr/include under DIR"},
  {"--sysroot", separate, set_sysroot},
  {"-isysroot", either, set_sysroot},
  {"-nostdinc", flag, [](Invocation& i, Value) { i.search.has_builtin_headers = i.search.has_system_headers = false; },
   "", "Search only the directories that are given"},
  {"-nostdlibinc", flag, [](Invocation& i, Value) { i.search.has_system_headers = false; },
   "", "Likewise, but keep the built-in headers"},
  {"-nobuiltininc", flag, [](Invocation& i, Value) { i.search.has_builtin_headers = false; }},
  {"-P", flag, [](Invocation& i, Value) { i.prints_line_markers = false; }, "", "With -E, write no line markers"},
  {"-dM", flag, [](Invocation& i, Value) { i.prints_macros = true; }, "", "With -E, write only the macros"},
  {"-dD", flag, [](Invocation& i, Value) { i.preprocessor.keeps_definitions = true; },
   "", "With -E, keep #define and #undef"},

  {"Build systems", heading},
  {"-M", flag, want_dependencies<true, false>, "", "Write a make rule, and do not compile"},
  {"-MM", flag, want_dependencies<false, false>, "", "Likewise, without system headers"},
  {"-MD", flag, want_dependencies<true, true>, "", "Write a make rule to a .d file while compiling"},
  {"-MMD", flag, want_dependencies<false, true>, "", "Likewise, without system headers"},
  {"-MF", either, [](Invocation& i, Value v) { i.dependencies.path = v; }, "FILE", "Write the rule to FILE"},
  {"-MT", either, [](Invocation& i, Value v) { i.dependencies.targets.emplace_back(v); },
   "TARGET", "Name the rule's target"},
  {"-MQ", either, [](Invocation& i, Value v) { i.dependencies.targets.push_back(quote_for_make(v)); },
   "TARGET", "Likewise, quoted for make"},
  {"-MP", flag, [](Invocation& i, Value) { i.dependencies.adds_phony_targets = true; },
   "", "Add an empty rule for each header"},
  {"-MG", flag, [](Invocation& i, Value) { i.preprocessor.allows_missing_headers = true; },
   "", "With -M, list missing headers"},
  {"-MJ", either, [](Invocation& i, Value v) { i.compile_command_path = v; },
   "FILE", "Write an entry for compile_commands.json"},
  {"-ffile-prefix-map=", joined, map_prefix<true, true>, "OLD=NEW", "Rewrite paths in BTF and __FILE__"},
  {"-fdebug-prefix-map=", joined, map_prefix<true, false>, "OLD=NEW", "Likewise, only in BTF"},
  {"-fmacro-prefix-map=", joined, map_prefix<false, true>, "OLD=NEW", "Likewise, only in __FILE__"},
  {"-fdebug-compilation-dir=", joined, set_compilation_directory, "DIR", "Record DIR as the working directory"},
  {"-fdebug-compilation-dir", separate, set_compilation_directory},
  {"-ffile-compilation-dir=", joined, set_compilation_directory},

  {"Code", heading},
  {"-O", joined, set_level, "LEVEL", "0 (the default), 1, 2, 3, s or z; each gives code that loads"},
  {"-finline", toggle, [](Invocation& i, Value v) { i.optimizer.inlines_unasked = is_on(v); },
   "", "Inline where it pays (the default)"},
  {"-finline-functions", toggle, [](Invocation& i, Value v) { i.optimizer.inlines_unasked = is_on(v); }},
  {"-funroll-loops", toggle, [](Invocation& i, Value v) { i.optimizer.unrolls_unasked = is_on(v); },
   "", "Unroll where it pays (the default)"},
  {"-fwrapv", toggle, [](Invocation& i, Value v) { i.optimizer.signed_sums_wrap = is_on(v); }},
  {"-fstrict-overflow", toggle, [](Invocation& i, Value v) { i.optimizer.signed_sums_wrap = !is_on(v); }},
  {"-g", flag, keep_btf, "", "Emit BTF and CO-RE relocations (the default)"},
  {"-g0", flag, [](Invocation& i, Value) { i.has_btf = false; }, "", "Emit neither"},
  {"-g1", flag, keep_btf},
  {"-g2", flag, keep_btf},
  {"-g3", flag, keep_btf},
  {"-gbtf", flag, keep_btf},
  {"-ggdb", joined, keep_btf},
  {"-gdwarf", joined, keep_btf},
  {"-gline-tables-only", flag, keep_btf},
  {"--vmlinux-btf", flag, [](Invocation& i, Value) { set_kernel_btf(i, ""); },
   "", "Take what vmlinux.h would declare from the running kernel's BTF"},
  {"--vmlinux-btf=", joined, set_kernel_btf, "FILE", "The same, from a BTF file or a kernel's ELF file"},
  {"--module-btf=", joined, add_module_btf, "MODULE", "Add the types of a loaded module, or of a module's file"},
  {"-fprofile-fields", toggle, [](Invocation& i, Value v) { i.profiles_fields = is_on(v); },
   "", "Count the accesses to each field of each record; see osmia-fields"},
  {"-fprofile-fields=", joined, profile_records, "GLOB,...", "The same, for the records named"},
  {"-fprofile-update=atomic", flag, [](Invocation& i, Value) { i.counts_atomically = true; },
   "", "Count fields atomically in XDP and tc programs too"},
  {"-ftrivial-auto-var-init=", joined, set_local_initialization,
   "zero", "Zero the local variables that have no initializer"},
  {"-ftrap-function=", joined, [](Invocation& i, Value v) { i.trap_function = v; },
   "NAME", "Make __builtin_trap call NAME"},
  {"-fstack-usage", flag, [](Invocation& i, Value) { i.reports_stack_usage = true; },
   "", "Write each function's frame size to a .su file"},
  {"--threads=", joined, [](Invocation& i, Value v) { i.threads = number(v, "--threads="); },
   "N", "Use at most N threads; the output does not depend on it"},
  {"--print-after=", joined, [](Invocation& i, Value v) { i.print_after = v; },
   "PASS", "Show the IR after PASS, or after 'all'"},
  {"--run-pass=", joined, [](Invocation& i, Value v) { i.only_pass = v; },
   "PASS[,...]", "Run these passes in place of the optimizer"},

  {"Diagnostics", heading},
  {"-W", joined, [](Invocation& i, Value v) { i.warning_options.emplace_back(v.empty() ? "extra" : v); },
   "WARNING", "As in clang: -Wall, -Wno-unused, -Werror, -Werror=format"},
  {"-w", flag, [](Invocation& i, Value) { i.ignores_warnings = true; }, "", "Show no warnings"},
  {"-pedantic", flag, be_pedantic},
  {"-pedantic-errors", flag, be_pedantic},
  {"-Rpass=", joined, show_remarks<RemarkKind::applied>, "REGEX", "Report what these passes did"},
  {"-Rpass-missed=", joined, show_remarks<RemarkKind::missed>, "REGEX", "Report what they did not do, and why"},
  {"-Rpass-analysis=", joined, show_remarks<RemarkKind::analysis>},
  {"-Rpass", flag, show_remarks<RemarkKind::applied>},
  {"-Rpass-missed", flag, show_remarks<RemarkKind::missed>},
  {"-ferror-limit=", joined, set_error_limit, "N", "Stop after N errors; 0 is no limit"},
  {"-fmax-errors=", joined, set_error_limit},
  {"-fmacro-backtrace-limit=", joined,
   [](Invocation& i, Value v) { i.style.macro_note_limit = number(v, "-fmacro-backtrace-limit="); },
   "N", "Show at most N macro expansions; 0 is no limit"},
  {"-fdiagnostics-format=", joined,
   [](Invocation& i, Value v) { i.writes_sarif = choose<bool>(v, "-fdiagnostics-format=", {{"clang", false}, {"sarif", true}}); },
   "FORMAT", "clang or sarif"},
  {"-fdiagnostics-color=", joined, set_colour, "WHEN", "always, never or auto"},
  {"-fdiagnostics-color", toggle, [](Invocation& i, Value v) { i.style.colour = is_on(v); }},
  {"-fcolor-diagnostics", toggle, [](Invocation& i, Value v) { i.style.colour = is_on(v); }},
  {"-fcaret-diagnostics", toggle, [](Invocation& i, Value v) { i.style.carets = is_on(v); }},
  {"-fshow-column", toggle, [](Invocation& i, Value v) { i.style.columns = is_on(v); }},
  {"-fdiagnostics-show-option", toggle, [](Invocation& i, Value v) { i.style.options = is_on(v); }},

  {"Information", heading},
  {"--help", flag, ask<Query::help>, "", "Show this text"},
  {"-help", flag, ask<Query::help>},
  {"-h", flag, ask<Query::help>},
  {"--version", flag, ask<Query::version>, "", "Show the version"},
  {"-v", flag, [](Invocation& i, Value) { i.is_verbose = true; }, "", "Show the version and the header search path"},
  {"-dumpversion", flag, ask<Query::version_number>},
  {"-dumpmachine", flag, ask<Query::triple>},
  {"-print-target-triple", flag, ask<Query::triple>},
  {"-print-targets", flag, ask<Query::targets>},
  {"-print-supported-cpus", flag, ask<Query::cpus>},
  {"-print-resource-dir", flag, ask<Query::resource_directory>},
  {"-print-file-name=", joined, ask<Query::file_name>},

  // For the linker and the host, of which BPF has neither.
  {"-L", either, ignore},
  {"-Wl,", joined, ignore},
  {"-Wa,", joined, ignore},
  {"-Xlinker", separate, ignore},
  {"--param", separate, ignore},
  {"-target-feature", separate, ignore},
};
// clang-format on

// These tune, harden or describe native code, or ask for what osmia does anyway. A name that ends
// in '=' or '-' is a prefix. Those with -f, -g or -m may also be negated.
constexpr std::string_view harmless_flags =
    "-pipe -nostdlib -nostartfiles -nodefaultlibs -static -pthread -Qunused-arguments -Qn "
    "-no-canonical-prefixes -integrated-as -fintegrated-as -disable-llvm-passes --param= -specs= "
    "--gcc-toolchain= -fuse-ld= -m64 -mtune= -march= -mbranch-protection= "
    "-momit-leaf-frame-pointer "
    "-mred-zone -mrelax-all -fomit-frame-pointer -fstack-protector -fstack-protector- "
    "-fstack-clash-protection -fcf-protection -fcf-protection= -fzero-call-used-regs= "
    "-fstrict-flex-arrays= -fpic -fPIC -fpie -fPIE -fplt -fsemantic-interposition -fident "
    "-faddrsig "
    "-flto -flto= -ffat-lto-objects -fexceptions -funwind-tables -fasynchronous-unwind-tables "
    "-fstrict-aliasing -fwrapv-pointer -fdelete-null-pointer-checks "
    "-fjump-tables -fvectorize -fslp-vectorize -ftree-vectorize -foptimize-sibling-calls "
    "-fmerge-constants -fmerge-all-constants -fmath-errno -ffunction-sections -fno-data-sections "
    "-fno-common -fno-builtin- -fno-sanitize= -fasm -fgnu-keywords -fdollars-in-identifiers "
    "-fdebug-default-version= -fdebug-macro -fstandalone-debug -feliminate-unused-debug-types "
    "-fcoverage-prefix-map= -frandom-seed= -frecord-gcc-switches -grecord-gcc-switches "
    "-grecord-command-line -gcolumn-info -gz -gz= -fmessage-length= -fspell-checking "
    "-fbracket-depth= -fdiagnostics-absolute-paths -fdiagnostics-fixit-info -fansi-escape-codes "
    "-fcrash-diagnostics -fcrash-diagnostics= -fcrash-diagnostics-dir= -gen-reproducer= "
    "--no-default-config -Qy -fintegrated-cc1 -fintegrated-objemitter -ftemp-file -fautolink "
    "-fverify-intermediate-code -fdiscard-value-names -fverbose-asm -fpreserve-as-comments "
    "-fglobal-isel -fuse-init-array -fdirect-access-external-data -funique-section-names -frtti "
    "-ffile-reproducible -fstrict-enums -fstrict-return -ffinite-loops -floop-interchange "
    "-ffine-grained-bitfield-accesses -ffp-contract= -fno-fast-math -fno-trapv -fno-blocks "
    "-fno-split-stack -fforce-dwarf-frame -fdebug-types-section -fdebug-info-for-profiling "
    "-fdebug-ranges-base-address -fsplit-dwarf-inlining -gstrict-dwarf -gembed-source "
    "-ginline-line-tables -gkey-instructions -ftabstop= -fdiagnostics-show-line-numbers "
    "-fdiagnostics-show-note-include-stack -fdiagnostics-show-category= -fshow-source-location "
    "-fcaret-diagnostics-max-lines= -fconstexpr-depth= -fconstexpr-steps= "
    "-finput-charset=UTF-8 -finput-charset=utf-8 -fexec-charset=UTF-8";

}  // namespace

std::span<const Option> option_table() { return options; }

bool is_harmless_flag(std::string_view argument) {
  std::string positive(argument);
  if (argument.size() > 2 && argument.substr(2).starts_with("no-")) positive.erase(2, 3);
  for (std::string_view names = harmless_flags; !names.empty();) {
    const std::string_view name = consume_until(names, ' ');
    const bool is_prefix = name.ends_with('=') || name.ends_with('-');
    if (is_prefix ? argument.starts_with(name) : argument == name || positive == name) return true;
  }
  return false;
}

}  // namespace osmia::driver
