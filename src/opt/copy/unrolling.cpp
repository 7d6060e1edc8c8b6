#include "opt/copy/unrolling.h"

#include <algorithm>

#include "facts/callee.h"
#include "opt/calls/inlining.h"
#include "opt/copy/forecast.h"
#include "opt/costs.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Value;
using Asked = ir::Unrolling::Kind;

constexpr Remark<uint32_t, std::string_view> unrolled{RemarkKind::applied, "unroll",
                                                      "unrolled a loop of {} trips: {}"};
constexpr Remark<std::string_view> not_unrolled{RemarkKind::missed, "unroll",
                                                "did not unroll this loop: {}"};

// Clang leaves a larger loop rolled too, so no program relies on more.
constexpr uint64_t max_asked_size = 16'384;

constexpr uint64_t max_asked_trips = 250'000;

constexpr uint64_t max_needed_size = 4000;
constexpr uint32_t max_unasked_trips = 128;
// Trips after which a loop is taken for endless if none of its tests can be decided.
constexpr uint32_t max_undecided_trips = 130;

// Runs a loop on the ranges of those of its variables that stay constant.
class Simulation {
 public:
  Simulation(Copier& copier, ir::LoopId loop, std::span<const Value> initial)
      : copier_(copier), source_(copier.source()), loop_(loop) {
    for (std::size_t index = 0; index < initial.size(); ++index) {
      const Range& range = copier.builder().range(initial[index]);
      const bool is_known = range.constant(ir::Type::i32).has_value();
      variables_.push_back(is_known ? range : Range());
      next_.push_back(is_known ? source_.next_values(loop, index) : std::vector<Value>());
    }
  }

  std::optional<Range> operator()(Value value) const {
    if (!source_.is_defined_in(loop_, value))
      return copier_.builder().range(copier_.copy_of(value));
    const Source::Span& span = source_.spans[value];
    const bool is_variable = source_.function[value].op == Op::parameter &&
                             span.definition == source_.loops[loop_].begin;
    if (!is_variable) return std::nullopt;
    has_read_variable_ |= !next_[span.parameter_index].empty();
    return variables_[span.parameter_index];
  }

  bool is_constant(Value value) const {
    return forecast(source_.function, value, *this).constant(ir::Type::i32).has_value();
  }

  // How often the header runs at most, if that is within the limit.
  std::optional<uint32_t> count_headers(uint32_t limit);

 private:
  bool advance();

  Copier& copier_;
  const Source& source_;
  ir::LoopId loop_;
  std::vector<Range> variables_;
  std::vector<std::vector<Value>> next_;
  mutable bool has_read_variable_ = false;
};

// Returns whether any variable is still known.
bool Simulation::advance() {
  std::vector<Range> after(variables_.size());
  bool is_any_known = false;
  for (std::size_t index = 0; index < after.size(); ++index) {
    std::optional<Range> range;
    for (const Value next : next_[index]) {
      const Range one = forecast(source_.function, next, *this);
      range = range ? range->join(one) : one;
    }
    if (range && range->constant(ir::Type::i32)) {
      after[index] = *range;
      is_any_known = true;
    } else {
      next_[index].clear();
    }
  }
  variables_ = std::move(after);
  return is_any_known;
}

std::optional<uint32_t> Simulation::count_headers(uint32_t limit) {
  std::vector<ir::BlockId> tests = source_.exit_tests(loop_);
  uint32_t undecided = 0;
  for (uint32_t count = 1; count <= limit && undecided < max_undecided_trips; ++count) {
    bool is_decided = false;
    for (ir::BlockId& test : tests) {
      const ir::Block& block = source_.function[test];
      has_read_variable_ = false;
      const auto outcome =
          forecast_branch(source_.function, source_.function[block.terminator()], *this);
      if (!outcome && !has_read_variable_) test = {};  // no later trip will decide it
      if (!outcome) continue;
      if (!source_.loops.contains(loop_, block.successors[*outcome ? 0 : 1].target)) return count;
      is_decided = true;
    }
    std::erase(tests, ir::BlockId());
    undecided += !is_decided;
    if (tests.empty() || !advance()) break;
  }
  return std::nullopt;
}

struct Survey {
  uint64_t rolled_size = 0;
  uint64_t copy_size = 0;  // of one trip, once its constants have folded
  uint32_t exits = 0;
  std::string_view need;  // why the loop may not load or compile as it is
};

// Why an address with an index that changes from trip to trip may be refused.
std::string_view need_of_index(Copier& copier, ir::LoopId loop, Value base) {
  const Source& source = copier.source();
  if (source.function[base].op == Op::field_address) base = source.function[base].a;
  if (source.is_defined_in(loop, base)) return {};
  const facts::Provenance& provenance = copier.builder().provenance();
  const Value pointer = copier.copy_of(base);
  if (provenance.region(pointer) == facts::Region::context) {
    return "the context is accessed only at constant offsets";
  }
  return {};
}

Survey survey(Copier& copier, ir::LoopId loop, const Simulation& first_trip) {
  const Source& source = copier.source();
  const ir::Function& function = source.function;
  const Context& context = copier.builder().context();
  Survey result;
  for (const ir::BlockId block : source.loops.blocks(loop)) {
    for (const ir::Edge& edge : function[block].successors) {
      result.exits += !source.loops.contains(loop, edge.target);
    }
    for (const Value value : function[block].instructions) {
      const ir::Instruction& instruction = function[value];
      const auto varies = [&](Value operand) {
        return operand && source.is_defined_in(loop, operand) && first_trip.is_constant(operand);
      };
      const uint32_t cost = cost_of(context, function, instruction) +
                            inlined_size(context, copier.round().function, function, instruction);
      const bool is_index =
          instruction.op == Op::add && instruction.type == ir::Type::ptr && varies(instruction.b);
      const bool folds = instruction.op == Op::branch
                             ? forecast_branch(function, instruction, first_trip).has_value()
                             : is_index || (is_pure(instruction.op) && varies(value));
      result.rolled_size += cost + is_index;
      result.copy_size += folds ? 0 : cost;

      if (is_index && result.need.empty()) result.need = need_of_index(copier, loop, instruction.a);
      if (instruction.op == Op::is_constant && varies(instruction.a)) {
        result.need = "__builtin_constant_p asks about its variable";
      }
      if (is_assembly(instruction.op)) {
        const ir::Assembly& assembly = function.assembly(instruction);
        for (std::size_t index = 0; index < assembly.inputs.size(); ++index) {
          if (assembly.source->operands[index].kind == ir::AssemblyOperand::Kind::immediate &&
              varies(assembly.inputs[index])) {
            result.need = "an asm operand must be constant";
          }
        }
      }
    }
  }
  return result;
}

// Such a loop runs faster unrolled, and the verifier prunes better outside a loop. One that may be
// left early gains less from its later trips.
bool is_mostly_overhead(const Survey& body, uint32_t trips) {
  return trips * body.copy_size <= 80 && 2 * body.rolled_size >= 3 * body.copy_size &&
         (body.exits == 1 || trips <= 8);
}

}  // namespace

uint32_t copies_to_unroll(Copier& copier, ir::LoopId loop, std::span<const Value> initial) {
  Context& context = copier.builder().context();
  const Source& source = copier.source();
  const ir::Unrolling asked = source.function[source.loops[loop].header].unrolling;
  const bool is_last_round = copier.round().uses != nullptr;
  const auto refuse = [&](std::string_view reason) {
    if (is_last_round) context.diagnostics.report(asked.location, not_unrolled, reason);
    return 0;
  };
  if (asked.kind == Asked::never) return refuse("a pragma forbids it");

  Simulation simulation(copier, loop, initial);
  const Simulation first_trip = simulation;
  uint32_t limit = max_unasked_trips;
  if (asked.kind == Asked::fully) limit = max_asked_trips;
  if (asked.kind == Asked::by_count) {
    limit = std::clamp<uint64_t>(asked.count + 1, limit, max_asked_trips);
  }
  const std::optional<uint32_t> headers = simulation.count_headers(limit);
  if (!headers) return refuse("its trip count is unknown or too large");

  const Survey body = survey(copier, loop, first_trip);
  const uint32_t trips = *headers - 1;
  const uint64_t size = trips * body.copy_size;
  std::string_view reason;
  if (asked.kind == Asked::fully || (asked.kind == Asked::by_count && trips <= asked.count)) {
    if (size <= max_asked_size || !body.need.empty()) reason = "a pragma asks for it";
  } else if (!body.need.empty() && size <= max_needed_size) {
    reason = body.need;
  } else if (trips <= 1 || (context.options.unrolls_unasked &&
                            size <= unrolling_allowance(context, body.rolled_size))) {
    reason = "it is no larger that way";
  } else if (context.options.unrolls_unasked && context.options.level != Level::size &&
             is_mostly_overhead(body, trips)) {
    reason = "much of each trip folds away";
  }
  if (reason.empty() || is_last_round) return refuse("the code would grow");
  context.diagnostics.report(asked.location, unrolled, trips, reason);
  return *headers;
}

}  // namespace osmia::opt
