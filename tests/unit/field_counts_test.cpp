// What -fprofile-fields counts.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <random>
#include <thread>

#include "harness/compile.h"
#include "profile/encoding.h"
#include "profile/usage.h"
#include "support/format.h"

namespace osmia::profile {
namespace {

using harness::Runner;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

std::vector<RecordUsage> usage_of(Runner& runner) {
  Profile profile = decode_counters(runner.section(std::string(section_name)));
  for (Unit& unit : profile) {
    if (!unit.table.per_cpu_map.empty()) add_shards(unit, runner.section(unit.table.per_cpu_map));
  }
  return summarize(profile);
}

// Each used field as "record.field r1 w2 a3", without the counts that are zero.
std::vector<std::string> describe(const std::vector<RecordUsage>& records) {
  std::vector<std::string> lines;
  for (const RecordUsage& usage : records) {
    for (std::size_t i = 0; i < usage.fields.size(); ++i) {
      const auto [reads, writes, addresses] = usage.fields[i];
      std::string counts;
      if (reads) counts += format(" r{}", reads);
      if (writes) counts += format(" w{}", writes);
      if (addresses) counts += format(" a{}", addresses);
      if (!counts.empty())
        lines.push_back(format("{}.{}{}", usage.record.name, usage.record.fields[i].name, counts));
    }
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

// Runs `test(3)` once.
std::vector<std::string> counts_of(const std::string& source,
                                   const char* flag = "-fprofile-fields") {
  const auto runner = harness::load_in_interpreter(harness::compile(source, {flag}), {});
  runner->run({"test", {3}});
  return describe(usage_of(*runner));
}

TEST(FieldCounts, CoverEachRecordOnTheWayToAField) {
  EXPECT_THAT(counts_of(R"(
    struct inner { int x, y; };
    struct outer { int tag; struct inner inner; } c[2];
    int test(void) { c[0].tag += 2; return c[1].inner.y; })"),
              ElementsAre("inner.y r1", "outer.inner r1", "outer.tag r1 w1"));
}

TEST(FieldCounts, GiveAnonymousMembersToTheirOwner) {
  EXPECT_THAT(counts_of(R"(
    typedef struct { int a; union { int b; struct { short c : 3, d : 5; }; }; struct { int e; } f; } t;
    t v;
    int test(void) { v.d = 1; return v.b + v.f.e; })"),
              ElementsAre("t.b r1", "t.d w1", "t.f r1", "t.f.e r1"));
}

TEST(FieldCounts, KeepTakenAddressesApart) {
  EXPECT_THAT(counts_of(R"(
    struct s { int a, b, row[4], rest[4]; } v;
    void *kept[2];
    int test(int i) {
      kept[0] = &v.a;
      kept[1] = v.rest;
      return *(volatile int *)&v.b + v.row[i] + *(v.row + 1) + sizeof v.a + (long)&((struct s *)0)->b;
    })"),
              ElementsAre("s.a a1", "s.b r1", "s.rest a1", "s.row r2"));
}

TEST(FieldCounts, CoverEveryFieldOfACopy) {
  EXPECT_THAT(counts_of(R"(
    struct point { int x; };
    struct line { struct point ends[2]; int colour; } a, b;
    void test(void) { a = b; struct point local = {1}; (void)local; })"),
              ElementsAre("line.colour r1 w1", "line.ends r1 w1", "point.x r2 w3"));
}

TEST(FieldCounts, CoverTheBytesOfMemoryBuiltins) {
  EXPECT_THAT(counts_of(R"(
    struct s { char a[2], b[2], c[2]; } v, w;
    void test(void) { __builtin_memset(&v, 0, 3); __builtin_memcpy(w.a, v.b, 4); })"),
              ElementsAre("s.a w2", "s.b r1 w2", "s.c r1"));
}

TEST(FieldCounts, SeeThroughCoreReads) {
  EXPECT_THAT(counts_of(R"(
    #include <linux/bpf.h>
    #include <bpf/bpf_helpers.h>
    #include <bpf/bpf_core_read.h>
    struct task { int pid; struct task *parent; int flag : 1; } __attribute__((preserve_access_index));
    struct task self = {1, &self};
    int test(void) {
      struct task *task = &self;
      return BPF_CORE_READ(task, parent, pid) + BPF_CORE_READ_BITFIELD_PROBED(task, flag) +
             bpf_core_field_exists(task->pid);
    })"),
              ElementsAre("task.flag r1", "task.parent r1", "task.pid r1"));
}

TEST(FieldCounts, AreThoseOfTheSource) {
  EXPECT_THAT(counts_of(R"(
    struct s { long a, b, c; };
    long test(int n) {
      struct s v;
      v.a = v.b = v.c = 0;
      for (int i = 0; i < n; ++i) __sync_fetch_and_add(&v.a, v.b);
      return __builtin_constant_p(v.c + n) || n > 5 && v.c;
    })"),
              ElementsAre("s.a r3 w4", "s.b r3 w1", "s.c w1"));
}

TEST(FieldCounts, AreLimitedToTheRecordsThatAreNamed) {
  EXPECT_THAT(counts_of(R"(
    struct flow_key { int a; } k; struct flow { int b; } f; struct other { int c; } o;
    int test(void) { return k.a + f.b + o.c; })",
                        "-fprofile-fields=*_key,other"),
              ElementsAre("flow_key.a r1", "other.c r1"));
}

TEST(FieldCounts, AddUpOnlyForEqualLayouts) {
  std::string linked;
  for (const char* members : {"int a, b;", "int a, b; ", "long a;"}) {
    const std::string source =
        format("struct s {{ {} }} v; int test(void) {{ return v.a; }}", members);
    const auto runner =
        harness::load_in_interpreter(harness::compile(source, {"-fprofile-fields"}), {});
    runner->run({"test"});
    linked += runner->section(std::string(section_name));
  }
  EXPECT_THAT(describe(summarize(decode_counters(linked))), ElementsAre("s.a r1", "s.a r2"));
}

TEST(Ownership, IsOfStoredRecordsThatNoOneElseDefines) {
  const auto runner = harness::load_in_interpreter(harness::compile(R"(
    #include <linux/ip.h>
    struct part { int a; }; struct header { int a; }; struct loose { int a; };
    struct kernel { int a; } __attribute__((preserve_access_index));
    struct value { struct part p; struct iphdr i; struct header h; struct kernel k; };
    struct { struct value *value; } map __attribute__((section(".maps")));
    long test(struct value *v, struct loose *l) {
      return v->p.a + v->i.ttl + v->k.a + (&v->h + 1)->a + l->a;
    })",
                                                                    {"-fprofile-fields"}),
                                                   {});
  std::vector<std::string> owned;
  for (const RecordUsage& usage : usage_of(*runner)) {
    if (usage.record.ownership == Ownership::program) owned.push_back(usage.record.name);
  }
  EXPECT_THAT(owned, UnorderedElementsAre("value", "part"));
}

TEST(FieldCounts, AreTakenWhileALockIsHeldAndBeforeATailCall) {
  if (!harness::can_load_in_kernel()) GTEST_SKIP() << "this user may not load BPF programs";
  const auto runner = harness::load_in_kernel(harness::compile(R"(
    #include <linux/bpf.h>
    #include <bpf/bpf_helpers.h>
    struct value { struct bpf_spin_lock lock; int inside, before, after; };
    struct { __uint(type, BPF_MAP_TYPE_ARRAY); __uint(max_entries, 1); __type(key, int);
             __type(value, struct value); } values SEC(".maps");
    int next(struct xdp_md *);
    struct { __uint(type, BPF_MAP_TYPE_PROG_ARRAY); __uint(max_entries, 1); __type(key, int);
             __array(values, int(struct xdp_md *)); } chain SEC(".maps") = {.values = {next}};
    SEC("xdp") int next(struct xdp_md *context) { return XDP_PASS; }
    static void bump(struct value *v) { v->inside++; }
    SEC("xdp") int test(struct xdp_md *context) {
      struct value *v = bpf_map_lookup_elem(&values, &(int){0});
      if (!v) return 0;
      bpf_spin_lock(&v->lock);
      bump(v);
      if (v->before) v->after = 1;
      bpf_spin_unlock(&v->lock);
      bpf_tail_call(context, &chain, 0);
      return v->after;
    })",
                                                               {"-fprofile-fields"}));
  runner->run({.function = "test", .packet = std::string(64, 0)});
  EXPECT_THAT(describe(usage_of(*runner)),
              ElementsAre("value.before r1", "value.inside r1 w1", "value.lock a2"));
}

// Random programs. Beside each access stands a macro that counts it in a native build, and is
// nothing for BPF. Control depends only on the argument, so that runs can overlap.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string program() {
    std::string text = R"(
      struct leaf { int a; unsigned b : 5; long c[3]; };
      struct node { long n; struct leaf one, many[2]; union { int u; short v; }; };
      struct node nodes[2];
      #ifndef COUNT
      #define COUNT(...) (void)0
      #endif
      #define FUNCTION(name) long name(struct node *p, unsigned long bits) { long sum = 0;
    )";
    for (functions_ = 0; functions_ < 3; ++functions_) {
      text += format("static __attribute__(({})) FUNCTION(f{}) {} return sum; }}\n",
                     pick(2) ? "noinline" : "always_inline", functions_, block(2));
    }
    return text + R"(
      #define RUN(bits) f2(nodes, bits) + f1(nodes + 1, bits >> 3)
      __attribute__((section("raw_tp"))) int test(unsigned long *args) { return RUN(args[0]); }
      __attribute__((section("tc"))) int filter(unsigned *skb) { return RUN(skb[2]); })";
  }

 private:
  unsigned pick(unsigned count) { return random_() % count; }

  // An expression that makes one access; `kinds` holds 'r', 'w' or both.
  std::string access(std::string_view kinds, std::string_view before, std::string_view after) {
    struct Choice {
      const char *lvalue, *outer, *inner;
    };
    constexpr Choice choices[] = {{"p->n", "n"},
                                  {"nodes[1].u", "u"},
                                  {"p->v", "v"},
                                  {"p->one.a", "one", "a"},
                                  {"p->one.b", "one", "b"},
                                  {"p->many[bits & 1].a", "many", "a"},
                                  {"nodes->many[1].c[2]", "many", "c"}};
    const Choice& choice = choices[pick(std::size(choices))];
    std::string counts;
    for (const char kind : kinds) {
      counts += format("COUNT(\"node.{} {}\"), ", choice.outer, kind);
      if (choice.inner) counts += format("COUNT(\"leaf.{} {}\"), ", choice.inner, kind);
    }
    return format("({}{}{}{})", counts, before, choice.lvalue, after);
  }

  std::string condition() {
    std::string bit = format("(bits >> {} & 1)", pick(16));
    switch (pick(4)) {
      case 0: return format("({} && ({}, bits & 64))", bit, access("r", "sum += ", ""));
      case 1: return format("({} || ({}, 0))", bit, access("w", "", " = 1"));
      default: return bit;
    }
  }

  std::string block(unsigned depth) {
    std::string text;
    for (unsigned count = 1 + pick(4); count > 0; --count) text += statement(depth) + "\n";
    return "{" + text + "}";
  }

  std::string statement(unsigned depth) {
    const unsigned choice = pick(depth > 0 ? 10 : 4);
    std::string parts[3];
    if (choice >= 4) parts[0] = condition();
    if (choice >= 5) parts[1] = block(depth - 1);
    if (choice >= 8) parts[2] = block(depth - 1);
    switch (choice) {
      case 0: return access("r", "sum += ", "") + ";";
      case 1: return access("w", "", " = bits") + ";";
      case 2: return access("rw", "", " ^= 3") + ";";
      case 3: return functions_ ? format("sum += f{}(p, bits >> 1);", pick(functions_)) : ";";
      case 4: return format("if ({}) return sum;", parts[0]);
      case 5: return format("if ({}) {}", parts[0], parts[1]);
      case 6:
      case 7:
        return format("{} for (int i = 0; i < 2; ++i) {{ {} if ({}) {}; }}",
                      pick(2) ? "" : R"(_Pragma("nounroll"))", parts[1], parts[0],
                      choice == 6 ? "break" : "continue");
      case 8: return format("if ({}) {} else {}", parts[0], parts[1], parts[2]);
      default: return format("switch (bits & 3) {{ case 0: {} case 2: {} }}", parts[1], parts[2]);
    }
  }

  std::mt19937 random_;
  unsigned functions_ = 0;
};

constexpr unsigned runs_per_program = 300;
constexpr uint32_t argument_step = 0x9e3779b9;

// The counts of `copies` rounds of runs, from the system's C compiler.
std::vector<std::string> native_counts(const std::string& program, unsigned copies) {
  const std::string path = testing::TempDir() + format("osmia-native-{}", getpid());
  std::ofstream(path + ".c") << "int puts(const char *);\n#define COUNT puts\n"
                             << program
                             << format(
                                    "int main(void) {{ for (unsigned long i = 0, a; i < {}; ++i) "
                                    "a = (unsigned)i * {}U, test(&a); }}",
                                    runs_per_program, argument_step);
  std::map<std::string, std::map<char, uint64_t>> counts;
  FILE* output = popen(format("cc -w '{0}.c' -o '{0}' && '{0}'", path).c_str(), "r");
  char field[32];
  for (char kind = 0; std::fscanf(output, "%31s %c", field, &kind) == 2;)
    counts[field][kind] += copies;
  EXPECT_EQ(pclose(output), 0);
  std::remove(path.c_str());
  std::remove((path + ".c").c_str());
  std::vector<std::string> lines;
  for (const auto& [name, kinds] : counts) {
    lines.push_back(name);
    for (const auto& [kind, count] : kinds) lines.back() += format(" {}{}", kind, count);
  }
  return lines;
}

// The two programs do the same, and count in different ways. `filter` takes the packet's mark.
void run_round(Runner& runner, const char* program = "test") {
  for (uint32_t i = 0; i < runs_per_program; ++i) {
    const uint32_t bits = i * argument_step;
    runner.run({program, {bits}, std::string(64, 0), {{"mark", bits}}});
  }
}

unsigned program_count() {
  const char* wanted = std::getenv("OSMIA_SEEDS");
  return wanted ? std::stoul(wanted) : 6;
}

constexpr const char* levels[] = {"-O0", "-O2", "-O3"};

TEST(GeneratedPrograms, CountWhatANativeBuildCounts) {
  for (unsigned seed = 0; seed < program_count(); ++seed) {
    const std::string program = Generator(seed).program();
    const std::vector<std::string> expected = native_counts(program, 1);
    for (const char* level : levels) {
      const auto runner = harness::load_in_interpreter(
          harness::compile(program, {"-w", level, "-fprofile-fields", "-fprofile-update=atomic"}),
          {});
      run_round(*runner);
      ASSERT_EQ(describe(usage_of(*runner)), expected) << "seed " << seed << ", " << level;
    }
  }
}

// Several threads for each program, so that on a small machine they also preempt each other.
TEST(GeneratedPrograms, LoseNoCountWhenProcessorsRunAtOnce) {
  if (!harness::can_load_in_kernel()) GTEST_SKIP() << "this user may not load BPF programs";
  constexpr unsigned thread_count = 6;
  for (unsigned seed = 0; seed < program_count(); ++seed) {
    const std::string program = Generator(seed).program();
    const auto runner =
        harness::load_in_kernel(harness::compile(program, {"-w", "-fprofile-fields"}));
    {
      std::vector<std::jthread> threads;
      threads.reserve(thread_count);
      for (unsigned i = 0; i < thread_count; ++i)
        threads.emplace_back([&, i] { run_round(*runner, i % 2 ? "filter" : "test"); });
    }
    ASSERT_EQ(describe(usage_of(*runner)), native_counts(program, thread_count)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace osmia::profile
