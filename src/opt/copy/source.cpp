#include "opt/copy/source.h"

#include <algorithm>

namespace osmia::opt {

Source::Source(const ir::Module& module, const ir::Function& function)
    : function(function),
      flow(function),
      loops(function, flow),
      pointers(module, function, flow),
      spans(function.values.size()) {
  if (flow.has_cycles()) dominators.emplace(function, flow);
  for (const ir::BlockId block : loops.order()) {
    const uint32_t position = loops.position(block);
    const auto define = [&](ir::Value value) { spans[value].definition = position; };
    uint32_t index = 0;
    for (const ir::Value parameter : function[block].parameters) {
      define(parameter);
      spans[parameter].parameter_index = index++;
    }
    for (const ir::Value value : function[block].instructions) {
      define(value);
      for_each_result(function, function[value], define);
    }
    for_each_use(function, block, [&](ir::Value value) { spans[value].last_use = position; });
  }
}

std::vector<ir::BlockId> Source::exit_tests(ir::LoopId loop) const {
  const ir::BlockId header = loops[loop].header;
  ir::BlockId block;
  for (const ir::EdgeId edge : flow.predecessors(header)) {
    if (loops.contains(loop, edge.source)) {
      block = block ? dominators->common(block, edge.source) : edge.source;
    }
  }
  std::vector<ir::BlockId> tests;
  for (;; block = dominators->parent(block)) {
    const std::vector<ir::Edge>& edges = function[block].successors;
    if (loops.innermost(block) == loop &&
        function[function[block].terminator()].op == ir::Op::branch &&
        loops.contains(loop, edges[0].target) != loops.contains(loop, edges[1].target)) {
      tests.push_back(block);
    }
    if (block == header) break;
  }
  std::reverse(tests.begin(), tests.end());
  return tests;
}

std::vector<ir::Value> Source::next_values(ir::LoopId loop, std::size_t parameter) const {
  std::vector<ir::Value> values;
  for (const ir::EdgeId edge : flow.predecessors(loops[loop].header)) {
    if (!loops.contains(loop, edge.source)) continue;
    const ir::Value value = edge_at(function, edge).arguments[parameter];
    if (values.empty() || values.back() != value) values.push_back(value);
  }
  return values;
}

}  // namespace osmia::opt
